package fit

import (
	"bytes"
	"errors"
	"fmt"
	"time"

	"github.com/ledongthuc/pdf"
)

const (
	// maxPDFBytes is Bedrock's limit, and maxPages is Anthropic's.
	maxPDFBytes = 4_500_000
	maxPages    = 100
	inParts     = "read it with pdftotext FILE -, or show page N with pdftoppm -png -f N -l N FILE | show -"
	// patience is there because some damage sends the reader into an endless loop.
	patience = 2 * time.Second
)

func checkPDF(data []byte) (string, error) {
	if len(data) > maxPDFBytes {
		return "", fmt.Errorf("has %.2f MB, over the limit of 4.5; %s", float64(len(data))/1e6, inParts)
	}
	counted, pages := make(chan int, 1), 0
	go func() { counted <- countPages(data) }()
	select {
	case pages = <-counted:
	case <-time.After(patience):
	}
	switch {
	case pages < 1 && bytes.Contains(data, []byte("/Encrypt")):
		return "", errors.New("is encrypted, which providers refuse; " + inParts)
	case pages < 1:
		return "", errors.New("is a damaged or unusual PDF; " + inParts)
	case pages > maxPages:
		return "", fmt.Errorf("has %d pages, over the limit of %d; %s", pages, maxPages, inParts)
	case pages == 1:
		return "1 page", nil
	}
	return fmt.Sprintf("%d pages", pages), nil
}

// countPages returns 0 for a file that is damaged or encrypted.
func countPages(data []byte) int {
	defer func() { _ = recover() }() // which is how the reader reports most damage
	// The reader is stricter about the first and last lines than writers are.
	data = bytes.Clone(data[:bytes.LastIndex(data, []byte("%%EOF"))+len("%%EOF")])
	copy(data, "%PDF-1.7\n")
	reader, err := pdf.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil || !reader.Trailer().Key("Encrypt").IsNull() {
		return 0
	}
	return reader.NumPage()
}
