package sqlite

import (
	"errors"
	"strconv"

	"github.com/mattn/go-sqlite3"

	"github.com/pgweir/pgweir/connectors/internal/sqldb"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// registerFunctions gives a connection what the dialect and the forms of columns call.
func (s *source) registerFunctions(conn *sqlite3.SQLiteConn) error {
	const pure = true
	return errors.Join(
		conn.RegisterFunc("pgweir_read", s.readStored, pure),
		conn.RegisterFunc("pgweir_numeric", s.storeNumeric, pure),
		conn.RegisterFunc("pgweir_integer", checkInteger, pure),
		conn.RegisterFunc("pgweir_zero_divisor", zeroDivisor, pure),
		conn.RegisterFunc("pgweir_float", func(text string) (float64, error) { return strconv.ParseFloat(text, 64) }, pure),
		conn.RegisterAggregator("pgweir_sum", func() *exactSum { return &exactSum{} }, pure),
	)
}

// isNull knows how the driver passes NULL to a function.
func isNull(value any) bool {
	blob, ok := value.([]byte)
	return ok && blob == nil
}

// readStored turns a value into the form in which the dialect computes with its type, or fails.
func (s *source) readStored(stored any, oid int64, label string) (any, error) {
	t := types.Of(types.OID(oid))
	value, fits := convert(stored, t)
	if t.OID == types.Date || t.OID == types.Timestamp || t.OID == types.Timestamptz {
		if fits {
			if literal := s.dialect.Literal(t, value); literal != "" {
				return literal[1 : len(literal)-1], nil
			}
		}
	} else if fits {
		return value, nil
	}
	return nil, raise(s.misfit(stored, t, sqldb.Unlabel(label)))
}

// storeNumeric rounds a number as its column's modifier asks. SQLite then keeps it as an integer or a float.
func (s *source) storeNumeric(given any, modifier int64) (any, error) {
	if isNull(given) {
		return nil, nil
	}
	value, fits := toNumeric(given, types.Of(types.Numeric))
	if !fits {
		return nil, raise(s.misfit(given, types.Of(types.Numeric), ""))
	}
	value, err := types.Type{OID: types.Numeric, Mod: int32(modifier)}.Constrain(value, false)
	if err != nil {
		return nil, raise(err)
	}
	n := value.(numeric.Value)
	if whole, fits := n.Int64(); fits && n.MinScale() == 0 {
		return whole, nil
	}
	if kept, err := numeric.Parse(strconv.FormatFloat(n.Float64(), 'g', -1, 64)); err != nil || kept.Cmp(n) != 0 {
		return nil, raise(sqlerr.New(sqlerr.NumericValueOutOfRange, `catalog "%s" cannot hold the numeric %.80s`, s.name, n).
			WithHint("SQLite keeps 15 digits of a decimal. Round it, or store it as text."))
	}
	return n.Float64(), nil
}

// checkInteger fails on a result that is beyond some bits, or that has overflowed into a float.
func checkInteger(result any, bits int64) (any, error) {
	if isNull(result) {
		return nil, nil
	}
	t := types.Of(map[int64]types.OID{16: types.Int2, 32: types.Int4, 64: types.Int8}[bits])
	if _, fits := convert(result, t); !fits {
		return nil, raise(sqlerr.New(sqlerr.NumericValueOutOfRange, "%s out of range", t))
	}
	return result, nil
}

// zeroDivisor is called for a divisor that is 0 or NULL.
func zeroDivisor(dividend, divisor any) (any, error) {
	if isNull(dividend) || isNull(divisor) {
		return nil, nil
	}
	return nil, raise(sqlerr.New(sqlerr.DivisionByZero, "division by zero"))
}

// exactSum adds integers without overflow, and gives the digits of their sum.
type exactSum struct {
	total numeric.Value
	any   bool
}

func (s *exactSum) Step(value any) (err error) {
	if n, ok := value.(int64); ok {
		s.any = true
		s.total, err = s.total.Add(numeric.FromInt(n))
	}
	return err
}

func (s *exactSum) Done() any {
	if !s.any {
		return nil
	}
	return s.total.String()
}
