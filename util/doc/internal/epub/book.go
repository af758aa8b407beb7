package epub

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"

	"kumi/lib/webtext"
	"kumi/util/doc/internal/document"
	"kumi/util/doc/internal/markdown"
)

type book struct {
	title     string
	authors   []string
	spine     []chapter
	encrypted map[string]bool
	files     map[string]*zip.File
	unpacked  uint64
}

type chapter struct{ path, kind string }

type item struct {
	ID       string `xml:"id,attr"`
	Href     string `xml:"href,attr"`
	Kind     string `xml:"media-type,attr"`
	Fallback string `xml:"fallback,attr"`
}

func open(in *document.Document) (*book, error) {
	archive, err := in.Archive()
	if err != nil {
		return nil, err
	}
	b := &book{files: map[string]*zip.File{}, encrypted: map[string]bool{}}
	for _, file := range archive.File {
		if b.files[file.Name] = file; b.files[folded(file.Name)] == nil {
			b.files[folded(file.Name)] = file
		}
	}
	if err := errors.Join(b.readPackage(), b.readEncryption()); err != nil {
		return nil, in.Faultf(document.Damaged, "is damaged (%v); get a whole copy", err)
	}
	return b, nil
}

// folded is a name as the file systems of Windows and macOS compare it, where a book with a wrong one works.
func folded(name string) string {
	return norm.NFC.String(strings.ToLower(strings.ReplaceAll(name, `\`, "/")))
}

func (b *book) decode(name string, into any) error {
	data, err := b.file(name)
	if err != nil {
		return err
	}
	text, _ := webtext.Decode(data, "", true)
	decoder := xml.NewDecoder(bytes.NewReader(bytes.Replace(text, []byte(`version="1.1"`), []byte(`version="1.0"`), 1)))
	decoder.Strict, decoder.Entity = false, xml.HTMLEntity
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	if err := decoder.Decode(into); err != nil {
		return fmt.Errorf("%.80q: %w", name, err)
	}
	return nil
}

func (b *book) readPackage() error {
	var container struct {
		Roots []struct {
			Path string `xml:"full-path,attr"`
		} `xml:"rootfiles>rootfile"`
	}
	if err := b.decode("META-INF/container.xml", &container); err != nil {
		return err
	} else if len(container.Roots) == 0 {
		return errors.New("it names no package file")
	}
	var contents struct {
		Titles   []string `xml:"metadata>title"`
		Authors  []string `xml:"metadata>creator"`
		Manifest []item   `xml:"manifest>item"`
		Spine    []struct {
			ID string `xml:"idref,attr"`
		} `xml:"spine>itemref"`
	}
	root := locate("", container.Roots[0].Path)
	if err := b.decode(root, &contents); err != nil {
		return err
	} else if len(contents.Spine) == 0 {
		return errors.New("it lists no chapters")
	}
	if len(contents.Titles) > 0 {
		b.title = markdown.OneLine(contents.Titles[0])
	}
	b.authors = contents.Authors
	items := map[string]item{}
	for _, entry := range contents.Manifest {
		items[entry.ID] = entry
	}
	for _, reference := range contents.Spine {
		entry, listed := items[reference.ID]
		if fallback := items[entry.Fallback]; !strings.Contains(entry.Kind, "html") && strings.Contains(fallback.Kind, "html") {
			entry = fallback
		} else if !listed {
			entry.Href = reference.ID // so that it is reported as missing
		}
		b.spine = append(b.spine, chapter{locate(path.Dir(root), entry.Href), entry.Kind})
	}
	return nil
}

// readEncryption notes which files are encrypted. Many a book without DRM lists its fonts there.
func (b *book) readEncryption() error {
	const name = "META-INF/encryption.xml"
	if b.files[folded(name)] == nil {
		return nil
	}
	var list struct {
		Files []struct {
			URI string `xml:"URI,attr"`
		} `xml:"EncryptedData>CipherData>CipherReference"`
	}
	err := b.decode(name, &list)
	for _, file := range list.Files {
		b.encrypted[locate("", file.URI)] = true
	}
	return err
}

// locate returns the path in the archive that a URL in folder stands for.
func locate(folder, address string) string {
	address, _, _ = strings.Cut(address, "#")
	if plain, err := url.PathUnescape(address); err == nil {
		address = plain
	}
	if path.IsAbs(address) {
		folder = ""
	}
	return path.Join("/", folder, address)[1:]
}
