package warehouse

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	iradix "github.com/hashicorp/go-immutable-radix/v2"

	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/store"
)

// docs/storage.md describes what this file writes. Any change to that needs a new format version in package store.
const (
	bucket     = "warehouse"
	lastOIDKey = "last-oid"
)

// storedSegment is a segment as JSON.
type storedSegment struct {
	*segment
	Bounds []storedBounds
	// Deleted is a roaring bitmap in its portable 64-bit form.
	Deleted []byte `json:",omitempty"`
}

// storedBounds has Min and Max in the binary form of Type, if it has a Type.
type storedBounds struct {
	Type      types.OID `json:",omitempty"`
	Min       []byte    `json:",omitempty"`
	Max       []byte    `json:",omitempty"`
	NoNulls   bool      `json:",omitempty"`
	OnlyNulls bool      `json:",omitempty"`
}

func encodeSegment(s *segment, table *object) (_ []byte, err error) {
	stored := storedSegment{segment: s}
	for i, b := range s.bounds {
		entry := storedBounds{NoNulls: b.NoNulls, OnlyNulls: b.OnlyNulls}
		if ordinal := table.numbered(s.Columns[i]); ordinal >= 0 && b.Min != nil {
			t := table.Columns[ordinal].Type
			entry.Type, entry.Min, entry.Max = t.OID, t.Codec().AppendBinary(nil, b.Min), t.Codec().AppendBinary(nil, b.Max)
		}
		stored.Bounds = append(stored.Bounds, entry)
	}
	if s.deleted != nil {
		if stored.Deleted, err = s.deleted.MarshalBinary(); err != nil {
			return nil, err
		}
	}
	return json.Marshal(stored)
}

func decodeSegment(data []byte) (*segment, error) {
	s := &segment{keys: &sync.Map{}}
	// encoding/json cannot fill a struct through an embedded pointer of an unexported type.
	var stored struct {
		Bounds  []storedBounds
		Deleted []byte
	}
	err := errors.Join(json.Unmarshal(data, s), json.Unmarshal(data, &stored))
	for _, entry := range stored.Bounds {
		b := plan.Bounds{NoNulls: entry.NoNulls, OnlyNulls: entry.OnlyNulls}
		if entry.Type != 0 {
			var low, high error
			b.Min, low = types.Of(entry.Type).Codec().Decode(entry.Min)
			b.Max, high = types.Of(entry.Type).Codec().Decode(entry.Max)
			err = errors.Join(err, low, high)
		}
		s.bounds = append(s.bounds, b)
	}
	if stored.Deleted != nil {
		s.deleted = roaring64.New()
		err = errors.Join(err, s.deleted.UnmarshalBinary(stored.Deleted))
	}
	return s, err
}

// entries are values to store by key. A nil one removes the key.
type entries map[string][]byte

// changedEntries returns what a draft changes on disk.
func changedEntries(d draft) (_ entries, err error) {
	e := entries{}
	for key, r := range under[record](d.changes, "") {
		switch r := r.(type) {
		case *object:
			if !r.temporary {
				e[key], err = json.Marshal(r)
			}
		case *segment:
			if !r.temporary {
				e[key], err = encodeSegment(r, d.object(r.Table))
			}
		default:
			e.remove(d.base.get(key))
		}
		if err != nil {
			return nil, err
		}
	}
	return e, nil
}

func (e entries) remove(r record) {
	switch r := r.(type) {
	case *object:
		if !r.temporary {
			e[r.key()], e[counterKey(r.OID)] = nil, nil
		}
	case *segment:
		if !r.temporary {
			e[r.key()] = nil
		}
	}
}

// updater is the store, or a transaction in it.
type updater interface {
	Update(bucket string, change func(store.Bucket) error) error
}

// save stores entries in one commit.
func (w *warehouse) save(e entries, to updater) error {
	if len(e) == 0 {
		return nil
	}
	return to.Update(bucket, func(b store.Bucket) error {
		err := b.Put(lastOIDKey, strconv.AppendUint(nil, uint64(w.lastOID.Load()), 10))
		for key, value := range e {
			if value == nil {
				err = errors.Join(err, b.Delete(key))
			} else {
				err = errors.Join(err, b.Put(key, value))
			}
		}
		return err
	})
}

// load reads the committed state, and returns the files that it needs. A new warehouse gets the schema public.
func (w *warehouse) load() (files map[string]bool, err error) {
	s, counters := state{iradix.New[record]()}, map[string]*counter{}
	files = map[string]bool{}
	read := func(key string, value []byte) error {
		switch {
		case key == lastOIDKey:
			last, err := strconv.ParseUint(string(value), 10, 32)
			w.lastOID.Store(uint32(last))
			return err
		case strings.HasPrefix(key, counterPrefix): // these sort before their sequences
			counters[key] = &counter{}
			return json.Unmarshal(value, &counters[key].position)
		case strings.HasPrefix(key, objectPrefix):
			o := &object{}
			err := json.Unmarshal(value, o)
			if o.Sequence != nil {
				o.Sequence.counter = counters[counterKey(o.OID)]
			}
			s = s.with(key, o)
			return err
		}
		seg, err := decodeSegment(value)
		s, files[seg.File] = s.with(key, seg), true
		w.lastOrder.Store(max(w.lastOrder.Load(), seg.Order))
		return err
	}
	err = w.store.Each(bucket, func(key string, value []byte) error {
		if err := read(key, value); err != nil {
			return fmt.Errorf("the warehouse's entry %s is damaged: %w", key, err)
		}
		return nil
	})
	if err == nil && w.lastOID.Load() == 0 {
		w.lastOID.Store(firstOID - 1)
		d := newDraft(s)
		d.put(&object{OID: publicOID, Kind: ddl.Schema, Name: publicSchema, Comment: "standard public schema"})
		var e entries
		if e, err = changedEntries(d); err == nil {
			s, err = d.state, w.save(e, w.store)
		}
	}
	w.committed.Store(&s)
	return files, err
}
