package fit

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/ledongthuc/pdf"
)

const (
	// maxPDFBytes is Bedrock's limit, and maxPages is Anthropic's.
	maxPDFBytes = 4_500_000
	maxPages    = 100
	inParts     = "read it with pdftotext FILE -, or show page N with pdftoppm -png -f N -l N FILE | show -"
)

func checkPDF(data []byte) (string, error) {
	if len(data) > maxPDFBytes {
		return "", fmt.Errorf("has %.1f MB, over the limit of 4.5; %s", float64(len(data))/1e6, inParts)
	}
	pages, err := countPages(data)
	switch {
	case err != nil && bytes.Contains(data, []byte("/Encrypt")):
		return "", errors.New("is encrypted, which providers refuse; " + inParts)
	case err != nil:
		return "", errors.New("is a damaged or unusual PDF; " + inParts)
	case pages > maxPages:
		return "", fmt.Errorf("has %d pages, over the limit of %d; %s", pages, maxPages, inParts)
	case pages == 1:
		return "1 page", nil
	}
	return fmt.Sprintf("%d pages", pages), nil
}

var errUnreadable = errors.New("unreadable")

func countPages(data []byte) (pages int, err error) {
	defer func() {
		if recover() != nil { // which is how the reader reports most damage
			err = errUnreadable
		}
	}()
	// The reader is stricter about the first and last lines than writers are.
	data = bytes.Clone(data[:bytes.LastIndex(data, []byte("%%EOF"))+len("%%EOF")])
	copy(data, "%PDF-1.7\n")
	reader, err := pdf.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return 0, err
	}
	if pages = reader.NumPage(); pages < 1 || !reader.Trailer().Key("Encrypt").IsNull() {
		return 0, errUnreadable
	}
	return pages, nil
}
