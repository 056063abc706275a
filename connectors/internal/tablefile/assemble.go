package tablefile

import (
	"errors"
	"fmt"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"

	"github.com/pgweir/pgweir/connectors/internal/chunk"
	"github.com/pgweir/pgweir/sql/batch"
)

// leaf walks the levels and values of one column.
type leaf struct {
	column                   file.ColumnChunkReader
	definitions, repetitions []int16
	// fill reads more levels, and value returns a physical value of those that came with them.
	fill  func() (int64, error)
	value func(i int) any
	// at is the next of the count levels that are buffered, and taken the next value.
	at, count, taken int
}

func newLeaf(column file.ColumnChunkReader) *leaf {
	l := &leaf{column: column, definitions: make([]int16, batch.Rows), repetitions: make([]int16, batch.Rows)}
	switch column.Type() {
	case parquet.Types.Boolean:
		buffer(l, func(v bool) any { return v })
	case parquet.Types.Int32:
		buffer(l, func(v int32) any { return int64(v) })
	case parquet.Types.Int64:
		buffer(l, func(v int64) any { return v })
	case parquet.Types.Int96:
		buffer(l, func(v parquet.Int96) any { return v[:] })
	case parquet.Types.Float:
		buffer(l, func(v float32) any { return float64(v) })
	case parquet.Types.Double:
		buffer(l, func(v float64) any { return v })
	case parquet.Types.ByteArray:
		buffer(l, func(v parquet.ByteArray) any { return []byte(v) })
	default:
		buffer(l, func(v parquet.FixedLenByteArray) any { return []byte(v) })
	}
	return l
}

func buffer[T any](l *leaf, physical func(T) any) {
	values := make([]T, batch.Rows)
	l.value = func(i int) any { return physical(values[i]) }
	l.fill = func() (int64, error) {
		levels, _, err := l.column.(chunk.Reader[T]).ReadBatch(batch.Rows, values, l.definitions, l.repetitions)
		return levels, errors.Join(err, l.column.Err())
	}
}

// more reports whether the column has another level.
func (l *leaf) more() (bool, error) {
	if l.at < l.count {
		return true, nil
	}
	count, err := l.fill()
	l.at, l.count, l.taken = 0, int(count), 0
	return count > 0, err
}

// definition returns the next definition level, without passing it.
func (l *leaf) definition() (int16, error) {
	if more, err := l.more(); !more || err != nil {
		return 0, errors.Join(chunk.ErrShort, err)
	}
	return l.definitions[l.at], nil
}

// assembler builds the stored values of one field from its leaves.
type assembler struct {
	field *Field
	// node is nil for a field that the file lacks.
	node     *node
	children []*assembler
	// leaves are all that are read below the field. The first one's levels tell its structure.
	leaves []*leaf
	// decode is nil for a leaf that is read only for its levels.
	decode decoder
	// witness stands in for the fields of a struct if the file has none of them.
	witness *assembler
}

// assembler opens the columns of a field in a row group.
func (g *group) assembler(f *Field, n *node) (a *assembler, err error) {
	a = &assembler{field: f, node: n}
	switch {
	case n == nil:
		return a, nil
	case n.kind == 0 && (f == nil || !f.Type.Nested()):
		column, err := g.open(n)
		if err == nil && f != nil {
			a.decode, err = g.file.source(n.column).decoder(&f.Type)
		}
		if err != nil {
			return nil, err
		}
		a.leaves = []*leaf{newLeaf(column)}
		return a, nil
	case f == nil:
		if len(n.children) == 0 {
			return nil, errors.New("it has a group without fields")
		}
		return a, a.adopt(g.assembler(nil, n.children[0]))
	case n.kind != f.Type.Kind:
		return nil, fmt.Errorf("it does not read as %s", f.Type)
	}
	for i := range f.Type.Fields {
		inner := &f.Type.Fields[i]
		var holder *node
		if n.kind == Struct {
			holder = n.find(inner)
		} else {
			holder = n.children[i]
		}
		if err := a.adopt(g.assembler(inner, holder)); err != nil {
			return nil, err
		}
	}
	if len(a.leaves) == 0 {
		if a.witness, err = g.assembler(nil, n); err == nil {
			a.leaves = a.witness.leaves
		}
	}
	return a, err
}

func (a *assembler) adopt(child *assembler, err error) error {
	if err == nil {
		a.children, a.leaves = append(a.children, child), append(a.leaves, child.leaves...)
	}
	return err
}

// next returns the field's next value.
func (a *assembler) next() (any, error) {
	if a.node == nil {
		return a.field.Missing, nil
	}
	first := a.leaves[0]
	level, err := first.definition()
	switch {
	case err != nil:
		return nil, err
	case level < a.node.defined:
		return nil, a.pass()
	case a.node.kind == 0:
		if first.at, first.taken = first.at+1, first.taken+1; a.decode == nil {
			return nil, nil
		}
		return a.decode(first.value(first.taken - 1))
	case a.node.kind == Struct:
		return a.parts()
	case level == a.node.defined:
		return []any{}, a.pass()
	}
	var entries []any
	for more := true; more && err == nil; {
		var entry any
		if a.node.kind == Map {
			entry, err = a.parts()
		} else {
			entry, err = a.children[0].next()
		}
		if entries = append(entries, entry); err == nil {
			more, err = first.more()
			more = more && first.repetitions[first.at] == a.node.repeats
		}
	}
	return entries, err
}

func (a *assembler) parts() (_ any, err error) {
	if a.witness != nil {
		_, err = a.witness.next()
	}
	values := make([]any, len(a.children))
	for i := 0; i < len(values) && err == nil; i++ {
		values[i], err = a.children[i].next()
	}
	return values, err
}

// pass skips a NULL or an empty list, which has one level in each leaf.
func (a *assembler) pass() error {
	for _, l := range a.leaves {
		if _, err := l.definition(); err != nil {
			return err
		}
		l.at++
	}
	return nil
}
