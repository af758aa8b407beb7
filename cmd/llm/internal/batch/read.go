package batch

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"kumi/cmd/llm/internal/engine"
	"kumi/cmd/llm/internal/records"
	"kumi/lib/crash"
)

const (
	// largestSurveyed is the largest file that is read through before the first request.
	largestSurveyed = 256 << 20
	// lead is how many answers each worker may be ahead of the one that is printed next. Vectors are far larger.
	lead, vectorLead = 16, 2
	// gathering is how long a batch of texts waits for more of a slow input.
	gathering = 50 * time.Millisecond
)

// item is a record on its way. With neither text nor err, it had nothing to ask.
type item struct {
	*records.Record
	texts
	text   string
	reused bool
	err    error
	// newFailure is set if err is that of a request, and no earlier run failed on this record.
	newFailure bool
}

// task is the work of one request.
type task struct {
	items []*item
	done  chan struct{}
	// before is closed once the task before has its share of the budget, and admit says so of this one.
	before <-chan struct{}
	admit  func()
}

func (r *run) newLayout() records.Layout {
	layout := records.Layout{Format: r.Format, Needs: r.Prompt.Needs(), Field: "answer", IsJSON: r.Embed || r.Base.Schema != nil, Warn: r.status.warn}
	if r.Embed {
		layout.Field = "embedding"
	}
	if schema := gjson.ParseBytes(r.Base.Schema); schema.Get("properties").IsObject() {
		for name := range schema.Get("properties").ForEach {
			layout.Properties = append(layout.Properties, name.Str)
		}
		layout.Open = schema.Get("additionalProperties").Type != gjson.False || schema.Get("patternProperties").Exists() || schema.Get("type").Str != "object"
	}
	layout.Taken = map[string]bool{}
	layout.Wrote = func(names []string) bool { return !r.Fresh && r.journal.Has(r.scope.With(names)) }
	return layout
}

func (r *run) open() (err error) {
	if err = r.survey(); err == nil {
		r.table, err = records.Open(r.In, r.layout)
	}
	return err
}

// survey reads a file through: so a broken one costs nothing, progress has a total, and added names clash nowhere.
func (r *run) survey() error {
	file, isFile := r.In.(*os.File)
	if !isFile {
		return nil
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() > largestSurveyed {
		return err
	}
	offset, _ := file.Seek(0, io.SeekCurrent)
	layout := r.layout
	layout.Warn = func(string, ...any) {}
	table, err := records.Open(io.NewSectionReader(file, offset, largestSurveyed), layout)
	for err == nil {
		var record *records.Record
		if record, err = table.Next(); err == nil {
			if r.status.total++; r.Format == records.JSONL {
				layout.Note(record)
			}
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// start sets the reader and the workers going, and returns their tasks in the input's order.
func (r *run) start(ctx context.Context) (ordered <-chan *task, workers *sync.WaitGroup) {
	ahead, do := lead, r.answer
	if r.Embed {
		ahead, do = vectorLead, r.embed
	}
	items, tasks, work := make(chan *item, r.Jobs), make(chan *task, ahead*r.Jobs), make(chan *task)
	go r.guarded(func() { r.read(items) })
	go r.guarded(func() {
		defer close(tasks)
		before := make(chan struct{})
		close(before)
		for group := range r.groups(items) {
			admitted := make(chan struct{})
			t := &task{items: group, done: make(chan struct{}), before: before, admit: sync.OnceFunc(func() { close(admitted) })}
			before = admitted
			tasks <- t
			work <- t
		}
	})
	workers = new(sync.WaitGroup)
	for range r.Jobs {
		workers.Go(func() {
			for {
				select {
				case t := <-work:
					r.guarded(func() { do(ctx, t) })
					r.arrived.Add(int64(len(t.items)))
					close(t.done)
					if r.budget.limit > 0 {
						<-t.before
						t.admit()
					}
				case <-ctx.Done():
					return
				case <-r.status.ended:
					return
				}
			}
		})
	}
	return tasks, workers
}

func (r *run) guarded(work func()) {
	var err error
	defer func() {
		if err != nil {
			r.abort(err)
		}
	}()
	defer crash.Recover(&err)
	work()
}

func (r *run) read(items chan<- *item) {
	for {
		record, err := r.table.Next()
		if err != nil {
			if !errors.Is(err, io.EOF) {
				items <- &item{err: halt{err}}
			}
			close(items)
			return
		}
		next := &item{Record: record, err: record.Fault}
		if next.err == nil && !record.Blank {
			next.texts, next.err = r.Prompt.of(record)
		}
		if next.whole && next.err == nil && r.Format != records.Lines {
			r.status.once("each record is sent whole (%.300s); to send less, name fields in the prompt, as {{name}}", strings.Join(record.Names(), ", "))
		}
		items <- next
	}
}

// groups yields each item alone, or for vectors as many as one request takes.
func (r *run) groups(items <-chan *item) func(func([]*item) bool) {
	return func(yield func([]*item) bool) {
		var group []*item
		var due <-chan time.Time
		size := 0
		flush := func() {
			if len(group) > 0 {
				yield(group)
			}
			group, size, due = nil, 0, nil
		}
		for {
			select {
			case next, more := <-items:
				if !more {
					flush()
					return
				}
				if size+len(next.question) > engine.EmbedBatchBytes {
					flush()
				}
				if group, size = append(group, next), size+len(next.question); !r.Embed || len(group) == engine.EmbedBatch {
					flush()
				} else if due == nil {
					due = time.After(gathering)
				}
			case <-due:
				flush()
			}
		}
	}
}
