// Package scroll moves through a stream of rows as PostgreSQL's cursors do, and keeps on disk those that it may need again.
package scroll

import (
	"io"
	"math"

	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/store/spill"
)

// Rows returns the next row, valid until the next call, or io.EOF.
type Rows func() ([][]byte, error)

// AtEnd reports whether err ends a stream. A failure that only wraps io.EOF does not.
func AtEnd(err error) bool {
	return err == io.EOF //nolint:errorlint // wrapped, it is a failure
}

// Cursor is a position in a result, whose rows are numbered from 1.
type Cursor struct {
	source     Rows
	scrollable bool
	// position is 0 before the first row, and one more than the number of rows after the last.
	position int64
	// taken counts the rows that the source has given, and end is the error that followed them.
	taken int64
	end   error
	// kept has the rows after the first passed ones.
	kept   spool
	passed int64
}

// New returns a cursor before the first row. Its file, if it comes to need one, is in space.
func New(source Rows, space *spill.Space) *Cursor {
	return &Cursor{source: source, kept: spool{space: space}}
}

// AllowScrolling makes a cursor that has not moved yet keep every row, so that it can go back.
func (c *Cursor) AllowScrolling() { c.scrollable = true }

// Close frees the kept rows, and leaves the cursor at the end of an empty result.
func (c *Cursor) Close() {
	c.kept.close()
	*c = Cursor{position: 1, end: io.EOF}
}

// Fail makes err what follows the rows that the source has given so far.
func (c *Cursor) Fail(err error) { c.end = err }

// Drain keeps the rest of the rows, so that the source is needed no more. If it fails, so will a move past those rows.
func (c *Cursor) Drain() error {
	for c.end == nil {
		c.take(true)
	}
	if AtEnd(c.end) {
		return nil
	}
	return c.end
}

func (c *Cursor) take(keep bool) (row [][]byte) {
	if row, c.end = c.source(); c.end == nil && keep {
		c.end = c.kept.append(row)
	}
	if c.end == nil {
		if c.taken++; !keep {
			c.passed++
		}
	}
	return row
}

// seek goes to a row, or as far towards it as there are rows. It returns the row if that came straight from the source.
func (c *Cursor) seek(target int64) (fresh [][]byte, err error) {
	for c.taken < target && c.end == nil {
		fresh = c.take(c.scrollable)
	}
	if c.position = max(0, min(target, c.taken+1)); c.position > c.taken && !AtEnd(c.end) {
		return nil, c.end
	}
	return fresh, nil
}

func (c *Cursor) onRow() bool { return c.position > 0 && c.position <= c.taken }

// fetch goes to a row and returns it, or io.EOF if there is none of that number.
func (c *Cursor) fetch(target int64) ([][]byte, error) {
	row, err := c.seek(target)
	switch {
	case err != nil:
		return nil, err
	case !c.onRow():
		return nil, io.EOF
	case c.position > c.passed:
		return c.kept.at(c.position - c.passed - 1)
	}
	return row, nil
}

// Next moves on by one row and returns it, or io.EOF.
func (c *Cursor) Next() ([][]byte, error) { return c.fetch(c.position + 1) }

var errForwardOnly = sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, "cursor can only scan forward").
	WithHint("Declare it with SCROLL option to enable backward scan.")

// Fetch returns the rows of a FETCH, or those that a MOVE counts. The cursor moves as they are taken.
func (c *Cursor) Fetch(f *plan.Fetch) (Rows, error) {
	first, step, count, backwards := c.course(f)
	if backwards && !c.scrollable {
		return nil, errForwardOnly
	}
	if first < 0 && f.Direction == plan.Absolute {
		if _, err := c.seek(math.MaxInt64); err != nil {
			return nil, err
		}
		first += c.position
	}
	return func() ([][]byte, error) {
		if count == 0 {
			return nil, io.EOF
		}
		target := first
		if first, count = first+step, count-1; !f.Move {
			return c.fetch(target)
		}
		if _, err := c.seek(target); err != nil || c.onRow() {
			return nil, err
		}
		return nil, io.EOF
	}, nil
}

// course returns the first row of a fetch, the step to each next one and how many it takes at most,
// and whether PostgreSQL would have to go back for them.
func (c *Cursor) course(f *plan.Fetch) (first, step, count int64, backwards bool) {
	switch {
	case f.Direction == plan.Absolute:
		return f.Count, 0, 1, f.Count < 0 || f.Count <= c.position && c.position > 0
	case f.Count == 0:
		return c.position, 0, 1, !f.Move && (c.onRow() || f.Direction == plan.Backward)
	case f.Direction == plan.Relative:
		return c.position + f.Count, 0, 1, f.Count < 0
	}
	if step, count = 1, max(f.Count, -f.Count); (f.Direction == plan.Backward) == (f.Count > 0) {
		step = -1
	}
	staysAtStart := f.Move && count == math.MaxInt64 && c.position == 0
	return c.position + step, step, count, step < 0 && !staysAtStart
}
