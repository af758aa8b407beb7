// Command canned is an MCP server that costs next to nothing, so that its
// clients are what is measured. It answers each method with the result in the
// file of that name, below the folder that is its argument. The last
// notification is kept there, in the file heard.
package main

import (
	"bufio"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"github.com/tidwall/gjson"
)

func main() {
	results := map[string][]byte{}
	requests := bufio.NewScanner(os.Stdin)
	for requests.Buffer(nil, math.MaxInt); requests.Scan(); {
		id, method := gjson.Get(requests.Text(), "id"), gjson.Get(requests.Text(), "method").Str
		if !id.Exists() || method == "" {
			_ = os.WriteFile(filepath.Join(os.Args[1], "heard"), requests.Bytes(), 0o600)
			continue
		}
		if results[method] == nil {
			results[method], _ = os.ReadFile(filepath.Join(os.Args[1], method))
		}
		member, value := "result", results[method]
		if value == nil {
			member, value = "error", []byte(`{"code":-32601,"message":"no such method"}`)
		}
		fmt.Printf(`{"jsonrpc":"2.0","id":%s,%q:`, id.Raw, member)
		_, _ = os.Stdout.Write(value)
		fmt.Println("}")
	}
}
