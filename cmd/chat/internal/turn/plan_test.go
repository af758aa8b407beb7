package turn

import (
	"strings"
	"testing"
	"unicode/utf8"

	"kumi/cmd/chat/internal/store"
	"kumi/lib/scripttest"
	"kumi/lib/wire"
)

func randomHistory(random scripttest.Random) (history store.History) {
	add := func(message wire.Message) {
		sized := store.Sized{Message: store.Message{Message: message}, Tokens: 1 + random.IntN(400), Number: int64(len(history.Messages))}
		if history.Messages = append(history.Messages, sized); message.Role == wire.User {
			history.Task = sized
		}
	}
	add(wire.Message{Role: wire.User, Content: "task"})
	for range random.IntN(10) {
		calls := make([]wire.ToolCall, random.IntN(4))
		add(wire.Message{Role: wire.Assistant, ToolCalls: calls})
		for range calls {
			add(wire.Message{Role: wire.Tool})
		}
		if len(calls) == 0 {
			add(wire.Message{Role: wire.User, Content: "task"})
		}
	}
	return history
}

func TestPlansKeepWhatIsUnderWay(t *testing.T) {
	random := scripttest.NewRandom()
	for range 3000 {
		history, keep, room := randomHistory(random), random.IntN(8), random.IntN(3000)
		p := split(history, keep, room, room)
		switch newest := len(history.Messages) - stepBack(history.Messages, len(history.Messages)); {
		case len(p.kept) < newest || p.kept[0].Role == wire.Tool:
			t.Fatalf("the newest message or a call was summarised: %+v", p)
		case len(p.kept) > newest && p.least > room:
			t.Fatalf("%d tokens are kept, with room for %d", p.least, room)
		case (p.ending.Task != "") == (p.kept[0].Number <= history.Task.Number):
			t.Fatalf("the task is not there exactly once: %+v", p)
		}
	}
}

func TestPiecesAreWholeText(t *testing.T) {
	random := scripttest.NewRandom()
	for range 3000 {
		text, size := random.Text(30, "a", "\n", "\n## ", "日", "😀"), utf8.UTFMax+random.IntN(20)
		if piece := firstPiece(text, size); len(piece) > size || !utf8.ValidString(piece) || !strings.HasPrefix(text, piece) || piece == "" && text != "" {
			t.Fatalf("%q is no first piece of %q within %d bytes", piece, text, size)
		}
	}
}
