package code

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

// byName stands in for lexers.Get, which takes milliseconds over a name that it does not know.
var byName = sync.OnceValue(func() map[string]*lexer {
	named := map[string]*lexer{}
	for _, each := range lexers.GlobalLexerRegistry.Lexers {
		config, found := each.Config(), &lexer{Lexer: each}
		for _, pattern := range config.Filenames {
			if extension, ok := strings.CutPrefix(pattern, "*."); ok && named[extension] == nil {
				named[extension] = found
			}
		}
		for _, name := range slices.Concat(config.Aliases, []string{config.Name}) {
			named[strings.ToLower(name)] = found
		}
	}
	delete(named, "")
	return named
})

// find takes the name of a language, or of a file.
func find(name string) *lexer {
	if found := byName()[name]; found != nil {
		return found
	}
	return byName()[strings.TrimPrefix(path.Ext(name), ".")]
}

// lexer goes on where it stopped. chroma has no call for that, so a rule is
// added that puts the old stack of states in place.
type lexer struct {
	chroma.Lexer
	prepared, resumes bool
	onResume          func(*chroma.LexerState)
	stepsLeft         int
}

const (
	resumeState = "kumi-resume"
	// maxStates bounds what is copied for each line.
	maxStates    = 64
	stepsPerByte = 8
)

// prepare leaves a lexer that is built from others to start afresh each time.
func (l *lexer) prepare() {
	l.prepared = true
	plain, ok := l.Lexer.(*chroma.RegexLexer)
	if !ok {
		return
	}
	resume := chroma.MutatorFunc(func(state *chroma.LexerState) error {
		l.onResume(state)
		return nil
	})
	l.Lexer, l.resumes = chroma.MustNewLexer(plain.Config(), func() chroma.Rules {
		rules := plain.MustRules().Merge(chroma.Rules{resumeState: {{Mutator: resume}}})
		for _, state := range rules {
			for i := range state {
				state[i].Type = l.counted(state[i].Type)
			}
		}
		return rules
	}).SetRegistry(lexers.GlobalLexerRegistry), true
}

// counted stops a lexer that goes round for ever on rules that match nothing, as some do on wrong code.
func (l *lexer) counted(emitter chroma.Emitter) chroma.Emitter {
	return chroma.EmitterFunc(func(groups []string, state *chroma.LexerState) chroma.Iterator {
		if l.stepsLeft--; l.stepsLeft < 0 {
			panic("the lexer makes no progress")
		}
		if emitter == nil {
			return chroma.Literator()
		}
		return emitter.Emit(groups, state)
	})
}

// tokens always adds up to code: if the lexer fails or changes it, that is one plain token.
func (l *lexer) tokens(code string, states []string) (tokens []chroma.Token, after []string) {
	defer func() {
		if recover() != nil || chroma.Stringify(tokens...) != code {
			tokens, after = []chroma.Token{{Type: chroma.Text, Value: code}}, nil
		}
	}()
	if !l.prepared {
		l.prepare()
	}
	options, running := &chroma.TokeniseOptions{State: "root"}, &chroma.LexerState{}
	if l.resumes {
		options.State = resumeState
	}
	l.onResume = func(state *chroma.LexerState) {
		running, options.State = state, "root" // where the lexer returns after an error
		if state.Stack = slices.Clone(states); len(states) == 0 || len(states) > maxStates {
			state.Stack = []string{"root"}
		}
	}
	l.stepsLeft = maxStates + stepsPerByte*len(code)
	tokens, _ = chroma.Tokenise(l.Lexer, options, code)
	return tokens, running.Stack
}
