package tablemeta

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"math/big"
	"strings"
	"time"
	"unicode/utf8"

	ice "github.com/apache/iceberg-go"

	"github.com/pgweir/pgweir/connectors/internal/tablefile"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// describe says what a data file's statistics and partition prove of each column.
func (s *Schema) describe(e *Entry, spec *ice.PartitionSpec) []plan.Bounds {
	bounds := make([]plan.Bounds, len(s.Fields))
	lower, upper, nulls := e.File.LowerBoundValues(), e.File.UpperBoundValues(), e.File.NullValueCounts()
	for i := range s.Fields {
		f, b := &s.Fields[i], &bounds[i]
		if f.Type.Nested() {
			continue
		}
		if count, known := nulls[f.ID]; known {
			b.NoNulls, b.OnlyNulls = count == 0, count == e.File.Count()
		}
		// Java has ordered UUIDs as signed numbers.
		if f.Type.Ranged() && (f.Type.Kind != tablefile.UUID || bytes.Equal(lower[f.ID], upper[f.ID])) {
			b.Min, b.Max = s.bound(f, lower[f.ID]), s.bound(f, upper[f.ID])
		}
	}
	partition := e.File.Partition()
	for _, field := range spec.Fields() {
		value, known := partition[field.FieldID]
		if route := RouteTo(s.Fields, field.SourceID()); known && len(route) == 1 && !s.Fields[route[0]].Type.Nested() {
			s.narrow(&bounds[route[0]], &s.Fields[route[0]], field.Transform, value)
		}
	}
	return bounds
}

// bound decodes a lower or an upper bound, which may be from before the column was promoted.
func (s *Schema) bound(f *tablefile.Field, encoded []byte) any {
	t, _ := s.Source.FindTypeByID(f.ID)
	switch t.(type) {
	case ice.GeometryType, ice.GeographyType: // their bounds are corners
		return nil
	case ice.Int64Type:
		if len(encoded) == 4 {
			t = ice.PrimitiveTypes.Int32
		}
	case ice.TimestampType, ice.TimestampNsType:
		if len(encoded) == 4 {
			t = ice.PrimitiveTypes.Date
		}
	}
	if len(encoded) == 0 {
		return nil
	}
	literal, err := ice.LiteralFromBytes(t, encoded)
	if err != nil {
		return nil
	}
	return storedOf(&f.Type, literal.Any())
}

// narrow adds what a partition value proves of its source.
func (s *Schema) narrow(b *plan.Bounds, f *tablefile.Field, transform ice.Transform, value any) {
	t := &f.Type
	var low, high any
	switch transform := transform.(type) {
	case ice.IdentityTransform:
		if t.Ranged() || t.Kind == tablefile.Float32 || t.Kind == tablefile.Float64 {
			low = storedOf(t, value)
			high = low
		}
	case ice.BucketTransform:
		if number, ok := value.(int32); ok && t.Ranged() && !s.nanos[f.ID] {
			b.Sieve = bucket{f, transform, number}
		}
	case ice.TruncateTransform:
		if t.Ranged() {
			low, high = truncated(t, storedOf(t, value), transform.Width)
		}
	case ice.YearTransform, ice.MonthTransform, ice.DayTransform, ice.HourTransform:
		if n, ok := storedOf(&tablefile.Type{Kind: tablefile.Int64}, value).(int64); ok {
			low, high = period(t, transform, int(n))
		}
	default:
		return
	}
	b.NoNulls, b.OnlyNulls = value != nil, value == nil
	if low != nil && (b.Min == nil || t.Compare()(low, b.Min) > 0) {
		b.Min = low
	}
	if high != nil && (b.Max == nil || t.Compare()(high, b.Max) < 0) {
		b.Max = high
	}
}

