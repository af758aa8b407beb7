// Package tokens estimates how many tokens a text is.
//
// Each family of models has a vocabulary of its own, of several megabytes, and
// most are not published. So this cuts text as their tokenizers first do, into
// words, numbers, marks and blanks, and prices each piece by its length.
package tokens

import (
	"unicode"
	"unicode/utf8"
)

type class int

const (
	none class = iota
	latin
	digit
	mark
	blank
	// letter is one of an alphabet other than plain Latin.
	letter
	syllable
	symbol
)

// Estimate returns about how many tokens text is, in one pass.
func Estimate[T ~string | ~[]byte](text T) int {
	var total float64
	var open piece
	for _, r := range string(text) {
		kind := classOf(r)
		if !open.takes(kind, r) {
			total += open.tokens(kind)
			open = piece{class: kind}
		}
		if r == open.last {
			open.repeats++
		}
		open.length, open.last = open.length+1, r
	}
	return int(total + open.tokens(none) + 0.999)
}

func classOf(r rune) class {
	switch {
	case 'a' <= r|0x20 && r|0x20 <= 'z':
		return latin
	case '0' <= r && r <= '9':
		return digit
	case r <= ' ':
		return blank
	case r < utf8.RuneSelf:
		return mark
	case 0x2e80 <= r && r <= 0xd7ff, 0xff00 <= r && r <= 0xffef:
		return syllable
	case r < 0x2000 && (unicode.IsLetter(r) || unicode.IsMark(r)):
		return letter
	}
	return symbol
}

type piece struct {
	class           class
	length, repeats float64
	last            rune
}

// takes parts the words of camelCase, and keeps an accented letter in its word.
func (p *piece) takes(next class, r rune) bool {
	switch {
	case p.class == latin && next == latin:
		return r >= 'a' || p.last < 'a'
	case p.class == latin && next == letter:
		p.class = letter
		return true
	}
	return p.class == next || p.class == letter && next == latin
}

func (p *piece) tokens(next class) float64 {
	// A run of one character, such as a rule or an indent, has long tokens of its own.
	varied := p.length - p.repeats
	switch p.class {
	case latin:
		return 1 + max(0, varied-6)/7 + p.repeats/16
	case digit:
		return float64(int(p.length+2) / 3)
	case mark:
		if p.length == 1 && next == latin {
			return 0.45 // it often starts the word's token
		}
		return max(1, varied/2.5) + p.repeats/80
	case blank:
		switch {
		case p.length == 1 && p.last == ' ' && next != digit:
			return 0
		case p.length == 1 && p.last == '\n':
			return 0.5 // it often ends the mark's token
		}
		return 1 + p.length/64
	case letter:
		return max(1, varied/3.1) + p.repeats/8
	case syllable:
		return varied*0.72 + p.repeats/4
	case symbol:
		return varied*1.2 + p.repeats/12
	}
	return 0
}
