package secret

import "strings"

// Assignment is one reading of a line in a .env file.
type Assignment struct{ Name, Value string }

// Assignments reads a .env file. Shells, Docker and the dotenv libraries disagree
// about quotes, escapes and comments, so a line gives every value that one of
// them would take, and the value as it is written. No line is an error, and one
// that is commented out counts, since an old key is often kept that way.
func Assignments(content []byte) []Assignment {
	var all []Assignment
	for rest := plainText(content); rest != ""; {
		line, after, _ := strings.Cut(rest, "\n")
		if name, start := assigned(line); name != "" {
			values := readings(rest[start:])
			for i, value := range values {
				if value != "" && (i == 0 || value != values[i-1]) {
					all = append(all, Assignment{name, value})
				}
			}
		}
		rest = after // also within quotes, since one may have been left open
	}
	return all
}

// plainText undoes a BOM, other line ends, and the UTF-16 that PowerShell writes, as far as that is ASCII.
func plainText(content []byte) string {
	return strings.NewReplacer("\xef\xbb\xbf", "", "\xff\xfe", "", "\xfe\xff", "", "\x00", "", "\r\x00\n", "\n", "\r\n", "\n", "\r", "\n").Replace(string(content))
}

// assigned returns the name that a line sets, and where its value starts.
func assigned(line string) (name string, start int) {
	at := strings.IndexAny(line, "=:")
	if at < 0 || line[at] == ':' && !strings.HasPrefix(line[at:], ": ") && !strings.HasPrefix(line[at:], ":=") {
		return "", 0
	}
	before := strings.Fields(strings.TrimLeft(line[:at], "# \t"))
	if len(before) == 0 || len(before) > 1 && !hasWord(strings.ToLower(before[0]), "export", "set", "declare", "readonly", "local", "env") {
		return "", 0
	}
	if line[at] == ':' {
		at++
	}
	name = strings.Trim(before[len(before)-1], `"'?`)
	if strings.ContainsFunc(name, isForeignToName) {
		return "", 0
	}
	return name, len(line) - len(strings.TrimLeft(line[at+1:], " \t"))
}

var unescape = strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\t`, "\t", `\"`, `"`, `\'`, `'`, `\\`, `\`, `\$`, `$`, "\\`", "`", `\ `, " ", "\\\n", "", `$$`, `$`)

// readings returns what the value at the start of text may be.
func readings(text string) []string {
	line, _, _ := strings.Cut(text, "\n")
	line = strings.TrimSpace(line)
	if end := closing(text); end > 0 {
		tail, _, _ := strings.Cut(text[end+1:], "\n")
		if tail = strings.TrimSpace(tail); tail == "" || tail[0] == '#' || tail == ";" {
			return []string{text[1:end], unescape.Replace(text[1:end])}
		}
		// A quote is part of the value, as in 'it'\''s', or was left open.
		return []string{line, strings.Trim(line, `"'`), strings.Trim(strings.ReplaceAll(line, `'\''`, `'`), `"'`)}
	}
	if strings.HasPrefix(line, "# ") {
		return nil
	}
	bare, _, _ := strings.Cut(strings.ReplaceAll(line, "\t#", " #"), " #")
	bare = strings.TrimLeft(strings.TrimSpace(bare), `"'`)
	beforeHash, _, _ := strings.Cut(bare, "#")
	return []string{bare, unescape.Replace(bare), beforeHash}
}

// closing returns where the quote that text starts with ends, or 0.
func closing(text string) int {
	if text == "" || strings.IndexByte("\"'`", text[0]) < 0 {
		return 0
	}
	for i := 1; i < len(text); i++ {
		if text[i] == text[0] {
			return i
		}
		if text[i] == '\\' && text[0] == '"' {
			i++
		}
	}
	return 0
}
