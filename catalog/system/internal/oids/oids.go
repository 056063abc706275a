// Package oids gives the objects of mounted catalogs their oids, which are unique in the gateway and outlive a restart.
// A hash would need no store, but among 20,000 objects two share one with a chance of a third.
package oids

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/store"
)

// The built-in catalog's oids lie below First, and those of this package from there to End.
// All stay below 2^31, since drivers read them as signed.
const (
	First = 1 << 29
	End   = 1 << 30
)

const (
	bucket = "oids"
	// blockSize IDs of a source are numbered together, so that few of its new tables cost a write.
	blockSize = 256
)

// Key is an object of a catalog: the one with the source's own ID or, if that is 0, the one with these names.
type Key struct {
	Catalog                             string
	ID                                  uint32 `json:",omitempty"`
	Namespace, Table, Index, Constraint string `json:",omitempty"`
}

// run is the oids from start that belong to a key: one, or a block for a key with an ID.
type run struct {
	key   Key
	start uint32
}

func (r run) end() uint32 {
	if r.key.ID != 0 {
		return r.start + blockSize
	}
	return r.start + 1
}

// Numbering is safe for concurrent use.
type Numbering struct {
	store *store.Store

	mu     sync.Mutex
	starts map[Key]uint32
	// runs are in ascending order, and the first saved of them are in the store.
	runs  []run
	saved int
}

// Open reads the oids that have been given out.
func Open(s *store.Store) (*Numbering, error) {
	n := &Numbering{store: s, starts: map[Key]uint32{}}
	err := s.Each(bucket, func(name string, value []byte) error {
		var key Key
		start, err := strconv.ParseUint(name, 16, 32)
		if err = cmp.Or(err, json.Unmarshal(value, &key)); err != nil {
			return fmt.Errorf("the stored oid %s is damaged: %w", name, err)
		}
		n.starts[key], n.runs = uint32(start), append(n.runs, run{key, uint32(start)})
		return nil
	})
	n.saved = len(n.runs)
	return n, err
}

// OID returns a key's oid. Call Save before a client sees it.
func (n *Numbering) OID(key Key) (uint32, error) {
	offset := uint32(0)
	if key.ID != 0 {
		offset = (key.ID - 1) % blockSize
		key = Key{Catalog: key.Catalog, ID: key.ID - offset}
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if start, known := n.starts[key]; known {
		return start + offset, nil
	}
	next := run{key, First}
	if len(n.runs) > 0 {
		next.start = n.runs[len(n.runs)-1].end()
	}
	if next.end() > End {
		return 0, sqlerr.New(sqlerr.ProgramLimitExceeded, "the gateway has run out of oids for the objects of mounted catalogs")
	}
	n.starts[key], n.runs = next.start, append(n.runs, next)
	return next.start + offset, nil
}

// Key returns what an oid was given to.
func (n *Numbering) Key(oid uint32) (Key, bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	i, _ := slices.BinarySearchFunc(n.runs, oid, func(r run, oid uint32) int { return cmp.Compare(r.end()-1, oid) })
	if i == len(n.runs) || oid < n.runs[i].start {
		return Key{}, false
	}
	key := n.runs[i].key
	key.ID += oid - n.runs[i].start
	return key, true
}

// Save stores the new oids. If it fails they hold until the gateway stops, and the next Save tries again.
func (n *Numbering) Save() error {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.saved == len(n.runs) {
		return nil
	}
	err := n.store.Update(bucket, func(b store.Bucket) error {
		for _, r := range n.runs[n.saved:] {
			value, err := json.Marshal(r.key)
			if err = cmp.Or(err, b.Put(fmt.Sprintf("%08x", r.start), value)); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		n.saved = len(n.runs)
	}
	return err
}
