package fake

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"
)

// The account that signs requests, with Key as its secret.
const (
	AWSKeyID  = "AKIDFAKE"
	AWSRegion = "eu-west-1"
)

// signedV4 reports whether the request has a valid Signature Version 4.
func signedV4(x *exchange) bool {
	r := x.http
	stamp := r.Header.Get("X-Amz-Date")
	scope := fmt.Sprintf("%.8s/%s/bedrock/aws4_request", stamp, AWSRegion)
	given := regexp.MustCompile(`^AWS4-HMAC-SHA256 Credential=` + AWSKeyID + "/" + scope + `, ?SignedHeaders=(\S*host\S*), ?Signature=(\w+)$`).
		FindStringSubmatch(r.Header.Get("Authorization"))
	if given == nil {
		return false
	}
	r.Header.Set("Host", r.Host)
	canonical := fmt.Sprintf("%s\n%s\n%s\n", r.Method, strings.ReplaceAll(r.URL.EscapedPath(), "%", "%25"), r.URL.Query().Encode())
	for name := range strings.SplitSeq(given[1], ";") {
		canonical += name + ":" + r.Header.Get(name) + "\n"
	}
	canonical += fmt.Sprintf("\n%s\n%x", given[1], sha256.Sum256([]byte(x.body.Raw)))
	key := []byte("AWS4" + Key)
	for _, step := range append(strings.Split(scope, "/"), fmt.Sprintf("AWS4-HMAC-SHA256\n%s\n%s\n%x", stamp, scope, sha256.Sum256([]byte(canonical)))) {
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(step))
		key = mac.Sum(nil)
	}
	return fmt.Sprintf("%x", key) == given[2]
}

// frame returns one message of an event stream. Its headers are names and values in turn.
func frame(payload raw, headers ...string) string {
	const stringType, overhead = 7, 16
	var head []byte
	for pair := range slices.Chunk(headers, 2) {
		head = append(append(append(head, byte(len(pair[0]))), pair[0]...), stringType)
		head = append(binary.BigEndian.AppendUint16(head, uint16(len(pair[1]))), pair[1]...)
	}
	checked := func(bytes []byte) []byte { return binary.BigEndian.AppendUint32(bytes, crc32.ChecksumIEEE(bytes)) }
	prelude := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(overhead+len(head)+len(payload))), uint32(len(head)))
	return string(checked(slices.Concat(checked(prelude), head, []byte(payload))))
}
