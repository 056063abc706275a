package rowtest

import (
	"math"
	"math/bits"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/types"
)

// Numbers is a set of the integers as which package batch holds a type. It may have more members than it was given.
type Numbers struct {
	low, high int64
	// members, unless nil, has a bit for each distance from low, multiplied and shifted so.
	members []uint64
	factor  uint64
	shift   uint
}

// IsNumber reports whether a type is held as integers of at most 64 bits, which order as its values do.
func IsNumber(t types.Type) bool {
	return slices.Contains([]arrow.Type{arrow.INT16, arrow.INT32, arrow.INT64, arrow.DATE32, arrow.DECIMAL64}, batch.ArrowType(t).ID())
}

// number returns the integer that holds a value in a column of type t, if one does exactly.
func number(value types.Datum, t types.Type) (int64, bool) {
	if n, ok := value.(int64); ok || value == nil {
		return n, ok
	}
	one := batch.NewBuilder([]types.Type{t})
	if one.Append([]types.Datum{value}) != nil {
		return 0, false
	}
	column := one.Finish().Column(0)
	if held, err := batch.Values(t, column)(0); err != nil || t.Codec().Compare(held, value) != 0 {
		return 0, false
	} else if column.DataType().ID() == arrow.DATE32 {
		return int64(batch.Fixed[int32](column)[0]), true
	}
	return batch.Fixed[int64](column)[0], true
}

// SetOf returns a set that has these members. It is exact unless they lie far apart.
func SetOf(members []int64) *Numbers {
	const (
		bitsPerMember = 16
		freeBits      = 1 << 23
		golden        = 0x9e3779b97f4a7c15
	)
	if len(members) == 0 {
		return &Numbers{low: math.MaxInt64, high: math.MinInt64}
	}
	s := &Numbers{low: slices.Min(members), high: slices.Max(members), factor: 1}
	size := uint64(s.high - s.low)
	if size > max(freeBits, 4*bitsPerMember*uint64(len(members))) {
		width := bits.Len(uint(bitsPerMember * len(members)))
		s.factor, s.shift, size = golden, uint(64-width), 1<<width
	}
	s.members = make([]uint64, size/64+1)
	for _, n := range members {
		bit := uint64(n-s.low) * s.factor >> s.shift
		s.members[bit/64] |= 1 << (bit % 64)
	}
	return s
}

// Reaches is false only if no member lies between two values of type t. Nil means no limit.
func (s *Numbers) Reaches(least, greatest types.Datum, t types.Type) bool {
	low, high := s.low, s.high
	if n, ok := number(least, t); ok {
		low = max(low, n)
	}
	if n, ok := number(greatest, t); ok {
		high = min(high, n)
	}
	if low > high || s.members == nil || s.factor != 1 {
		return low <= high
	}
	return slices.ContainsFunc(s.members[uint64(low-s.low)/64:uint64(high-s.low)/64+1], func(word uint64) bool { return word != 0 })
}

// keep writes to out the rows whose picked value is a member, and returns their number. out may be rows.
func (s *Numbers) keep(out, rows, picks []int32, values arrow.Array) int {
	switch {
	case s.low > s.high:
		return 0
	case values.DataType().ID() == arrow.INT16:
		return keep(s, out, rows, picks, batch.Fixed[int16](values))
	case values.DataType().ID() == arrow.INT32 || values.DataType().ID() == arrow.DATE32:
		return keep(s, out, rows, picks, batch.Fixed[int32](values))
	}
	return keep(s, out, rows, picks, batch.Fixed[int64](values))
}

// keep has loops without a branch that depends on a value, which the processor could not foresee. A pick of NULL is out of range.
func keep[T int16 | int32 | int64](s *Numbers, out, rows, picks []int32, values []T) (kept int) {
	low, span, members := s.low, uint64(s.high-s.low), s.members
	rows, out = rows[:len(picks)], out[:len(picks)]
	switch {
	case members == nil:
		for i, pick := range picks {
			if at := int(pick); uint(at) < uint(len(values)) {
				out[kept] = rows[i]
				kept += oneIf(uint64(int64(values[at])-low) <= span)
			}
		}
	case s.factor == 1:
		for i, pick := range picks {
			if at := int(pick); uint(at) < uint(len(values)) {
				distance := uint64(int64(values[at]) - low)
				within := oneIf(distance <= span)
				out[kept] = rows[i]
				kept += within & oneIf(has(members, distance&uint64(-within)))
			}
		}
	default:
		for i, pick := range picks {
			if at := int(pick); uint(at) < uint(len(values)) {
				out[kept] = rows[i]
				kept += oneIf(has(members, uint64(int64(values[at])-low)*s.factor>>(s.shift&63)))
			}
		}
	}
	return kept
}

func has(members []uint64, bit uint64) bool { return members[bit/64]&(1<<(bit%64)) != 0 }

func oneIf(truth bool) int {
	if truth {
		return 1
	}
	return 0
}
