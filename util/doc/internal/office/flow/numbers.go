package flow

import (
	"strconv"
	"strings"

	"kumi/util/doc/internal/markdown"
)

// Numeral returns the number of an item in a style as Word names it. A style that is not known gives digits.
func Numeral(number int, style string) string {
	const most = 3999
	if number < 1 || number > most {
		return strconv.Itoa(number)
	}
	if letters, ok := alphabets[style]; ok {
		alphabet := []rune(letters)
		return strings.Repeat(string(alphabet[(number-1)%len(alphabet)]), (number-1)/len(alphabet)+1)
	}
	switch {
	case style == "upperRoman":
		return markdown.Roman(number)
	case style == "lowerRoman":
		return strings.ToLower(markdown.Roman(number))
	case style == "decimalZero" && number < 10:
		return "0" + strconv.Itoa(number)
	case strings.HasPrefix(style, "decimalEnclosedCircle") && number <= 20:
		return string('①' + rune(number-1))
	case style == "ordinal":
		return strconv.Itoa(number) + ordinalEnding(number)
	case strings.Contains(style, "Counting") && !strings.HasPrefix(style, "korean") && !strings.HasPrefix(style, "thai") && number < 100:
		return han(number)
	}
	return strconv.Itoa(number)
}

var alphabets = map[string]string{
	"lowerLetter": "abcdefghijklmnopqrstuvwxyz", "upperLetter": "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
	"russianLower": "абвгдежзиклмнопрстуфхцчшщыэюя", "russianUpper": "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ",
	"ideographTraditional": "甲乙丙丁戊己庚辛壬癸", "ganada": "가나다라마바사아자차카타파하",
}

func ordinalEnding(number int) string {
	if last := number % 10; last >= 1 && last <= 3 && number/10%10 != 1 {
		return [...]string{"st", "nd", "rd"}[last-1]
	}
	return "th"
}

func han(number int) string {
	figures := strings.Split(",一,二,三,四,五,六,七,八,九", ",")
	if number < 10 {
		return figures[number]
	}
	return strings.TrimPrefix(figures[number/10], "一") + "十" + figures[number%10]
}
