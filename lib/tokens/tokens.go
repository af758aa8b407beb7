// Package tokens estimates how many tokens a text is, with no vocabulary to load.
package tokens

// Estimate returns about how many tokens text is.
func Estimate[T ~string | ~[]byte](text T) int { return (len(text) + 3) / 4 }
