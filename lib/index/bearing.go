package index

import "slices"

// A page has nearly any word somewhere, so it needs two thirds of the subjects, or of a long message mostSubjects.
const mostSubjects = 8

// pageLikeness stands for leastLikeness among pages, of which one is nearly always that near.
const pageLikeness = 0.5

// bearing keeps the matches that are about the query's subject. Nearly every message shares a word with something.
func (s *search) bearing(stored *store, matches []match, within scope, unrelated float64) ([]match, error) {
	subjects := s.question.Subjects()
	holders, err := matchKeywords(stored, subjects, within)
	shared := make(map[int64]int, len(holders))
	for _, m := range holders {
		shared[m.id] = m.words
	}
	named, all := len(subjects.Words), len(s.question.Words)
	bears := func(m match) bool {
		has, hasMost := shared[m.id], 3*m.words >= 2*all
		switch {
		case s.options.Facts: // a fact says one thing, so one subject is enough
			return has > 0 || hasMost && all > 1 || named > 0 && m.related(unrelated)
		case named > 0 && m.similarity >= unrelated+pageLikeness*(1-unrelated):
			return true
		case named == 1:
			return has == 1 && hasMost
		}
		return has > 1 && 3*has >= 2*named || has >= mostSubjects
	}
	return slices.DeleteFunc(matches, func(m match) bool { return !bears(m) }), err
}
