package mask

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"kumi/lib/secret"
	"kumi/lib/wire"
)

const (
	// shortest is the length below which a value would turn up in output by chance.
	shortest = 6
	// longest is the most of a value that one form holds, which bounds a comparison, and what a stream holds back.
	longest = 64
	// Random text is also known by its parts, as when a line is cut short or wrapped.
	partSize, partStep = 20, 4
	// manyForms is where further values get only their plain form, so that a huge file cannot fill the memory.
	manyForms = 100_000
)

// form is one way in which a secret, or a stretch of it, may be printed.
type form struct {
	text, mask string
	// lead and trail count the bytes around the secret itself, which stay.
	lead, trail int
	isPart      bool
}

// collection turns values into forms.
type collection struct {
	values   map[[2]string]bool
	contents map[string]string
	forms    []form
	// built is nil while forms has changed.
	built *index
}

func (c *collection) indexed() *index {
	if c.built == nil {
		c.built = newIndex(c.forms)
	}
	return c.built
}

// hasRead reports whether a file had this content the last time.
func (c *collection) hasRead(path string, content []byte) bool {
	if c.contents == nil {
		c.contents = map[string]string{}
	}
	same := c.contents[path] == string(content)
	c.contents[path] = string(content)
	return same
}

// addAll takes the variables of one file.
func (c *collection) addAll(variables []secret.Assignment) {
	found, open := make([][]string, len(variables)), map[string]bool{}
	for i, variable := range variables {
		if found[i] = variable.Secrets(); len(found[i]) == 0 && namesSomething(variable.Name) {
			open[variable.Value] = true
		}
	}
	for i, variable := range variables {
		for _, value := range found[i] {
			// A password that is also the user's or the database's name is a word of the project.
			if open[value] || strings.Contains(variable.Value, "//"+value+":") || isCommonText(variable) {
				c.addInPlace(variable.Name, value)
			} else {
				c.add(variable.Name, value)
			}
		}
	}
}

// isCommonText reports whether a value, of which nothing says that it is a secret, is of the kind that source code is full of:
// python3, utf8mb4, background_jobs_default, %Y-%m-%d. Masked everywhere, it would keep the model from reading and editing that code.
func isCommonText(variable secret.Assignment) bool {
	value := variable.Value
	if secret.IsVariable(variable.Name, value) || secret.IsRandom(value) {
		return false
	}
	for word := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune("-_.,:/=+#%", r) }) {
		numbers := len(strings.FieldsFunc(word, func(r rune) bool { return !unicode.IsDigit(r) }))
		if len(word) > 1 && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz0123456789") != "" || numbers > 2 || len(word) > 16 {
			return false
		}
	}
	return true
}

func namesSomething(variable string) bool {
	return slices.ContainsFunc([]string{"USER", "NAME", "DB", "DATABASE"}, func(end string) bool { return strings.HasSuffix(variable, end) })
}

func (c *collection) isNew(name, value string) bool {
	if c.values == nil {
		c.values = map[[2]string]bool{}
	}
	known := c.values[[2]string{name, value}]
	c.values[[2]string{name, value}] = true
	return !known && value != ""
}

// addInPlace masks a value only after its name, and as a URL's password.
func (c *collection) addInPlace(name, value string) {
	if !c.isNew(name+"=", value) {
		return
	}
	c.built = nil
	for _, between := range []string{"=", `="`, "='", " = ", ` = "`, ": ", `: '`, `: "`, `": "`, `":"`, `': '`} {
		c.forms = append(c.forms, form{text: name + between + value, mask: secret.Mask(name), lead: len(name + between)})
	}
	c.forms = append(c.forms, form{text: ":" + value + "@", mask: secret.Mask(name), lead: 1, trail: 1})
}

func (c *collection) add(name, value string) {
	if value = strings.TrimSpace(value); len(value) < shortest || isStandIn(value) {
		c.addInPlace(name, value)
		return
	}
	if !c.isNew(name, value) {
		return
	}
	c.built = nil
	mask, texts := secret.Mask(name), []string{value}
	if len(c.forms) < manyForms {
		texts = spellings(value)
	}
	for _, text := range texts {
		c.addStretches(form{text: text, mask: mask}, longest, longest)
		if len(text) > partSize {
			c.addStretches(form{text: text, mask: mask, isPart: true}, partSize, partStep)
		}
	}
}

func (c *collection) addStretches(whole form, size, step int) {
	for end := size; end < len(whole.text)+step || end == size; end += step {
		stretch, end := whole, min(end, len(whole.text))
		// A stream would hold back every line's end for a form that starts with one.
		stretch.text = strings.TrimLeft(whole.text[runeStart(whole.text, max(0, end-size)):runeStart(whole.text, end)], " \r\n")
		if !whole.isPart || len(c.forms) < manyForms && secret.IsRandom(stretch.text) {
			c.forms = append(c.forms, stretch)
		}
	}
}

// runeStart keeps a mask from covering half a character.
func runeStart(text string, at int) int {
	for first := max(0, at-utf8.UTFMax+1); at > first && at < len(text) && !utf8.RuneStart(text[at]); {
		at--
	}
	return at
}

// isStandIn knows the words that serve as passwords where none is needed.
func isStandIn(value string) bool {
	value = strings.ToLower(value)
	return strings.HasPrefix(value, "your") && strings.ContainsAny(value, "-_ ") || slices.Contains([]string{
		"password", "passwd", "secret", "changeme", "change-me", "change_me", "example", "default", "placeholder", "unused", "string", "123456", "12345678",
		"postgres", "mariadb", "mongodb", "rabbitmq", "elastic", "minioadmin", "docker", "ollama", "development", "production", "testing", "localhost",
		"authorization", "x-api-key", "bearer", "session", "sessionid", "enabled", "disabled", "required", "optional", "insecure",
	}, value)
}

// spellings returns a value as it stands, in a URL, in JSON, in a shell's quotes, and in base64.
func spellings(value string) []string {
	query, inJSON := url.QueryEscape(value), wire.String(value)
	forHTML, _ := json.Marshal(value) // it is a string
	percent, escaped := strings.ReplaceAll(query, "+", "%20"), string(inJSON[1:len(inJSON)-1])
	texts := []string{
		value, strings.ReplaceAll(value, "\n", "\r\n"), strings.ToValidUTF8(value, "\uFFFD"),
		query, percent, url.PathEscape(value), strings.ReplaceAll(percent, "%2F", "/"), asComponent.Replace(percent),
		escaped, strings.ReplaceAll(escaped, "/", `\/`), string(forHTML[1 : len(forHTML)-1]), inASCII(escaped),
		strings.ReplaceAll(value, "'", `'\''`), inDoubleQuotes.Replace(value),
	}
	if decoded, err := url.PathUnescape(value); err == nil && len(decoded) >= shortest {
		texts = append(texts, decoded)
	}
	// What stands before a value decides how its bytes fall into digits; those that it shares with its neighbours are left out.
	for before := range 3 {
		for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
			digits := encoding.EncodeToString([]byte("  "[:before] + value))
			texts = append(texts, digits[(before*4+2)/3:(before+len(value))*4/3])
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

var (
	asComponent    = strings.NewReplacer("%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*")
	inDoubleQuotes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`")
)

// inASCII escapes as Python's JSON does.
func inASCII(text string) string {
	var ascii []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		if unit < utf8.RuneSelf {
			ascii = append(ascii, byte(unit))
		} else {
			ascii = fmt.Appendf(ascii, `\u%04x`, unit)
		}
	}
	return string(ascii)
}
