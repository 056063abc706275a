package datafile

import (
	"strings"

	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// maxBoundBytes is the longest text that serves as a bound. Bounds stay in memory.
const maxBoundBytes = 128

// Statistics gathers the bounds of a file's columns from its rows.
type Statistics struct{ columns []columnStatistics }

type columnStatistics struct {
	plan.Bounds
	// codec is nil for a column whose range is not kept.
	codec types.Codec
}

// NewStatistics starts with no rows.
func NewStatistics(columns []Column) *Statistics {
	s := &Statistics{columns: make([]columnStatistics, len(columns))}
	for i, c := range columns {
		s.columns[i].Bounds = plan.Bounds{NoNulls: true, OnlyNulls: true}
		switch c.Type.OID {
		case types.Int2, types.Int4, types.Int8, types.Numeric, types.Date, types.Timestamp, types.Timestamptz, types.Text, types.Varchar, types.UUID:
			s.columns[i].codec = c.Type.Codec()
		default:
		}
	}
	return s
}

// Add accounts for a row.
func (s *Statistics) Add(row []types.Datum) {
	for i, value := range row {
		c := &s.columns[i]
		if value == nil {
			c.NoNulls = false
			continue
		}
		if text, ok := value.(string); ok && len(text) > maxBoundBytes {
			c.codec, c.Min, c.Max = nil, nil, nil
		}
		switch c.OnlyNulls = false; {
		case c.codec == nil:
		case c.Max == nil:
			c.Min, c.Max = value, value
		case c.codec.Compare(value, c.Max) > 0:
			c.Max = value
		case c.codec.Compare(value, c.Min) < 0:
			c.Min = value
		}
	}
}

// Bounds returns those of a column.
func (s *Statistics) Bounds(column int) plan.Bounds {
	b := s.columns[column].Bounds
	if low, ok := b.Min.(string); ok { // it may be a part of a whole batch's text
		b.Min, b.Max = strings.Clone(low), strings.Clone(b.Max.(string))
	}
	return b
}
