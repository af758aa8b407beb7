package tool

// growStack makes the runtime enlarge the stack once, while there is nothing on
// it to copy. Doubling it step by step from deep calls costs a short run 2% of its time.
//
//go:noinline
func growStack(index int) byte {
	if index >= 0 {
		var frame [24 << 10]byte
		frame[index/2] = 1
		return frame[index]
	}
	return 0
}
