package index

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"

	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/extensions/xtable/internal/segment"
)

// builder gathers entries, and writes a segment whenever it has enough. That bounds its memory, whatever the table's size.
type builder struct {
	Place
	capacity int

	mu      sync.Mutex
	spans   []segment.Span
	entries []segment.Entry
	// growing has the number of the span that each file's next rows extend.
	growing map[segment.FileID]uint32
}

// add takes the keys of a file's next rows. Many goroutines may call it, each for files of its own.
func (b *builder) add(ctx context.Context, rows segment.Span, keys []uint64) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.makeRoom(ctx, len(keys)); err != nil {
		return err
	}
	number, started := b.growing[rows.File]
	if !started {
		number, b.spans = uint32(len(b.spans)), append(b.spans, rows)
		b.growing[rows.File] = number
	}
	b.spans[number].End, b.spans[number].Last = rows.End, rows.Last
	for _, key := range keys {
		b.entries = append(b.entries, segment.Entry{Key: key, Span: number})
	}
	return nil
}

// merge takes over the spans of a segment that keep accepts.
func (b *builder) merge(ctx context.Context, p part, keep func(segment.FileID) bool) error {
	if err := b.makeRoom(ctx, p.Entries); err != nil {
		return err
	}
	spans, numbers, entries := b.spans, make([]int, len(p.Spans)), b.entries
	for i, s := range p.Spans {
		if numbers[i] = -1; keep(s.File) {
			numbers[i], spans = len(spans), append(spans, s)
		}
	}
	err := b.withFile(ctx, p.Entry, func(file storage.File) error {
		return p.Each(file, func(e segment.Entry) {
			if number := numbers[e.Span]; number >= 0 {
				entries = append(entries, segment.Entry{Key: e.Key, Span: uint32(number)})
			}
		})
	})
	if err == nil { // a span without all its entries would hide rows
		b.spans, b.entries = spans, entries
	}
	return err
}

// makeRoom writes a segment, unless dropping the repeated entries frees enough.
func (b *builder) makeRoom(ctx context.Context, entries int) error {
	if len(b.entries)+entries <= b.capacity || len(b.entries) == 0 {
		return nil
	}
	if b.sort(); len(b.entries)+entries <= b.capacity/2 {
		return nil
	}
	return b.flush(ctx)
}

func (b *builder) sort() {
	slices.SortFunc(b.entries, segment.Compare)
	b.entries = slices.Compact(b.entries)
}

// flush writes what has been gathered and sorted.
func (b *builder) flush(ctx context.Context) error {
	data := segment.Encode(b.Column, b.spans, b.entries)
	b.spans, b.entries = nil, b.entries[:0]
	clear(b.growing)
	return b.Folder.Join(rand.Text()+suffix).Put(ctx, data)
}
