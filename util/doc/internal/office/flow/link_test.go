package flow

import "testing"

func TestBackticksInAnAddressStartNoCode(t *testing.T) {
	if got, want := Link("a", "https://example.com/`b`"), "[a](https://example.com/%60b%60)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
