package tablefile

import (
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/metadata"

	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// Summaries returns what the footer tells of each field. Nulls is -1 unless it is none of the rows, or all.
func (f *File) Summaries(fields []Field) []Summary {
	summaries := make([]Summary, len(fields))
	for i := range fields {
		s, all, ranged := Summary{compare: fields[i].Type.Compare()}, plan.Bounds{NoNulls: true, OnlyNulls: true}, true
		err := f.guard(func() error {
			for group := range f.reader.NumRowGroups() {
				b := f.bounds(f.reader.MetaData().RowGroup(group), &fields[i])
				all.NoNulls, all.OnlyNulls = all.NoNulls && b.NoNulls, all.OnlyNulls && b.OnlyNulls
				if ranged = ranged && (b.OnlyNulls || b.Min != nil && b.Max != nil); ranged && !b.OnlyNulls {
					s.add(b.Min)
					s.add(b.Max)
				}
			}
			return nil
		})
		if !ranged || err != nil {
			s = Summary{}
		}
		if s.Nulls = -1; all.NoNulls && err == nil {
			s.Nulls = 0
		} else if all.OnlyNulls && err == nil {
			s.Nulls = f.Rows()
		}
		summaries[i] = s
	}
	return summaries
}

// bounds returns what a row group's statistics prove of a field.
func (f *File) bounds(rows *metadata.RowGroupMetaData, field *Field) (b plan.Bounds) {
	n := f.root.find(field)
	if n == nil || n.kind != 0 || field.Type.Nested() {
		return b
	}
	column, err := rows.ColumnChunk(n.column)
	if err != nil {
		return b
	}
	// The library withholds the statistics of writers that are known to get them wrong.
	statistics, err := column.Statistics()
	if statistics == nil || err != nil {
		return b
	}
	if statistics.HasNullCount() {
		b.NoNulls, b.OnlyNulls = statistics.NullCount() == 0, statistics.NullCount() == rows.NumRows()
	}
	s := f.source(n.column)
	decode, err := s.decoder(&field.Type)
	// Writers have disagreed on the order of decimals in bytes.
	if err != nil || !statistics.HasMinMax() || !field.Type.Ranged() || s.Kind == Decimal && s.physical != parquet.Types.Int32 && s.physical != parquet.Types.Int64 {
		return b
	}
	bound := func(encoded []byte) types.Datum {
		if physical := s.plain(encoded); physical != nil {
			if value, err := decode(physical); err == nil {
				return value
			}
		}
		return nil
	}
	// A writer that finds one bound too long to keep leaves it empty, which reads as no bound.
	b.Min, b.Max = bound(statistics.EncodeMin()), bound(statistics.EncodeMax())
	return b
}

// Ranged reports whether the least and the greatest stored value bound a column in SQL's order.
// They do not for floats, since statistics leave out NaN, which is greatest.
func (t *Type) Ranged() bool {
	switch t.Kind {
	case Float32, Float64, Struct, List, Map:
		return false
	case String:
		return t.As.OID == 0 || t.As.OID == types.Varchar
	}
	return true
}
