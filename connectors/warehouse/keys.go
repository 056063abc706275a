package warehouse

import (
	"cmp"
	"hash/maphash"
	"strings"
	"sync"

	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/types"
)

// digest stands for a key: 96 bits of two hashes with secret seeds. Among a billion keys, the chance that any two share one is below 1e-11.
type digest [3]uint32

// keyMap finds the rows of one segment, deleted ones too, by their key in one index.
type keyMap struct {
	mu    sync.Mutex
	first map[digest]uint32
	// others has the further rows of a key. All but one of a key's rows were deleted before the index was made.
	others map[digest][]uint32
}

func (m *keyMap) add(key digest, row int64) {
	if _, taken := m.first[key]; !taken {
		m.first[key] = uint32(row)
		return
	}
	if m.others == nil {
		m.others = map[digest][]uint32{}
	}
	m.others[key] = append(m.others[key], uint32(row))
}

// find returns a row of that key for which deleted is false.
func (m *keyMap) find(key digest, deleted func(row int64) bool) (int64, bool) {
	row, found := m.first[key]
	if !found || !deleted(int64(row)) {
		return int64(row), found
	}
	for _, row := range m.others[key] {
		if !deleted(int64(row)) {
			return int64(row), true
		}
	}
	return 0, false
}

// keyType returns the type in which values are compared, so that an integer finds a bigint.
func keyType(t types.Type) types.Type {
	return types.Of(cmp.Or(map[types.OID]types.OID{types.Int2: types.Int8, types.Int4: types.Int8, types.Varchar: types.Text}[t.OID], t.OID))
}

// uniqueKey computes the keys of a unique index, and finds rows by them.
type uniqueKey struct {
	*index
	op     *operation
	table  *object
	parts  []func(row []types.Datum) (types.Datum, error)
	where  func(row []types.Datum) (types.Datum, error)
	types  []types.Type
	codecs []types.Codec
	values []types.Datum
	buffer []byte
	// leading is the number of the first key's column, or 0 for an expression.
	leading int
}

func (op *operation) uniqueKey(table *object, x *index) (_ *uniqueKey, err error) {
	k := &uniqueKey{index: x, op: op, table: table, values: make([]types.Datum, len(x.Keys))}
	for i, key := range x.Keys {
		var t types.Type
		ordinal := table.ordinal(key.Column)
		part := func(row []types.Datum) (types.Datum, error) { return row[ordinal], nil }
		if key.Expression != nil {
			if part, t, err = op.work.Compile(key.Expression.SQL, table.schema(), types.Type{}); err != nil {
				return nil, err
			}
		} else if t = table.Columns[ordinal].Type; i == 0 {
			k.leading = table.Columns[ordinal].Number
		}
		k.parts, k.types, k.codecs = append(k.parts, part), append(k.types, t), append(k.codecs, keyType(t).Codec())
	}
	if x.Where != nil {
		k.where, _, err = op.work.Compile(x.Where.SQL, table.schema(), types.Of(types.Bool))
	}
	return k, err
}

// of returns a row's key, valid until the next call, or nil if the index does not constrain the row.
func (k *uniqueKey) of(row []types.Datum) (_ []types.Datum, err error) {
	if k.where != nil {
		if covered, err := k.where(row); covered != true || err != nil {
			return nil, err
		}
	}
	for i, part := range k.parts {
		if k.values[i], err = part(row); err != nil || k.values[i] == nil && !k.NullsNotDistinct {
			return nil, err
		}
	}
	return k.values, nil
}

func (k *uniqueKey) digest(values []types.Datum) digest {
	k.buffer = k.buffer[:0]
	for i, value := range values {
		if value == nil {
			k.buffer = append(k.buffer, 0)
		} else {
			k.buffer = k.codecs[i].AppendKey(append(k.buffer, 1), value)
		}
	}
	seeds := &k.op.tx.house.seeds
	a, b := maphash.Bytes(seeds[0], k.buffer), maphash.Bytes(seeds[1], k.buffer)
	return digest{uint32(a), uint32(a >> 32), uint32(b)}
}

// mayHold reports whether a segment's bounds leave room for a key. With rising keys, no old segment's do.
func (k *uniqueKey) mayHold(s *segment, values []types.Datum) bool {
	if k.leading == 0 || values[0] == nil {
		return true
	}
	b := s.boundsOf(k.leading)
	return !b.OnlyNulls && (b.Max == nil || k.codecs[0].Compare(values[0], b.Max) <= 0 && k.codecs[0].Compare(values[0], b.Min) >= 0)
}

// mapOf reads a segment's keys, the first time that any statement asks.
func (k *uniqueKey) mapOf(s *segment) (*keyMap, error) {
	cached, found := s.keys.Load(k.OID)
	if !found {
		cached, _ = s.keys.LoadOrStore(k.OID, &keyMap{})
	}
	m := cached.(*keyMap)
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.first != nil {
		return m, nil
	}
	reading := *k // the caller's key lies in k's buffers
	reading.values, reading.buffer = make([]types.Datum, len(k.values)), nil
	built := keyMap{first: make(map[digest]uint32, s.Rows)}
	err := s.each(k.op.ctx, k.op.tx.house.folder, k.table, k.table.sortedOrdinals(k.reads()), func(number int64, row []types.Datum) error {
		values, err := reading.of(row)
		if values != nil {
			built.add(reading.digest(values), number)
		}
		if s.isDeleted(number) {
			return nil // it may be older than the index, and so fail its expression
		}
		return err
	})
	if err == nil {
		m.first, m.others = built.first, built.others
	}
	return m, err
}

// find returns the segment and the row that have a key. deleted, unless nil, rules out more rows.
func (k *uniqueKey) find(segments []*segment, values []types.Datum, deleted func(segment int, row int64) bool) (_ int, row int64, found bool, _ error) {
	var key digest
	hashed := false
	for i, s := range segments {
		if !k.mayHold(s, values) {
			continue
		}
		m, err := k.mapOf(s)
		if err != nil {
			return 0, 0, false, err
		}
		if !hashed {
			key, hashed = k.digest(values), true
		}
		if row, found = m.find(key, func(row int64) bool { return s.isDeleted(row) || deleted != nil && deleted(i, row) }); found {
			return i, row, true, nil
		}
	}
	return 0, 0, false, nil
}

// describe spells a key as errors do: Key (a, b)=(1, 2).
func (k *uniqueKey) describe(names []string, values []types.Datum) string {
	texts := make([]string, len(values))
	for i, value := range values {
		if texts[i] = "null"; value != nil {
			texts[i] = string(k.codecs[i].AppendText(nil, value, k.op.work.Format()))
		}
	}
	return "Key (" + strings.Join(names, ", ") + ")=(" + strings.Join(texts, ", ") + ")"
}

func keyNames(keys []ddl.IndexKey) []string {
	names := make([]string, len(keys))
	for i, key := range keys {
		if names[i] = parser.QuoteName(key.Column); key.Expression != nil {
			names[i] = key.Expression.SQL
		}
	}
	return names
}
