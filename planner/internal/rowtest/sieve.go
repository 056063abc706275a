package rowtest

import (
	"cmp"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/pgweir/pgweir/planner/internal/eval"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/types"
)

const (
	// maxShared is the largest dictionary whose values a condition is computed for, one by one.
	maxShared = 8192
	// A test that passes more than idleShare of a block's rows costs more than it saves, and sits out restBlocks.
	idleShare, restBlocks = 0.9, 15
)

// Sieve applies tests to blocks of rows, for one thread. It starts with the test that last passed the fewest.
type Sieve struct {
	tests       []*running
	kept, picks []int32
}

type running struct {
	Test
	share   float64
	resting int

	condition eval.Func
	// passes has a 1 at 0 if NULL passes, and after that for each of dictionary's values that does.
	// It is made only for a dictionary that comes a second time.
	dictionary arrow.Array
	passes     []uint8
}

// NewSieve returns a sieve of some tests.
func NewSieve(tests []Test) *Sieve {
	s := &Sieve{}
	for _, test := range tests {
		s.tests = append(s.tests, &running{Test: test})
	}
	return s
}

// Narrow returns some of the ascending rows, valid until the next call: at least those that pass every test.
func (s *Sieve) Narrow(rows []int32, column func(int) (batch.Coded, error)) ([]int32, error) {
	slices.SortStableFunc(s.tests, func(a, b *running) int { return cmp.Compare(a.share, b.share) })
	if len(s.tests) > 0 && len(s.kept) < len(rows) {
		s.kept, s.picks = make([]int32, len(rows)), make([]int32, len(rows))
	}
	for _, test := range s.tests {
		if test.resting--; test.resting >= 0 || len(rows) == 0 {
			continue
		}
		values, err := column(test.column)
		if err != nil {
			return nil, err
		} else if test.numbers == nil && !test.learn(values) {
			continue
		}
		picks, _ := values.Picks(rows, s.picks)
		kept := test.keep(s.kept, rows, picks, values.Values)
		if test.share = float64(kept) / float64(len(rows)); test.share > idleShare && len(rows) >= batch.Rows/8 {
			test.resting = restBlocks
		}
		rows = s.kept[:kept]
	}
	return rows, nil
}

func (t *running) keep(out, rows, picks []int32, values arrow.Array) (kept int) {
	if t.numbers != nil {
		return t.numbers.keep(out, rows, picks, values)
	}
	for i, pick := range picks {
		out[kept] = rows[i]
		kept += int(t.passes[pick+1])
	}
	return kept
}

// learn reports whether the condition's answer is known for each of a column's values, after finding it if that pays.
func (t *running) learn(column batch.Coded) bool {
	if column.Values != t.dictionary || column.Codes == nil || column.Values.Len() > maxShared {
		t.dictionary, t.passes = column.Values, nil
		return false
	} else if t.passes != nil {
		return true
	}
	if t.condition == nil {
		t.condition = t.compile()
	}
	read, row := batch.Values(t.t, column.Values), make([]types.Datum, 1)
	t.passes = make([]uint8, column.Values.Len()+1)
	for i := range t.passes {
		var result types.Datum
		var err error
		if i > 0 {
			row[0], err = read(i - 1)
		}
		if err == nil {
			result, err = t.condition(row)
		}
		if result == true || err != nil { // the filter raises the error, if a row gets that far
			t.passes[i] = 1
		}
	}
	return true
}
