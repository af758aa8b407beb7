package main

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"kumi/lib/exit"
	"kumi/lib/term"
	"kumi/lib/wire"
)

// stepsOf reads a step from each line, without the marks of a Markdown list.
func stepsOf(text string) ([]wire.Step, error) {
	marks := regexp.MustCompile(`^(?:[-*+•](?: |$))?(?:\d{1,3}[.)](?: |$))?(?:\[([ xX]?)\](?: |$))?`)
	layout := regexp.MustCompile("^(?:#{1,6} |```[a-z]*$|[-=*_]{3,}$)")
	var steps []wire.Step
	for line := range strings.Lines(strings.ReplaceAll(text, "\r", "\n")) {
		line = strings.Join(strings.Fields(line), " ")
		if layout.MatchString(line) {
			term.Warn("%.40q is not taken as a step", line)
			continue
		}
		mark := marks.FindStringSubmatch(line)
		step := wire.Step{Text: line[len(mark[0]):], Done: strings.EqualFold(mark[1], "x")}
		if step.Text != "" {
			steps = append(steps, step)
		}
	}
	if steps == nil {
		return nil, exit.Errorf(exit.Usage, "no steps were given; give each as a quoted argument, or as a line on stdin")
	}
	return steps, nil
}

// numbersOf reads "1 2", "1,2", "1-3" and "step 2". It returns nil for anything else.
func numbersOf(words string) []int {
	span := regexp.MustCompile(`^#?(\d{1,4})(?:(?:-|\.\.)(\d{1,4}))?\.?$`)
	var numbers []int
	for word := range strings.FieldsSeq(strings.ToLower(strings.ReplaceAll(words, ",", " "))) {
		if word == "step" || word == "steps" || word == "and" {
			continue
		}
		ends := span.FindStringSubmatch(word)
		if ends == nil {
			return nil
		}
		first, _ := strconv.Atoi(ends[1])
		last, _ := strconv.Atoi(cmp.Or(ends[2], ends[1]))
		if last < first {
			return nil
		}
		for n := first; n <= last; n++ {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// find returns the steps that words mean: all, the one that has them, or with none, the first that is open.
func find(plan []wire.Step, words string) ([]int, error) {
	if len(plan) == 0 {
		return nil, exit.Errorf(exit.Usage, "there is no plan; make one with plan set STEP…")
	}
	words = strings.ToLower(strings.TrimSpace(words))
	var found []int
	for i, step := range plan {
		switch text := strings.ToLower(step.Text); {
		case !step.Done && (words == "" || words == text):
			return []int{i + 1}, nil
		case words == "all", words != "" && strings.Contains(text, words):
			found = append(found, i+1)
		}
	}
	if words == "" || words == "all" || len(found) == 1 {
		return found, nil
	}
	return nil, exit.Errorf(exit.Usage, "%.60q matches %d steps; give a number from 1 to %d", words, len(found), len(plan))
}
