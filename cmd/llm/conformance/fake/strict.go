package fake

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

type value = gjson.Result

// refusal is thrown from any depth of a request, and ends as the service's 400.
type refusal string

// limitation is a refusal that no client could have foreseen, and so fails no test by itself.
type limitation string

func refuse(format string, args ...any) { panic(refusal(fmt.Sprintf(format, args...))) }

func require(holds bool, format string, args ...any) {
	if !holds {
		refuse(format, args...)
	}
}

// members requires an object with no members but the names, none twice, and all that end in "!".
func members(object value, names string) value {
	require(object.IsObject(), "expected an object with %s, got %.200s", names, object.Raw)
	known, seen := strings.Fields(names), map[string]bool{}
	for name := range object.ForEach {
		require(slices.Contains(known, name.Str) || slices.Contains(known, name.Str+"!"), "unknown member %s in %.200s", name.Str, object.Raw)
		require(!seen[name.Str], "the member %s is given twice", name.Str)
		seen[name.Str] = true
	}
	for _, name := range known {
		if name, required := strings.CutSuffix(name, "!"); required {
			require(object.Get(name).Type != gjson.Null, "%s is required in %.200s", name, object.Raw)
		}
	}
	return object
}

// optional is members for an object that may be absent.
func optional(object value, names string) value {
	if object.Exists() {
		members(object, names)
	}
	return object
}

// oneOf requires that a value, if present, is among the words.
func oneOf(word value, words string) string {
	require(!word.Exists() || slices.Contains(strings.Fields(words), word.Str), "%s is none of: %s", word.Raw, words)
	return word.Str
}

func list(array value) []value {
	require(array.IsArray() && len(array.Array()) > 0, "expected a list with at least one item, got %.200s", array.Raw)
	return array.Array()
}

func quoted(text string) value { return value{Type: gjson.String, Str: text, Raw: strconv.Quote(text)} }

func str(text value) string {
	require(text.Type == gjson.String, "expected a string, got %.200s", text.Raw)
	return text.Str
}

func filled(text value) string {
	require(strings.TrimSpace(str(text)) != "", "text content blocks must contain non-whitespace text")
	return text.Str
}

func matching(text value, pattern string) string {
	require(regexp.MustCompile("^(?:"+pattern+")$").MatchString(str(text)), "%s does not match %s", text.Raw, pattern)
	return text.Str
}

// compact returns an object with no spaces.
func compact(object value) string {
	require(object.IsObject(), "expected an object, got %.200s", object.Raw)
	return object.Get("@ugly").Raw
}

func encodedFile(mime string, data value) string {
	content, err := base64.StdEncoding.DecodeString(str(data))
	require(err == nil && len(content) > 0, "a file is not in base64")
	return File(mime, content)
}

func dataURL(url value, mimes string) string {
	mime, data, _ := strings.Cut(strings.TrimPrefix(matching(url, "data:("+mimes+");base64,.+"), "data:"), ";base64,")
	return encodedFile(mime, quoted(data))
}

const (
	imageTypes = "image/(png|jpeg|gif|webp)"
	pdfType    = "application/pdf"
	nameForm   = `[\w-]{1,64}`
)

// closedSchema requires what constrained decoding does: that no object is open, and then what rule asks of each schema.
func closedSchema(schema value, rule func(value)) {
	require(schema.Get("type").Str != "object" || schema.Get("additionalProperties").Type == gjson.False,
		"additionalProperties must be false in %.200s", schema.Raw)
	rule(schema)
	for _, inner := range slices.Concat(schema.Get("properties.@values").Array(), schema.Get("items").Array(), schema.Get("anyOf").Array()) {
		closedSchema(inner, rule)
	}
}

// pairCalls gives each result its call, and requires that results follow their calls at once, one for each.
func pairCalls(messages []Message) {
	var open []Call
	for i, m := range messages {
		if m.Role != result {
			require(len(open) == 0, "the calls %v have no results immediately after them", open)
			open = slices.Clone(m.Calls)
			continue
		}
		at := slices.IndexFunc(open, func(call Call) bool {
			return call.ID == m.Answers.ID && (m.Answers.Name == "" || m.Answers.Name == call.Name)
		})
		require(at >= 0, "the result for %v follows no such call", m.Answers)
		messages[i].Answers = open[at]
		open = slices.Delete(open, at, at+1)
	}
	require(len(open) == 0, "the calls %v have no results", open)
}

func uniqueIDs(messages []Message) {
	seen := map[string]bool{}
	for _, m := range messages {
		for _, call := range m.Calls {
			require(!seen[call.ID], "the id %s is used by two calls", call.ID)
			seen[call.ID] = true
		}
	}
}

// raw is JSON that jsonf inserts as it is.
type raw string

// jsonf is Sprintf, with each string written as a JSON string and each []raw as a list.
func jsonf(format string, args ...any) raw {
	for i, arg := range args {
		switch arg := arg.(type) {
		case string:
			args[i], _ = json.Marshal(arg)
		case []raw:
			items := make([]string, len(arg))
			for i, item := range arg {
				items[i] = string(item)
			}
			args[i] = "[" + strings.Join(items, ",") + "]"
		}
	}
	return raw(fmt.Sprintf(format, args...))
}

// pieces cuts text in two, as a stream would.
func pieces(text string) []string {
	runes := []rune(text)
	return slices.DeleteFunc([]string{string(runes[:len(runes)/2]), string(runes[len(runes)/2:])}, func(piece string) bool { return piece == "" })
}

func dataEvent(data raw) string { return "data: " + string(data) + "\n\n" }

// namedEvent is a server-sent event that has the type of its data as its name.
func namedEvent(data raw) string {
	return "event: " + gjson.Get(string(data), "type").Str + "\n" + dataEvent(data)
}
