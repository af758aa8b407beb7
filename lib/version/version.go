// Package version says which build of kumi this is.
package version

// Number is set by the linker.
var Number = "dev"