// truncated returns the range of the values that truncate to low.
func truncated(t *tablefile.Type, low any, width int) (_, high any) {
	switch v := low.(type) {
	case int64:
		if w := int64(width); v > math.MaxInt64-w || v > math.MaxInt32-w && v <= math.MaxInt32 { // the least values wrap round to here
			return nil, nil
		}
		return v, v + int64(width) - 1
	case numeric.Value:
		return v, numeric.New(new(big.Int).Add(v.Coefficient(), big.NewInt(int64(width)-1)), t.Scale)
	case string:
		if utf8.RuneCountInString(v) < width {
			return v, v
		}
		return v, v + "\xff"
	}
	return low, nil
}

// period returns the range of the nth year, month, day or hour since 1970.
func period(t *tablefile.Type, transform ice.Transform, n int) (low, high any) {
	start := func(n int) time.Time {
		switch transform.(type) {
		case ice.YearTransform:
			return time.Date(1970+n, 1, 1, 0, 0, 0, 0, time.UTC)
		case ice.MonthTransform:
			return time.Date(1970, time.Month(1+n), 1, 0, 0, 0, 0, time.UTC)
		case ice.DayTransform:
			return time.Date(1970, 1, 1+n, 0, 0, 0, 0, time.UTC)
		}
		return time.Unix(int64(n)*3600, 0)
	}
	from, to := start(n), start(n+1)
	if n <= 0 { // early writers rounded times before 1970 upwards
		from = start(n - 1)
	}
	if from.Year() < -4000 || to.Year() > 200000 {
		return nil, nil
	} else if t.Kind == tablefile.Date {
		const day = 24 * 3600
		return counted(t, from.Unix()/day), counted(t, to.Unix()/day-1)
	}
	return counted(t, from.UnixMicro()), counted(t, to.UnixMicro()-1)
}

// bucket is the plan.Sieve of a file whose values have one hash.
type bucket struct {
	field     *tablefile.Field
	transform ice.BucketTransform
	number    int32
}

func (b bucket) Admits(value types.Datum) bool {
	stored, err := b.field.FromSQL(value)
	if err != nil {
		return true
	}
	number, err := Transform(b.transform, &b.field.Type, stored)
	return err != nil || number == b.number
}

// boundRunes is the length to which text is cut in the bounds that we write.
const boundRunes = 64

// addStatistics records the summaries of a new file's scalar columns.
func addStatistics(b *ice.DataFileBuilder, fields []tablefile.Field, rows int64, columns []tablefile.Summary, properties ice.Properties) {
	values, nulls, nans, lower, upper := map[int]int64{}, map[int]int64{}, map[int]int64{}, map[int][]byte{}, map[int][]byte{}
	for i, f := range fields {
		mode := strings.ToLower(cmp.Or(properties["write.metadata.metrics.column."+f.Name], properties["write.metadata.metrics.default"]))
		if f.Type.Nested() || mode == "none" {
			continue
		}
		low, high := columns[i].Min, columns[i].Max
		if values[f.ID], nulls[f.ID] = rows, columns[i].Nulls; low == nil || mode == "counts" {
			continue
		}
		switch v := low.(type) {
		case float64: // -0 is below 0 in Iceberg
			if nans[f.ID] = 0; v == 0 {
				low = math.Copysign(0, -1)
			}
			if high == 0.0 {
				high = 0.0
			}
		case string:
			if mode != "full" {
				low, high = fmt.Sprintf("%.*s", boundRunes, v), above(high.(string))
			}
		}
		// These literals always encode.
		if lower[f.ID], _ = literalOf(&f.Type, low).MarshalBinary(); high != nil {
			upper[f.ID], _ = literalOf(&f.Type, high).MarshalBinary()
		}
	}
	b.ValueCounts(values).NullValueCounts(nulls).NaNValueCounts(nans).LowerBoundValues(lower).UpperBoundValues(upper)
}

// above returns a short text that is not below a given one, or nil.
func above(text string) any {
	if utf8.RuneCountInString(text) <= boundRunes {
		return text
	}
	runes := []rune(fmt.Sprintf("%.*s", boundRunes, text))
	for i := len(runes) - 1; i >= 0; i-- {
		if runes[i]++; utf8.ValidRune(runes[i]) {
			return string(runes[:i+1])
		}
	}
	return nil
}
