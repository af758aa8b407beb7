package input

import (
	"io"
	"os"

	"kumi/lib/exit"
	"kumi/lib/wire"
)

// AttachmentFile returns the content of a file to attach.
func AttachmentFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, exit.Errorf(exit.Usage, "cannot attach: %w", err)
	}
	defer file.Close()
	return Attachment(path, file)
}

// Attachment reads a file to attach, up to the limit.
func Attachment(name string, file *os.File) ([]byte, error) {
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
