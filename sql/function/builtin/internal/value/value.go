// Package value holds the handling of arguments and results that the function families share.
package value

import (
	"context"
	"iter"
	"slices"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// MaxBytes is the size of PostgreSQL's largest string.
const MaxBytes = types.MaxValueBytes

// MaxDims is the most dimensions of an array, and MaxElems the most elements that one can be built from.
const (
	MaxDims  = 6
	MaxElems = 1<<27 - 1
)

// CheckSize refuses a result of n bytes that PostgreSQL could not hold. Call it before allocating.
func CheckSize(n int) error {
	if n > MaxBytes {
		return types.ValueTooLarge()
	}
	return nil
}

// CheckElems is CheckSize for an array of n elements.
func CheckElems(n int) error {
	if n < 0 || n > MaxElems {
		return sqlerr.New(sqlerr.ProgramLimitExceeded, "array size exceeds the maximum allowed (%d)", MaxElems)
	}
	return nil
}

// CheckDims refuses an array of n dimensions if that is too many.
func CheckDims(n int) error {
	if n > MaxDims {
		return sqlerr.New(sqlerr.ProgramLimitExceeded, "number of array dimensions (%d) exceeds the maximum allowed (%d)", n, MaxDims)
	}
	return nil
}

// Buffer builds a string, and stops growing at MaxBytes.
type Buffer struct {
	bytes []byte
	err   error
}

// Add appends the parts.
func (b *Buffer) Add(parts ...string) {
	for _, part := range parts {
		if b.err == nil {
			b.err = CheckSize(len(b.bytes) + len(part))
		}
		if b.err == nil {
			b.bytes = append(b.bytes, part...)
		}
	}
}

// Err says whether the string became too long.
func (b *Buffer) Err() error { return b.err }

// Result returns the string.
func (b *Buffer) Result() (string, error) {
	if b.err != nil {
		return "", b.err
	}
	return string(b.bytes), nil
}

// Text returns what the output function of t prints for a value that is not NULL.
func Text(c *function.Call, t types.Type, d types.Datum) string {
	if s, ok := d.(string); ok {
		return s
	}
	// A long number takes milliseconds, and one call may print thousands. As for AppendText's own errors, sqlerr.Recover takes this.
	const long = 10_000
	text := t.Codec().AppendText(nil, d, c.Env.Format())
	if len(text) > long && c.Context.Err() != nil {
		panic(sqlerr.From(context.Cause(c.Context)))
	}
	return string(text)
}

// Variadic returns the arguments of type "any", which begin at args[first], and their types.
// It reports false if they were given as a VARIADIC array that is NULL.
func Variadic(c *function.Call, args []types.Datum, first int) ([]types.Datum, []types.Type, bool) {
	if !c.Spread {
		return args[first:], c.Args[first:], true
	}
	array, ok := args[first].(*types.Array)
	if !ok {
		return nil, nil, false
	}
	return array.Elems, slices.Repeat([]types.Type{c.Args[first].Elem()}, len(array.Elems)), true
}

// Optional returns args[i], or the fallback if the overload has no such argument.
func Optional[T any](args []types.Datum, i int, fallback T) T {
	if i < len(args) {
		return args[i].(T)
	}
	return fallback
}

// Rows is what a set-returning function returns.
type Rows = iter.Seq2[[]types.Datum, error]

// Table adapts a function that computes all its rows at once, as the values of width columns, row after row.
func Table(width int, f func(*function.Call, []types.Datum) ([]types.Datum, error)) func(*function.Call, []types.Datum) Rows {
	return func(c *function.Call, args []types.Datum) Rows {
		values, err := f(c, args)
		return func(yield func([]types.Datum, error) bool) {
			if err != nil {
				yield(nil, err)
				return
			}
			for row := range slices.Chunk(values, width) {
				if !yield(slices.Clone(row), nil) {
					return
				}
			}
		}
	}
}

// Lower folds ASCII letters only, as collation C does.
func Lower(s string) string { return flipCase(s, 'A') }

// Upper is the opposite of Lower.
func Upper(s string) string { return flipCase(s, 'a') }

func flipCase(s string, from byte) string {
	var flipped []byte
	for i := range len(s) {
		if s[i]-from < 26 {
			if flipped == nil {
				flipped = []byte(s)
			}
			flipped[i] ^= 'a' - 'A'
		}
	}
	if flipped == nil {
		return s
	}
	return string(flipped)
}

// Offset returns the byte offset that lies n characters into s, or len(s).
func Offset(s string, n int64) int {
	for i := range s {
		if n <= 0 {
			return i
		}
		n--
	}
	return len(s)
}
