package main

import (
	"testing"

	"kumi/lib/scripttest"
)

func TestScripts(t *testing.T) { scripttest.Run(t, "edit", nil) }
