package input

import (
	"context"
	"io"
	"os"

	"kumi/lib/exit"
	"kumi/lib/wire"
)

// Load replaces an attachment's path with the file's content. It then has data or a URL.
func Load(attachment *wire.Attachment) (err error) {
	if attachment.Path != "" {
		attachment.Data, err = attachmentFile(attachment.Path)
		attachment.Path = ""
	}
	if err == nil && attachment.URL == "" && len(attachment.Data) == 0 {
		return exit.Errorf(exit.Usage, "an attachment is empty; give it a path, a url or data")
	}
	return err
}

func attachmentFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, exit.Errorf(exit.Usage, "cannot attach: %w", err)
	}
	defer file.Close()
	return readAttachment(path, file)
}

// AttachmentStdin returns all of stdin, to attach.
func AttachmentStdin(ctx context.Context) ([]byte, error) {
	var data []byte
	err := cancellable(ctx, func() (err error) {
		data, err = readAttachment("stdin", os.Stdin)
		return err
	})
	if err != nil {
		return nil, err
	}
	return data, nil
}

func readAttachment(name string, file *os.File) ([]byte, error) {
	if info, err := file.Stat(); err != nil || info.Size() <= wire.MaxAttachment {
		data, err := io.ReadAll(io.LimitReader(file, wire.MaxAttachment+1))
		if err != nil {
			return nil, exit.Errorf(exit.Usage, "cannot attach: %w", err)
		}
		if len(data) <= wire.MaxAttachment {
			return data, nil
		}
	}
	return nil, exit.Errorf(exit.Usage, "%s is larger than the limit of %d MB; attach a part of it", name, wire.MaxAttachment>>20)
}
