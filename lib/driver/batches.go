package driver

import (
	"github.com/tidwall/gjson"

	"kumi/lib/rpc"
	"kumi/lib/wire"
)

// Batches splits an embed request as an API needs it.
type Batches struct {
	// Texts and Bytes are the most that one batch holds. A longer text goes alone.
	Texts, Bytes int
	// Ask returns the vectors of one batch, and the tokens that it took, or 0.
	Ask func(texts []string) (vectors []gjson.Result, tokens int, err error)
}

// Embed returns a vector for each text. It reports usage also after a failure, since earlier batches are paid for.
func (b Batches) Embed(texts []string, emit rpc.Emit) (wire.Embedded, error) {
	var usage wire.Usage
	defer func() {
		if usage.InputTokens > 0 {
			_ = emit("usage", usage)
		}
	}()
	all := make([]wire.JSON, 0, len(texts))
	for len(all) < len(texts) {
		batch := wire.FirstBatch(texts[len(all):], b.Texts, b.Bytes)
		vectors, tokens, err := b.Ask(batch)
		if usage.InputTokens += tokens; err != nil {
			return wire.Embedded{}, err
		}
		if len(vectors) != len(batch) {
			return wire.Embedded{}, wire.Failf(wire.KindOther, "%d vectors came for %d texts; check the model and base_url", len(vectors), len(batch))
		}
		for _, vector := range vectors {
			if !vector.IsArray() || vector.Get("0").Type != gjson.Number {
				return wire.Embedded{}, wire.Failf(wire.KindOther, "a text got no vector; check the model, and that no text is empty")
			}
			all = append(all, wire.JSON(vector.Raw))
		}
		if err := emit("progress", wire.Text{}); err != nil {
			return wire.Embedded{}, err
		}
	}
	return wire.Embedded{Vectors: all}, nil
}
