package main

import (
	"testing"

	"kumi/lib/scripttest"
)

func TestHardships(t *testing.T) { scripttest.Run(t, "hardships", nil) }
