package wav

import (
	"reflect"
	"testing"
)

func FuzzParse(f *testing.F) {
	f.Add([]byte("RIFF\x28\x00\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\x40\x1f\x00\x00\x80\x3e\x00\x00\x02\x00\x10\x00data\x04\x00\x00\x00abcd"))
	f.Fuzz(func(t *testing.T, content []byte) {
		sound, err := Parse(content)
		if err != nil {
			return
		}
		if again, err := Parse(sound.File()); err != nil || !reflect.DeepEqual(again, sound) {
			t.Errorf("%v is written and read as %v, %v", sound, again, err)
		}
	})
}
