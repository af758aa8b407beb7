package gitdiff

import (
	"bytes"
	"compress/zlib"
	"crypto/sha1"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strings"
)

// The digits are git's own, not those of Ascii85.
const (
	digits  = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~"
	lengths = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
)

func writeBinary(out *strings.Builder, file File) {
	fmt.Fprintf(out, "index %x..%x\nGIT binary patch\nliteral %d\n", blobID(file.From, file.Old), blobID(file.To, file.New), len(file.New))
	var packed bytes.Buffer
	packer := zlib.NewWriter(&packed)
	_, _ = io.WriteString(packer, file.New) // to memory
	_ = packer.Close()
	for line := range slices.Chunk(packed.Bytes(), len(lengths)) {
		out.WriteByte(lengths[len(line)-1])
		for group := range slices.Chunk(line, 4) {
			var padded [4]byte
			copy(padded[:], group)
			value := binary.BigEndian.Uint32(padded[:])
			for place := uint32(85 * 85 * 85 * 85); place > 0; place /= 85 {
				out.WriteByte(digits[value/place%85])
			}
		}
		out.WriteByte('\n')
	}
	out.WriteByte('\n')
}

func blobID(path, content string) (id [sha1.Size]byte) {
	if path == "" {
		return id
	}
	return sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content))
}
