package glob

import "strings"

type byteSet [4]uint64

var anyByte = byteSet{}.inverse()

func (s *byteSet) has(b byte) bool { return s[b>>6]>>(b&63)&1 != 0 }

func (s byteSet) inverse() byteSet { return byteSet{^s[0], ^s[1], ^s[2], ^s[3]} }

func (s *byteSet) add(from, to byte, foldCase bool) {
	for b := int(from); b <= int(to); b++ {
		s[b>>6] |= 1 << (b & 63)
		if foldCase && 'a' <= b|0x20 && b|0x20 <= 'z' {
			s[b>>6] |= 1 << (b&63 ^ 0x20)
		}
	}
}

// namedRanges has the first and last byte of each range in a class such as [:alpha:].
var namedRanges = map[string]string{
	"alnum": "09AZaz", "alpha": "AZaz", "blank": "  \t\t", "cntrl": "\x00\x1f\x7f\x7f", "digit": "09", "graph": "!~",
	"lower": "az", "print": " ~", "punct": "!/:@[`{~", "space": "  \t\n\r\r", "upper": "AZ", "xdigit": "09AFaf",
}

// class reads what follows an opening bracket.
func class(text string, foldCase bool) (set byteSet, rest string, closed bool) {
	negated := strings.HasPrefix(text, "!") || strings.HasPrefix(text, "^")
	if negated {
		text = text[1:]
	}
	for first := true; text != ""; first = false {
		if text[0] == ']' && !first {
			if negated {
				set = set.inverse()
			}
			return set, text[1:], true
		}
		if name, after, named := cutClassName(text); named {
			ranges, known := namedRanges[name]
			if !known {
				break
			}
			for ; ranges != ""; ranges = ranges[2:] {
				set.add(ranges[0], ranges[1], foldCase)
			}
			text = after
			continue
		}
		var from, to byte
		from, text = unescape(text)
		set.add(from, from, foldCase)
		if len(text) > 1 && text[0] == '-' && text[1] != ']' {
			to, text = unescape(text[1:])
			set.add(from, to, foldCase)
		}
	}
	return set, "", false
}

func cutClassName(text string) (name, rest string, found bool) {
	if text, found = strings.CutPrefix(text, "[:"); !found {
		return "", "", false
	}
	name, rest, closed := strings.Cut(text, "]")
	name, found = strings.CutSuffix(name, ":")
	return name, rest, found && closed
}
