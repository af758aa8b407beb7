package engine

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"kumi/lib/files"
)

// sayVoices reads lines such as "Bad News   en_US    # The light you see…".
func sayVoices(ctx context.Context) (voices []Voice, err error) {
	listing, err := output(ctx, exec.CommandContext(ctx, "say", "-v", "?"))
	for line := range strings.Lines(string(listing)) {
		line, _, _ = strings.Cut(line, "#")
		if words := strings.Fields(line); len(words) >= 2 {
			last := len(words) - 1
			voices = append(voices, Voice{ID: strings.Join(words[:last], " "), Language: strings.ReplaceAll(words[last], "_", "-")})
		}
	}
	return voices, err
}

// chooseSay checks the name, since say takes its usual voice in place of an unknown one.
func chooseSay(ctx context.Context, options Options) (voice string, found bool, err error) {
	if options.Voice == "" && options.Language == "" {
		return "", true, nil
	}
	voices, err := sayVoices(ctx)
	voice, found = pick(voices, options)
	return voice, found, err
}

func speakSay(ctx context.Context, text, voice string, speed float64) ([]byte, error) {
	folder, err := files.NewScratch("", "kumi-mouth-")
	if err != nil {
		return nil, err
	}
	defer folder.Remove()
	file := filepath.Join(folder.Path, "part.wav") // say cannot write WAV to a pipe
	say := exec.CommandContext(ctx, "say", "-f", "-", "-o", file, "--file-format=WAVE", "--data-format=LEI16@22050")
	if voice != "" {
		say.Args = append(say.Args, "-v", voice)
	}
	if speed != 1 {
		say.Args = append(say.Args, "-r", fmt.Sprintf("%.0f", speed*wordsAMinute))
	}
	say.Stdin = strings.NewReader(text + "\n")
	if _, err := output(ctx, say); err != nil {
		return nil, err
	}
	return os.ReadFile(file)
}
