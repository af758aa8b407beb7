// Package matte tells an image's subject from its background, with a segmentation model that hands-onnx runs.
package matte

import (
	"context"
	"os"
	"path/filepath"

	"kumi/lib/config"
	"kumi/lib/dirs"
	"kumi/lib/hub"
	"kumi/lib/meter"
	"kumi/lib/tool"
)

// release is where these ONNX exports are published. Hugging Face has only private persons' copies of them, which may go at any time.
const release, mirrorVariable = "https://github.com/danielgatis/rembg/releases/download/v0.0.0", "KUMI_WEIGHTS_MIRROR"

// Model is a file of weights, and the way in which it was trained to get an image.
type Model struct {
	// Path, if set, is the user's own file, and nothing is downloaded.
	Path string

	file      hub.File
	side      int
	mean, std [3]float32
}

// Qualities names the models, from the quickest.
func Qualities() []string { return []string{"fast", "balanced", "high"} }

// For returns the model of one of those.
func For(quality string) Model {
	mean, std := [3]float32{0.485, 0.456, 0.406}, [3]float32{0.229, 0.224, 0.225} // ImageNet's
	switch quality {
	case "fast":
		return Model{side: 320, mean: mean, std: std,
			file: pinned("U2-Netp", "u2netp.onnx", 4_574_861, "309c8469258dda742793dce0ebea8e6dd393174f89934733ecc8b14c76f4ddd8")}
	case "high":
		return Model{side: 1024, mean: [3]float32{0.5, 0.5, 0.5}, std: [3]float32{1, 1, 1},
			file: pinned("IS-Net", "isnet-general-use.onnx", 178_648_008, "60920e99c45464f2ba57bee2ad08c919a52bbf852739e96947fbb4358c0d964a")}
	}
	return Model{side: 320, mean: mean, std: std,
		file: pinned("U2-Net", "u2net.onnx", 175_997_641, "8d10d2f3bb75ae3b6d527c77944fc5e7dcd94b29809d47a739a7a728a912b491")}
}

// pinned fixes a file's content here, so that neither its publisher nor a mirror need be trusted.
func pinned(model, name string, size int64, sha256 string) hub.File {
	file := hub.File{Repo: model, Path: name, Size: size}
	file.LFS.SHA256 = sha256
	return file
}

// weights returns the path of the model's file, and downloads it if it must.
func (m Model) weights(ctx context.Context) (string, error) {
	if m.Path != "" {
		return m.Path, nil
	}
	cached, err := dirs.Cache("remove-bg", m.file.Path)
	if err != nil {
		return "", err
	} else if info, err := os.Stat(cached); err == nil && info.Size() == m.file.Size {
		return cached, nil
	}
	if err := onnx(ctx, nil, nil, "check"); err != nil { // before a download that could not be used
		return "", err
	}
	return cached, m.download(ctx, cached)
}

func (m Model) download(ctx context.Context, to string) error {
	settings, err := config.Load()
	if err != nil {
		return err
	}
	from := hub.Folder(release, mirrorVariable, settings.Offline, tool.Seconds(settings.IdleTimeout))
	from.Otherwise = "name a copy of " + m.file.Path + " with --weights, or a mirror with " + mirrorVariable
	if err := from.Allowed(m.file.Repo); err != nil {
		return err
	}
	lock, err := hub.Lock(ctx, filepath.Dir(to), nil)
	if err != nil {
		return err
	}
	defer lock.Close()
	progress := meter.Start(m.file.Repo, m.file.Size, func() {})
	defer progress.Close()
	return from.Download(ctx, m.file, to, progress)
}
