package picture

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"image"
	"io"
	"slices"
)

const (
	tagSubfile      = 254
	tagPhotometric  = 262
	tagOrientation  = 274
	tagSamples      = 277
	tagPlanar       = 284
	tagExtraSamples = 338
	tagProfile      = 34675

	entrySize, typeShort = 12, 3
	maxPages             = 100_000
)

type byteOrder interface {
	binary.ByteOrder
	binary.AppendByteOrder
}

// directory is the tags of one page of a TIFF. Exif data has the same form.
type directory struct {
	order   byteOrder
	start   int
	entries [][]byte
}

// pagesOf leaves out thumbnails, unless one comes first. A page that is cut off counts, and has no entries.
func pagesOf(data []byte) (pages []directory) {
	if len(data) < 8 {
		return nil
	}
	var order byteOrder = binary.BigEndian
	if data[0] == 'I' {
		order = binary.LittleEndian
	}
	room, seen := len(data), map[int]bool{} // directories that overlap could else take quadratic time
	for at := int(order.Uint32(data[4:])); at >= 8 && !seen[at] && len(pages) < maxPages; {
		end := at + 2
		if seen[at] = true; end <= len(data) {
			end += entrySize * int(order.Uint16(data[at:]))
		}
		if room -= end - at; room < 0 || end > len(data) {
			return append(pages, directory{order: order, start: at})
		}
		page := directory{order, at, slices.Collect(slices.Chunk(data[at+2:end], entrySize))}
		if len(pages) == 0 || page.number(tagSubfile)&1 == 0 {
			pages = append(pages, page)
		}
		if end+4 > len(data) {
			break
		}
		at = int(order.Uint32(data[end:]))
	}
	return pages
}

// TIFFPages counts the pages of a TIFF, or returns 0 for another file. Turn returns the file with one of them, counted
// from 1, as its first, which is the one that any decoder reads. Each call changes and returns the same copy.
func TIFFPages(data []byte) (count int, turn func(number int) []byte) {
	if format, _ := formatOf(data); format.mime != TIFF {
		return 0, nil
	}
	pages, turned := pagesOf(data), slices.Clone(data)
	return len(pages), func(number int) []byte {
		page := pages[number-1]
		page.order.PutUint32(turned[4:], uint32(page.start))
		return turned
	}
}

func (d directory) entry(tag uint16) []byte {
	for _, entry := range d.entries {
		if d.order.Uint16(entry) == tag {
			return entry
		}
	}
	return make([]byte, entrySize)
}

// number is 0 for a tag that is not there.
func (d directory) number(tag uint16) int {
	entry := d.entry(tag)
	if d.order.Uint16(entry[2:]) == typeShort {
		return int(d.order.Uint16(entry[8:]))
	}
	return int(d.order.Uint32(entry[8:]))
}

func (d *directory) set(tag, value uint16) {
	entry := d.order.AppendUint32(d.order.AppendUint16(d.order.AppendUint16(nil, tag), typeShort), 1)
	d.entries = slices.DeleteFunc(d.entries, func(old []byte) bool { return d.order.Uint16(old) == tag })
	d.entries = append(d.entries, append(d.order.AppendUint16(entry, value), 0, 0))
	slices.SortFunc(d.entries, func(a, b []byte) int { return cmp.Compare(d.order.Uint16(a), d.order.Uint16(b)) })
}

// asFirst returns a copy of the file that starts with this page.
func (d directory) asFirst(data []byte) []byte {
	rewritten := slices.Concat(data, d.order.AppendUint16(nil, uint16(len(d.entries))), slices.Concat(d.entries...), make([]byte, 4))
	d.order.PutUint32(rewritten[4:], uint32(len(data)))
	return rewritten
}

func exifOrientation(exif []byte) orientation {
	if pages := pagesOf(bytes.TrimPrefix(exif, []byte(exifPrefix))); len(pages) > 0 {
		return orientation(pages[0].number(tagOrientation))
	}
	return 0
}

func tiffMetadata(data []byte) metadata { return metadata{frames: len(pagesOf(data))} }

// tiffPage makes up for a decoder that reads only the first page, and no CMYK.
func tiffPage(data []byte, number int) (m metadata, err error) {
	pages := pagesOf(data)
	if number > len(pages) || pages[number-1].entries == nil {
		return m, io.ErrUnexpectedEOF
	}
	page := pages[number-1]
	const separatePlanes, separatedInks, rgb, straightAlpha = 2, 5, 2, 2
	if page.number(tagPlanar) == separatePlanes && page.number(tagSamples) > 1 {
		return m, errors.New("its channels are in separate planes")
	}
	m.orientation = orientation(page.number(tagOrientation))
	if start, size := page.number(tagProfile), int(page.order.Uint32(page.entry(tagProfile)[4:])); size <= maxProfile && start+size <= len(data) {
		m.profile = data[start : start+size]
	}
	if m.inks = page.number(tagPhotometric) == separatedInks && page.number(tagSamples) == 4; m.inks {
		page.set(tagPhotometric, rgb)
		page.set(tagExtraSamples, straightAlpha)
	}
	if m.inks || number > 1 {
		m.rewritten = page.asFirst(data)
	}
	return m, nil
}

// asInks takes the four channels of an image for CMYK.
func asInks(source image.Image) image.Image {
	from, inks := rasterOf(source), image.NewCMYK(source.Bounds())
	for i := range inks.Pix {
		inks.Pix[i] = from.pix[i*from.depth]
	}
	return inks
}
