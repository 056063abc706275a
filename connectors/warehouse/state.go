package warehouse

import (
	"fmt"
	"iter"
	"slices"
	"strconv"

	iradix "github.com/hashicorp/go-immutable-radix/v2"
)

// record is an *object or a *segment: the unit in which transactions change the warehouse.
type record interface {
	key() string
	// aliases are the further keys under which a state finds the record. They are not stored.
	aliases() []string
}

// The first letters of keys. Numbers follow in fixed-width hex, so that keys sort as they do.
const (
	objectPrefix  = "o/"
	segmentPrefix = "s/"
	counterPrefix = "c/"
	namePrefix    = "n/"
	userPrefix    = "u/"
	// Two tables may have constraints of one name, so the table's oid follows.
	constraintPrefix = "k/"
)

func hex(oid uint32) string { return strconv.FormatUint(1<<32|uint64(oid), 16)[1:] }

func objectKey(oid uint32) string               { return objectPrefix + hex(oid) }
func counterKey(oid uint32) string              { return counterPrefix + hex(oid) }
func nameKey(schema uint32, name string) string { return namePrefix + hex(schema) + name }

func constraintKey(schema uint32, name string) string {
	return constraintPrefix + hex(schema) + name + "\x00"
}

func (o *object) key() string { return objectKey(o.OID) }

func (o *object) aliases() []string {
	keys := []string{nameKey(o.Schema, o.Name)}
	for _, x := range o.Indexes {
		keys = append(keys, nameKey(o.Schema, x.Name))
	}
	for _, c := range o.constraints() {
		keys = append(keys, constraintKey(o.Schema, c.Name)+hex(o.OID))
	}
	for _, used := range o.uses() {
		keys = append(keys, userPrefix+hex(used)+hex(o.OID))
	}
	return keys
}

func (s *segment) key() string {
	return fmt.Sprintf("%s%s/%016x", segmentPrefix, hex(s.Table), s.Order)
}
func (s *segment) aliases() []string { return nil }

// state is one immutable version of the whole warehouse.
type state struct{ tree *iradix.Tree[record] }

func (s state) get(key string) record {
	r, _ := s.tree.Get([]byte(key))
	return r
}

// with returns the state in which a key has this record, or none.
func (s state) with(key string, r record) state {
	t := s.tree.Txn()
	if old := s.get(key); old != nil {
		for _, alias := range old.aliases() {
			// In a swap of names, another object may have taken the name already.
			if holder := s.get(alias); holder == old {
				t.Delete([]byte(alias))
			}
		}
		t.Delete([]byte(key))
	}
	if r != nil {
		for _, k := range append(r.aliases(), key) {
			t.Insert([]byte(k), r)
		}
	}
	return state{t.Commit()}
}

func under[T any](tree *iradix.Tree[record], prefix string) iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		tree.Root().WalkPrefix([]byte(prefix), func(key []byte, r record) bool {
			typed, _ := r.(T)
			return !yield(string(key), typed)
		})
	}
}

func list[T any](s state, prefix string) (all []T) {
	for _, r := range under[T](s.tree, prefix) {
		all = append(all, r)
	}
	return all
}

// object returns nil if there is no such object.
func (s state) object(oid uint32) *object {
	o, _ := s.get(objectKey(oid)).(*object)
	return o
}

// named returns the object of that name, the table that has an index of that name, or nil. Schemas are in schema 0.
func (s state) named(schema uint32, name string) *object {
	o, _ := s.get(nameKey(schema, name)).(*object)
	return o
}

// hasConstraint reports whether a table of the schema has a constraint of that name, which a generated name avoids.
func (s state) hasConstraint(schema uint32, name string) bool {
	return list[*object](s, constraintKey(schema, name)) != nil
}

// members returns a schema's objects, oldest first.
func (s state) members(schema uint32) []*object {
	all := list[*object](s, namePrefix+hex(schema))
	slices.SortFunc(all, func(a, b *object) int { return int(a.OID) - int(b.OID) })
	return slices.Compact(all)
}

// users returns the objects that need one, oldest first. A table that refers to itself is among its own.
func (s state) users(oid uint32) []*object { return list[*object](s, userPrefix+hex(oid)) }

// segments returns a table's rows, in their order.
func (s state) segments(table uint32) []*segment { return list[*segment](s, segmentPrefix+hex(table)) }

// draft is a state with a transaction's changes, which it can make again on a later one. A copy of it is a savepoint.
type draft struct {
	state
	base state
	// changes has a nil record for each that was removed.
	changes *iradix.Tree[record]
}

func newDraft(base state) draft { return draft{state: base, base: base, changes: iradix.New[record]()} }

func (d *draft) put(r record) {
	d.state = d.with(r.key(), r)
	d.changes, _, _ = d.changes.Insert([]byte(r.key()), r)
}

func (d *draft) remove(r record) {
	if d.state = d.with(r.key(), nil); d.owns(r) {
		d.changes, _, _ = d.changes.Delete([]byte(r.key()))
	} else {
		d.changes, _, _ = d.changes.Insert([]byte(r.key()), nil)
	}
}

// owns reports whether no other transaction knows the record.
func (d *draft) owns(r record) bool { return d.base.get(r.key()) == nil }

// on returns the same changes on a later state. Locks have kept others from the records that they touch.
func (d *draft) on(base state) draft {
	if base == d.base {
		return *d
	}
	moved := draft{state: base, base: base, changes: d.changes}
	for key, r := range under[record](d.changes, "") {
		moved.state = moved.with(key, r)
	}
	return moved
}
