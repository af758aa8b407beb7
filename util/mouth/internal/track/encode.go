package track

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"kumi/lib/exit"
	"kumi/lib/files"
)

// Types lists what a track can be saved as. All but the first need ffmpeg.
var Types = []string{"audio/wav", "audio/mpeg", "audio/flac", "audio/ogg", "audio/x-m4a"}

// CanEncode fails if Encode would for want of ffmpeg.
func CanEncode(extension string) error {
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		return exit.Errorf(exit.Missing, "%s needs ffmpeg; install it, or end the name in .wav", extension)
	}
	return nil
}

// Encode returns a WAV file in the format that an extension stands for.
func Encode(ctx context.Context, content []byte, extension string) ([]byte, error) {
	folder, err := files.NewScratch("", "kumi-mouth-")
	if err != nil {
		return nil, err
	}
	defer folder.Remove()
	file := filepath.Join(folder.Path, "speech"+strings.ToLower(extension)) // in a pipe, ffmpeg could not write the length
	ffmpeg := exec.CommandContext(ctx, "ffmpeg", "-v", "error", "-f", "wav", "-i", "pipe:0", "file:"+file)
	ffmpeg.Stdin = bytes.NewReader(content)
	if said, err := ffmpeg.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("ffmpeg cannot write %s (%w): %.300s", extension, err, bytes.TrimSpace(said))
	}
	return os.ReadFile(file)
}
