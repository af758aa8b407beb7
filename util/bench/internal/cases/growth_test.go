package cases

import "testing"

func TestGrowthChecks(t *testing.T) {
	s := &scene{n: 2, vars: map[string]string{"LAST": mark(1)}}
	s.sent.WriteString(mark(0))
	for name, c := range map[string]struct {
		check        check
		right, wrong string
	}{
		"every":  {every, mark(1) + mark(0), mark(1) + mark(1) + mark(2)},
		"last":   {last, mark(1), mark(0)},
		"lacks":  {lacks("$LAST"), mark(0), mark(1)},
		"counts": {counts("+"), "++", "+"},
		"weighs": {weighs(2), "four", "two"},
		"both":   {both(has("a"), has("b")), "ab", "a"},
	} {
		if right, wrong := c.check(t.Context(), s, []byte(c.right)), c.check(t.Context(), s, []byte(c.wrong)); right != nil || wrong == nil {
			t.Errorf("%s gives %v for a right result, and %v for a wrong one", name, right, wrong)
		}
	}
	if sent(every)(t.Context(), s, []byte(mark(0)+mark(1))) == nil {
		t.Error("sent passes a request that lacks an item")
	}
}
