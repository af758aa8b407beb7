package main

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"kumi/cmd/chat/internal/store"
	"kumi/cmd/chat/internal/turn"
	"kumi/lib/exit"
	"kumi/lib/rpc"
	"kumi/lib/tool"
	"kumi/lib/wire"
)

// server has one conversation open at a time, and takes its requests in order.
type server struct {
	llm          turn.LLM
	conversation *store.Conversation
	peeking      bool
	onlyPeeks    bool
}

func serve(ctx context.Context, onlyPeeks bool) error {
	s := server{onlyPeeks: onlyPeeks}
	if !onlyPeeks {
		_ = s.llm.Start() // a failure is reported to the first generate
	}
	defer s.llm.Close()
	handlers := map[string]rpc.Handler{
		"open":     rpc.Handle(s.open),
		"add":      s.whenOpen(rpc.Handle(s.add)),
		"generate": s.whenOpen(rpc.Handle(s.generate)),
		"retry":    s.whenOpen(rpc.Handle(s.retry)),
		"watch":    rpc.Handle(s.watch),
		"compact":  s.whenOpen(rpc.Handle(s.compact)),
		"rewind":   s.whenOpen(rpc.Handle(s.rewind)),
		"read":     s.whenOpen(rpc.Handle(s.read)),
		"tail":     s.whenOpen(rpc.Handle(s.tail)),
		"meta":     s.whenOpen(rpc.Handle(s.meta)),
	}
	err := tool.Serve(ctx, rpc.Server{Handlers: handlers, InOrder: slices.Collect(maps.Keys(handlers))})
	return cmp.Or(err, s.close())
}

func (s *server) close() error {
	if s.conversation == nil {
		return nil
	}
	defer func() { s.conversation = nil }()
	return s.conversation.Close()
}

func (s *server) whenOpen(handle rpc.Handler) rpc.Handler {
	return func(ctx context.Context, request rpc.Line, emit rpc.Emit) (any, error) {
		if s.conversation == nil {
			return nil, exit.Errorf(exit.Usage, "no conversation is open; send open first")
		}
		if s.peeking && request.Type != "read" && request.Type != "tail" && (request.Type != "meta" || gjson.GetBytes(request.JSON, "value").Exists()) {
			return nil, exit.Errorf(exit.Usage, "the conversation was opened with peek; open it without, to change it")
		}
		return handle(ctx, request, emit)
	}
}

func (s *server) open(ctx context.Context, request wire.Open, _ rpc.Emit) (opened wire.Opened, err error) {
	if err := s.close(); err != nil {
		return opened, err
	}
	find := store.Find
	if request.Create {
		find = store.FindOrCreate
	}
	dir, err := find(request.Conversation)
	if err != nil {
		return opened, err
	}
	if s.conversation, err = store.Open(dir); err != nil {
		return opened, err
	}
	if s.peeking = request.Peek || s.onlyPeeks; !s.peeking {
		if err := s.conversation.Lock(ctx, false); err != nil {
			return opened, cmp.Or(err, s.close())
		}
	}
	return wire.Opened{Name: filepath.Base(dir), Dir: dir}, nil
}

func (s *server) add(ctx context.Context, request wire.Add, _ rpc.Emit) (added wire.Added, err error) {
	if err := load(ctx, request.Message.Attachments); err != nil {
		return added, err
	}
	if request.Message.Role == wire.Assistant {
		if err := turn.Remember(s.conversation, request.Model); err != nil {
			return added, err
		}
	}
	added.Files, err = s.conversation.Adopt(request)
	return added, err
}

func (s *server) rewind(_ context.Context, request wire.Rewind, _ rpc.Emit) (any, error) {
	files, err := s.conversation.Rewind(request.File)
	return map[string][]string{"files": files}, err
}

func (s *server) generate(ctx context.Context, request wire.Turn, emit rpc.Emit) (wire.Answer, error) {
	return s.llm.Generate(ctx, s.conversation, request, emit)
}

func (s *server) retry(ctx context.Context, request wire.Turn, emit rpc.Emit) (wire.Answer, error) {
	return s.llm.Retry(ctx, s.conversation, request, emit)
}

func (s *server) watch(ctx context.Context, request wire.Watch, emit rpc.Emit) (any, error) {
	if s.conversation == nil {
		rpc.Release(ctx)
		return nil, store.WatchList(ctx, request.Show, func(news store.News) error { return emit("list", news) })
	}
	dir := s.conversation.Dir
	rpc.Release(ctx)
	return nil, store.Watch(ctx, dir, func(busy bool) error { return emit("changed", wire.Changed{Busy: busy}) })
}

func (s *server) compact(ctx context.Context, request wire.Compact, emit rpc.Emit) (wire.Compacted, error) {
	return s.llm.Compact(ctx, s.conversation, request, emit)
}

func (s *server) read(_ context.Context, request wire.Read, _ rpc.Emit) (any, error) {
	messages, err := s.conversation.Last(request.Last)
	return map[string][]store.Message{"messages": messages}, err
}

func (s *server) tail(_ context.Context, request wire.Tail, _ rpc.Emit) (wire.Tailed, error) {
	return s.conversation.Tail(request.More)
}

func (s *server) meta(_ context.Context, request wire.Meta, _ rpc.Emit) (_ wire.Meta, err error) {
	if request.Value != nil {
		return request, s.conversation.SetMeta(request.Key, *request.Value)
	}
	request.Value, err = s.conversation.Meta(request.Key)
	return request, err
}
