package fake

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// Server is every service at once, each under the path /NAME.
type Server struct {
	*httptest.Server

	mu       sync.Mutex
	replies  []Reply
	requests []*Request
	refusals []string
	seals    map[string]seal
	serial   int
}

// seal is what a signature was given for.
type seal struct{ dialect, thought, covered string }

// Start starts a server on loopback.
func Start() *Server {
	s := &Server{seals: map[string]seal{}}
	s.Server = httptest.NewServer(s)
	return s
}

// Queue replaces the replies that are yet to be sent.
func (s *Server) Queue(replies ...Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.replies = replies
}

// Take returns the requests for an answer since its last call, and the reasons for which others were refused.
func (s *Server) Take() (requests []*Request, refusals []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	requests, refusals, s.requests, s.refusals = s.requests, s.refusals, nil, nil
	return requests, refusals
}

// exchange is one request, and its reply.
type exchange struct {
	*Request
	server  *Server
	dialect *Dialect
	http    *http.Request
	// path follows the dialect's name.
	path  string
	body  value
	reply Reply
	// said is the reply as a message, with the ids of its calls and the signature of its thought.
	said   Message
	events []string
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	s.mu.Lock()
	defer s.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	name, path, _ := strings.Cut(strings.TrimPrefix(r.URL.EscapedPath(), "/"), "/")
	at := slices.IndexFunc(Dialects, func(d *Dialect) bool { return d.Name == name })
	if at < 0 {
		serveMetadata(w, r)
		return
	}
	d := Dialects[at]
	x := &exchange{Request: &Request{}, server: s, dialect: d, http: r, path: "/" + path, body: value{Type: gjson.JSON, Raw: string(body)}}
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case refusal:
			s.refusals = append(s.refusals, fmt.Sprintf("%s refused %s: %s\n%.6000s", d.Name, r.URL, thrown, body))
			x.fail(w, invalid, string(thrown))
		case limitation:
			x.fail(w, invalid, string(thrown))
		default:
			panic(thrown)
		}
	}()
	require(d.authorized(x), "the credentials are missing or wrong")
	if answer, known := d.facts[x.path]; known {
		_, _ = io.WriteString(w, answer)
		return
	}
	if r.Method == http.MethodGet {
		http.NotFound(w, r)
		return
	}
	require(gjson.ValidBytes(body) && strings.HasPrefix(r.Header.Get("Content-Type"), "application/json"), "the body is not JSON")
	d.wire.read(x)
	require(len(x.Messages) > 0, "there are no messages")
	pairCalls(x.Messages)
	s.requests = append(s.requests, x.Request)
	require(len(s.replies) > 0, "the test expected no further request")
	if x.reply = s.replies[0]; !x.reply.Forever {
		s.replies = s.replies[1:]
	}
	x.answer(w)
}

func (x *exchange) answer(w http.ResponseWriter) {
	format, reply := x.dialect.wire, x.reply
	if reply.Context > 0 && len(strings.Join(x.Transcript(), "\n")) > reply.Context {
		reply.Fault = Overflow
	}
	if reply.Fault != "" && reply.Break == nil {
		maps.Copy(w.Header(), reply.Header)
		x.fail(w, reply.Fault, "")
		return
	}
	x.said = Message{Role: assistant, Thought: reply.Thought, Text: reply.Text}
	for _, arguments := range reply.Calls {
		x.said.Calls = append(x.said.Calls, Call{x.id(x.dialect.callID), "shell", arguments})
	}
	x.said.signature = x.sign()
	w.Header().Set("Content-Type", format.write(x))
	x.Events = len(x.events)
	cut := reply.Break
	if cut == nil {
		cut = &Break{After: len(x.events)}
	}
	stream := strings.Join(x.events[:cut.After], "")
	if cut.Half {
		stream += x.events[cut.After][:len(x.events[cut.After])/2]
	}
	if reply.Fault != "" {
		stream += format.interrupt(reply.Fault)
	}
	_, _ = io.WriteString(w, stream)
	if cut.Drop {
		w.(http.Flusher).Flush()
		panic(http.ErrAbortHandler)
	}
}

func (x *exchange) send(event string) { x.events = append(x.events, event) }

// decide sends the event that says why the answer ended.
func (x *exchange) decide(event string) {
	x.send(event)
	x.Decisive = len(x.events)
}

// finish returns the reason for which the reply ends.
func (x *exchange) finish(stop, calls string) string {
	switch {
	case x.reply.Finish != "":
		return x.reply.Finish
	case len(x.reply.Calls) > 0:
		return calls
	default:
		return stop
	}
}

// id fills a format with a number that no other id has.
func (x *exchange) id(format string) string {
	if format == "" {
		return ""
	}
	x.server.serial++
	return fmt.Sprintf(format, x.server.serial)
}

// sign returns a signature with all the characters of base64 that a careless hop would change.
func (x *exchange) sign() string {
	sum := sha256.Sum256([]byte(x.id("%d")))
	signature := "Eu+/" + base64.StdEncoding.EncodeToString(sum[:])
	x.server.seals[signature] = seal{x.dialect.Name, x.said.Thought, x.covered(x.Messages)}
	return signature
}

// unseal gives m the thought that this service signed so.
func (x *exchange) unseal(m *Message, signature value) {
	sealed := x.server.seals[signature.Str]
	require(sealed.dialect == x.dialect.Name, "invalid signature %s", signature.Raw)
	m.Thought, m.signature = sealed.thought, signature.Str
}

// unsealThought is unseal for the services that want the thought beside its signature.
func (x *exchange) unsealThought(m *Message, signature value, thought string) {
	x.unseal(m, signature)
	require(thought == m.Thought, "the thought %q was signed as %q", thought, m.Thought)
}

// checkBinding requires that nothing before a signature has changed since it was given.
func (x *exchange) checkBinding() {
	pairCalls(x.Messages)
	for i, m := range x.Messages {
		require(m.signature == "" || x.server.seals[m.signature].covered == x.covered(x.Messages[:i]),
			"the thinking in message %d is bound to a different conversation", i)
	}
}

func (x *exchange) at(path string) {
	require(x.path == path && x.http.Method == http.MethodPost, "expected POST %s", path)
}

func (x *exchange) fail(w http.ResponseWriter, fault Fault, message string) {
	said, body := x.dialect.wire.complain(fault, message)
	if x.dialect.wire == (bedrock{}) {
		w.Header().Set("X-Amzn-Errortype", said.code)
	}
	w.WriteHeader(said.status)
	_, _ = io.WriteString(w, string(body))
}

// complaint is how a service words a fault.
type complaint struct {
	status        int
	code, message string
}
