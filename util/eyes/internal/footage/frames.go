package footage

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"kumi/lib/files"
)

// Frame is a JPEG, and when it shows.
type Frame struct {
	At   time.Duration
	Data []byte
}

// Spread chooses up to count of the times, which are sorted, by their indexes: the first, the last, and those that show at even steps between.
func Spread(times []time.Duration, count int) (chosen []int) {
	if len(times) <= count {
		for i := range times {
			chosen = append(chosen, i)
		}
		return chosen
	}
	span := float64(times[len(times)-1] - times[0])
	for step := range count {
		share := 0.5
		if count > 1 {
			share = float64(step) / float64(count-1)
		}
		after, _ := slices.BinarySearch(times, times[0]+time.Duration(span*share)+1)
		chosen = append(chosen, after-1)
	}
	return slices.Compact(chosen)
}

// Frames returns up to count frames, upright and no larger than side. It seeks to each, so a long video costs little more than a short one.
func (r *Recording) Frames(ctx context.Context, count, side int) ([]Frame, error) {
	times, keys, err := r.timeline(ctx)
	if err != nil {
		return nil, err
	}
	r.Length = max(r.Length, times[len(times)-1]-times[0])
	chosen := Spread(times, count)
	frames := make([]Frame, len(chosen))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.NumCPU(), 8))
	for i, index := range chosen {
		group.Go(func() (err error) {
			frames[i].At = times[index] - times[0]
			frames[i].Data, err = r.frame(ctx, times[index], keys, side)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return frames, nil
}

// timeline reads when each frame and each key frame shows. A browser's recording states no length, and a screen's has frames only where something moved.
func (r *Recording) timeline(ctx context.Context) (times, keys []time.Duration, err error) {
	cmd, complaints := r.command(ctx, "ffprobe", nil, "-select_streams", "V:0", "-of", "csv=p=0", "-show_entries", "packet=pts_time,dts_time,flags")
	out, err := cmd.Output()
	for line := range strings.Lines(string(out)) {
		shown, rest, _ := strings.Cut(line, ",")
		decoded, flags, _ := strings.Cut(rest, ",")
		at, unknown := strconv.ParseFloat(cmp.Or(strings.TrimPrefix(shown, "N/A"), decoded), 64)
		if unknown == nil && strings.Contains(flags, "K") {
			keys = append(keys, seconds(at))
		}
		if unknown == nil && keys != nil && !strings.Contains(flags, "D") {
			times = append(times, seconds(at))
		}
	}
	slices.Sort(times)
	slices.Sort(keys)
	if err != nil || len(times) == 0 {
		return nil, nil, cmp.Or(context.Cause(ctx), r.unreadable(cmp.Or(r.firstOf(complaints), "it has no frames")))
	}
	if why := r.loss(times[len(times)-1]-times[0], complaints); why != "" {
		return nil, nil, r.unreadable(why)
	}
	return times, keys, nil
}

// CheckWhole fails for a video that is cut short, which ffmpeg would convert, and a model describe, without a word.
func (r *Recording) CheckWhole(ctx context.Context) error {
	_, _, err := r.timeline(ctx)
	return err
}

func (r *Recording) frame(ctx context.Context, at time.Duration, keys []time.Duration, side int) ([]byte, error) {
	// A seek in a container with no index may land late, and the key frame be missed.
	start, _ := slices.BinarySearch(keys, at+1)
	if start--; strings.HasPrefix(r.container, "mpeg") {
		start--
	}
	before := []string{"-copyts"}
	if start > 0 {
		before = append(before, "-noaccurate_seek", "-seek_timestamp", "1", "-ss", fmt.Sprintf("%f", keys[start].Seconds()))
	}
	filter := fmt.Sprintf("select='gte(t,%f)',%s", (at - time.Millisecond).Seconds(), fit(side))
	data, err := r.run(ctx, "ffmpeg", before, "-map", "0:V:0", "-vf", filter, "-frames:v", "1", "-q:v", "3", "-f", "mjpeg", "-")
	if err == nil && len(data) == 0 {
		err = r.unreadable("it has no frame at " + Clock(at))
	}
	return data, err
}

// fit is the filter that makes pixels square, and a frame no larger than side.
func fit(side int) string {
	factor := fmt.Sprintf("min(1,%d/max(iw*sar,ih))", side)
	return fmt.Sprintf("scale='max(2,2*round(iw*sar*%s/2))':'max(2,2*round(ih*%[1]s/2))',setsar=1", factor)
}

// Shrink returns the video as a small MP4 with its sound, or nil if that is still larger than most.
func (r *Recording) Shrink(ctx context.Context, side, most int) ([]byte, error) {
	scratch, err := files.NewScratch("", "kumi-eyes-")
	if err != nil {
		return nil, err
	}
	defer scratch.Remove()
	file := filepath.Join(scratch.Path, "small.mp4")
	// Gemini looks at one frame a second.
	if _, err := r.run(ctx, "ffmpeg", nil, "-map", "0:V:0", "-map", "0:a:0?", "-map_metadata", "-1", "-vf", "fps=2,"+fit(side), "-pix_fmt", "yuv420p",
		"-preset", "veryfast", "-crf", "26", "-ac", "1", "-b:a", "48k", "-fs", strconv.Itoa(most), "-f", "mp4", "-y", "file:"+file); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(file)
	if len(data) >= most {
		return nil, nil
	}
	return data, err
}
