package markdown

import "strings"

// OneLine returns text with single spaces for its white space.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Destination returns an address as it stands in a link's parentheses, where nothing in it may end the link or start code.
func Destination(address string) string { return destinationEscapes.Replace(address) }

var destinationEscapes = strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", `\`, "%5C", "`", "%60", "\n", "", "\r", "", "\t", "")

// Comment returns what somebody has said, which is Markdown, under their name.
func Comment(author, text string) string {
	if author = OneLine(author); author != "" {
		return "Comment by " + Inline(author) + ": " + text
	}
	return "Comment: " + text
}

// Roman returns a number from 1 to 3999 in capitals, for the label of a list's item.
func Roman(number int) (text string) {
	values := []int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1}
	for i, letters := range strings.Fields("M CM D CD C XC L XL X IX V IV I") {
		text, number = text+strings.Repeat(letters, number/values[i]), number%values[i]
	}
	return text
}
