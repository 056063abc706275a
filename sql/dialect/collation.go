package dialect

import (
	"slices"
	"unicode/utf8"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// Text orders and classifies by bytes wherever it is computed. A source is told so by COLLATE "C",
// but only where it matters, since an index serves only its own collation.

const collationC = "C"

// typeCollation returns the collation of a value of type t, whose inputs have the given one.
func typeCollation(t types.Type, inputs string) string {
	switch {
	case !t.Collatable():
		return ""
	case t.Scalar().OID == types.Name && inputs == "":
		return collationC
	}
	return inputs
}

// bytewise returns v such that its collation is C, if it has one.
func (w *writer) bytewise(t types.Type, v value) value {
	switch {
	case !t.Collatable() || w.text == alwaysBytes || w.text == defaultBytes && v.collation == "":
		return v
	case w.text == neverBytes:
		w.refuse("the source's encoding is not UTF8, so it would treat text differently")
	}
	return value{sql: "(" + v.sql + ` COLLATE "C")`, collation: collationC}
}

// ordered returns v such that the source orders it as PostgreSQL does under collation C.
func (w *writer) ordered(t types.Type, v value) value {
	if t.Scalar().OID == types.JSONB && w.text > defaultBytes {
		w.refuse("the source orders the strings inside jsonb by its own collation")
	}
	return w.bytewise(t, v)
}

// arguments prepares a function's arguments in place, and returns their collation.
func (w *writer) arguments(f *function.Function, exprs []plan.Expr, args []value) string {
	if f.Role >= function.Less && f.Role <= function.GreaterEqual || f.Role == function.Min || f.Role == function.Max {
		for _, e := range exprs {
			w.ordered(e.Type(), value{})
		}
	}
	return w.reconcile(exprs, args, !f.IgnoresCollation)
}

// reconcile gives values that meet one collation, in place, and returns it. It is C if asked for, or if they differ.
func (w *writer) reconcile(exprs []plan.Expr, args []value, bytewise bool) (collation string) {
	for _, arg := range args {
		if arg.collation != "" {
			bytewise = bytewise || collation != "" && collation != arg.collation
			collation = arg.collation
		}
	}
	if !bytewise {
		return collation
	}
	for i, e := range exprs {
		if args[i] = w.bytewise(e.Type(), args[i]); args[i].collation != "" {
			collation = collationC
		}
	}
	return collation
}

func isASCII(c *plan.Const) bool {
	text := c.T.Codec().AppendText(nil, c.Value, types.DefaultFormat())
	return !slices.ContainsFunc(text, func(b byte) bool { return b >= utf8.RuneSelf })
}
