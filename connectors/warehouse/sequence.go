package warehouse

import (
	"cmp"
	"context"
	"math"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

type sequence struct {
	Type                              types.OID
	Start, Increment, Min, Max, Cache int64
	Cycle                             bool `json:",omitempty"`
	// Table and Column are the owner's oid and number, or 0.
	Table  uint32 `json:",omitempty"`
	Column int    `json:",omitempty"`

	counter *counter
}

func sequenceColumns() []column {
	return []column{
		{Number: 1, Name: "last_value", Type: types.Of(types.Int8), NotNull: true},
		{Number: 2, Name: "log_cnt", Type: types.Of(types.Int8), NotNull: true},
		{Number: 3, Name: "is_called", Type: types.Of(types.Bool), NotNull: true},
	}
}

// ownedSequence returns the first sequence that a column owns, or nil.
func (s state) ownedSequence(table *object, number int) *object {
	for _, user := range s.users(table.OID) {
		if user.Sequence != nil && user.Sequence.Column == number {
			return user
		}
	}
	return nil
}

// after returns the next position, and false if the sequence has run out.
func (s *sequence) after(p position) (position, bool) {
	switch {
	case !p.Called:
		return position{p.Last, true}, true
	case s.Increment > 0 && uint64(s.Max-p.Last) < uint64(s.Increment):
		return position{s.Min, true}, s.Cycle
	case s.Increment < 0 && uint64(p.Last-s.Min) < uint64(-s.Increment):
		return position{s.Max, true}, s.Cycle
	}
	return position{p.Last + s.Increment, true}, true
}

func (s *sequence) options() ddl.SequenceOptions {
	c := *s
	return ddl.SequenceOptions{Start: &c.Start, Increment: &c.Increment, Min: &c.Min, Max: &c.Max, Cache: &c.Cache, Cycle: &c.Cycle}
}

func integerRange(t types.OID) (low, high int64, ok bool) {
	high, ok = map[types.OID]int64{types.Int2: math.MaxInt16, types.Int4: math.MaxInt32, types.Int8: math.MaxInt64}[t]
	return -high - 1, high, ok
}

func given[T any](option *T, otherwise T) T {
	if option != nil {
		return *option
	}
	return otherwise
}

// with returns the sequence after a statement's options. On the zero value it makes a new one.
func (s sequence) with(o ddl.SequenceOptions) (*sequence, error) {
	fresh := s.counter == nil
	oldLow, oldHigh, _ := integerRange(s.Type)
	s.Type = cmp.Or(o.Type, s.Type, types.Int8)
	low, high, integer := integerRange(s.Type)
	s.Increment, s.Cache, s.Cycle = given(o.Increment, cmp.Or(s.Increment, 1)), given(o.Cache, cmp.Or(s.Cache, 1)), given(o.Cycle, s.Cycle)
	// A limit that was that of the old type follows the new one.
	if follows := !fresh && o.Type != 0 && s.Max == oldHigh; fresh || o.NoMax || follows {
		if s.Max = high; s.Increment < 0 && !follows {
			s.Max = -1
		}
	}
	if follows := !fresh && o.Type != 0 && s.Min == oldLow; fresh || o.NoMin || follows {
		if s.Min = low; s.Increment > 0 && !follows {
			s.Min = 1
		}
	}
	if s.Min, s.Max = given(o.Min, s.Min), given(o.Max, s.Max); fresh {
		if s.Start = s.Min; s.Increment < 0 {
			s.Start = s.Max
		}
	}
	if s.Start = given(o.Start, s.Start); fresh || o.Restart {
		s.counter = &counter{position: position{Last: given(o.RestartAt, s.Start)}}
	}
	last := s.counter.now().Last
	for _, rule := range []struct {
		broken  bool
		message string
		values  []any
	}{
		{!integer, "sequence type must be smallint, integer, or bigint", nil},
		{s.Increment == 0, "INCREMENT must not be zero", nil},
		{s.Max < low || s.Max > high, "MAXVALUE (%d) is out of range for sequence data type %s", []any{s.Max, s.Type}},
		{s.Min < low || s.Min > high, "MINVALUE (%d) is out of range for sequence data type %s", []any{s.Min, s.Type}},
		{s.Min >= s.Max, "MINVALUE (%d) must be less than MAXVALUE (%d)", []any{s.Min, s.Max}},
		{s.Start < s.Min, "START value (%d) cannot be less than MINVALUE (%d)", []any{s.Start, s.Min}},
		{s.Start > s.Max, "START value (%d) cannot be greater than MAXVALUE (%d)", []any{s.Start, s.Max}},
		{last < s.Min, "RESTART value (%d) cannot be less than MINVALUE (%d)", []any{last, s.Min}},
		{last > s.Max, "RESTART value (%d) cannot be greater than MAXVALUE (%d)", []any{last, s.Max}},
		{s.Cache <= 0, "CACHE (%d) must be greater than zero", []any{s.Cache}},
	} {
		if rule.broken {
			return nil, sqlerr.New(sqlerr.InvalidParameterValue, rule.message, rule.values...)
		}
	}
	return &s, nil
}

func (c *counter) now() position {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.position
}

type sequenceRelation struct{ relation }

func (r *sequenceRelation) Next() (int64, error) {
	s := r.object.Sequence
	s.counter.mu.Lock()
	next, ok := s.after(s.counter.position)
	if ok {
		s.counter.position = next
		s.counter.reserved--
	}
	s.counter.mu.Unlock()
	switch {
	case !ok && s.Increment > 0:
		return 0, sqlerr.New(sqlerr.SequenceGeneratorLimitExceeded, "nextval: reached maximum value of sequence %q (%d)", r.object.Name, s.Max)
	case !ok:
		return 0, sqlerr.New(sqlerr.SequenceGeneratorLimitExceeded, "nextval: reached minimum value of sequence %q (%d)", r.object.Name, s.Min)
	}
	r.moved(next, true)
	return next.Last, nil
}

func (r *sequenceRelation) Set(value int64, called bool) error {
	s := r.object.Sequence
	if value < s.Min || value > s.Max {
		return sqlerr.New(sqlerr.NumericValueOutOfRange, "setval: value %d is out of bounds for sequence %q (%d..%d)", value, r.object.Name, s.Min, s.Max)
	}
	s.counter.mu.Lock()
	s.counter.position, s.counter.reserved = position{value, called}, -1
	s.counter.mu.Unlock()
	r.moved(position{value, called}, false)
	return nil
}

// moved tells the transaction and the session.
func (r *sequenceRelation) moved(to position, byNext bool) {
	t, oid := r.view.tx, r.object.OID
	t.session.mu.Lock()
	if to.Called {
		t.session.current[oid] = to.Last
	}
	if byNext {
		t.session.last = oid
	}
	t.session.mu.Unlock()
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.drawn == nil {
		t.drawn = map[uint32]bool{}
	}
	t.drawn[oid] = true
}

func (r *sequenceRelation) Current() (int64, error) {
	s := r.view.tx.session
	s.mu.Lock()
	defer s.mu.Unlock()
	if value, known := s.current[r.object.OID]; known {
		return value, nil
	}
	return 0, sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, "currval of sequence %q is not yet defined in this session", r.object.Name)
}

func (r *sequenceRelation) Scan(ctx context.Context, request catalog.ScanRequest) (batch.Reader, error) {
	now, out := r.object.Sequence.counter.now(), r.view.tx.newAppender(r.object)
	if err := out.add([]types.Datum{now.Last, int64(0), now.Called}); err != nil {
		return nil, err
	}
	return out.segment.read(ctx, nil, r.object.fileColumns(request.Columns))
}
