package track

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kumi/lib/exit"
	"kumi/lib/files"
	"kumi/lib/wav"
)

// players each take a file last. Those that start soonest come first, since each part starts one.
var players = [][]string{
	{"afplay"}, {"pw-play"}, {"paplay"}, {"aplay", "-q"},
	{"ffplay", "-nodisp", "-autoexit", "-loglevel", "error"}, {"mpv", "--no-video", "--really-quiet"},
}

// Player plays sounds, each with a run of a program.
type Player struct {
	left   [][]string
	proven bool
	// Failure is why playing has stopped. That does not stop the file from being made.
	Failure error
}

// NewPlayer fails if no program can play.
func NewPlayer() (*Player, error) {
	installed := slices.DeleteFunc(slices.Clone(players), func(player []string) bool {
		_, err := exec.LookPath(player[0])
		return err != nil
	})
	if len(installed) == 0 {
		return nil, exit.Errorf(exit.Missing, "--play needs one of afplay, pw-play, paplay, aplay, ffplay and mpv; install one")
	}
	return &Player{left: installed}, nil
}

// Play returns once the sound has been heard. A nil Player plays nothing.
func (p *Player) Play(ctx context.Context, sound wav.Sound) {
	if p == nil || p.Failure != nil || len(sound.Samples) == 0 {
		return
	}
	if err := p.play(ctx, sound); err != nil {
		p.Failure = fmt.Errorf("cannot play it: %w; check the sound device", err)
	}
}

func (p *Player) play(ctx context.Context, sound wav.Sound) error {
	folder, err := files.NewScratch("", "kumi-mouth-")
	if err != nil {
		return err
	}
	defer folder.Remove()
	file := filepath.Join(folder.Path, "part.wav")
	if err := os.WriteFile(file, sound.File(), 0o600); err != nil {
		return err
	}
	// One may be installed whose sound server does not run.
	for ; ; p.left = p.left[1:] {
		if err = run(ctx, p.left[0], file); err == nil || p.proven || len(p.left) == 1 || ctx.Err() != nil {
			p.proven = true
			return err
		}
	}
}

func run(ctx context.Context, player []string, file string) error {
	program := exec.CommandContext(ctx, player[0], slices.Concat(player[1:], []string{file})...)
	program.WaitDelay = time.Second
	said, err := program.CombinedOutput()
	// ffplay exits 0 when it finds no device.
	if err != nil || player[0] == "ffplay" && bytes.Contains(said, []byte("Failed to open")) {
		lines := strings.Split(strings.TrimSpace(fmt.Sprint(err, "\n", string(said))), "\n")
		return fmt.Errorf("%s: %.200s", player[0], lines[len(lines)-1])
	}
	return nil
}
