package term

import "sync/atomic"

// Lent is set while the user's editor has the terminal, and Ctrl-C is meant for that.
var Lent atomic.Bool
