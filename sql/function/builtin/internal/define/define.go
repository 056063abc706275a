// Package define attaches implementations to PostgreSQL's signatures, a line for each.
// A signature that PostgreSQL lacks is a programming error, and panics at start-up.
package define

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/internal/spell"
	"github.com/pgweir/pgweir/sql/types"
)

// Table is the function table under construction.
type Table struct{ *function.Registry }

// Entry is the overloads that one line defined, for further properties.
type Entry []*function.Function

// Func implements scalar functions or operators. A signature is "lpad(text,int4,text)" or "||(text,text)",
// with catalog type names; several are separated by spaces.
func (t Table) Func(signatures string, eval function.Eval) Entry {
	return t.each(signatures, func(f *function.Function) { f.Eval = eval })
}

// Rows implements set-returning functions.
func (t Table) Rows(signatures string, rows func(*function.Call, []types.Datum) iter.Seq2[[]types.Datum, error]) Entry {
	return t.each(signatures, func(f *function.Function) { f.Rows = rows })
}

// Aggregate implements aggregates, ordered-set ones too.
func (t Table) Aggregate(signatures string, fold func(*function.Call, [][]types.Datum) (types.Datum, error)) Entry {
	return t.each(signatures, func(f *function.Function) { f.Fold = fold })
}

// Window declares window functions that the local engine computes under the same name.
func (t Table) Window(signatures string) Entry {
	return t.each(signatures, func(f *function.Function) { f.Spellings[function.DuckDB] = f.Name })
}

// Cast implements a declared cast. It ignores modifiers, which the analyzer applies afterwards.
func (t Table) Cast(from, to types.OID, eval function.Eval) Entry {
	f := t.Registry.Cast(from, to)
	if f == nil {
		panic(fmt.Sprintf("PostgreSQL has no cast from %s to %s", from, to))
	}
	return Implement(f, eval)
}

// Implement gives eval to a signature that was found by walking the registry.
func Implement(f *function.Function, eval function.Eval) Entry {
	f.Eval, f.Spellings = eval, map[string]string{function.Postgres: postgresSpelling(f)}
	return Entry{f}
}

// Defined returns what has been implemented already. A cast is written "int2::int4".
func (t Table) Defined(signatures string) (entry Entry) {
	for signature := range strings.FieldsSeq(signatures) {
		if from, to, isCast := strings.Cut(signature, "::"); isCast {
			source, _ := types.ByName(from)
			target, _ := types.ByName(to)
			entry = append(entry, t.Registry.Cast(source, target))
		} else {
			entry = append(entry, t.find(signature))
		}
	}
	return entry
}

// Local keeps the functions from every source, because they read the gateway's session or clock.
func (e Entry) Local() Entry {
	return e.set(func(f *function.Function) { delete(f.Spellings, function.Postgres) })
}

// LocalUnlessStored is Local for functions that a source's defaults and views may call, by its own clock or dice.
func (e Entry) LocalUnlessStored() Entry {
	return e.set(func(f *function.Function) {
		f.Spellings[spell.StoredKey(function.Postgres)] = f.Spellings[function.Postgres]
	}).Local()
}

// Spell gives the exact spelling in a dialect.
func (e Entry) Spell(dialect, template string) Entry {
	return e.set(func(f *function.Function) { f.Spellings[dialect] = template })
}

// Role tells the planner what the functions mean.
func (e Entry) Role(role function.Role) Entry {
	return e.set(func(f *function.Function) { f.Role = role })
}

// IgnoresCollation lets a source compute the functions in a column's own collation, and so use its indexes.
func (e Entry) IgnoresCollation() Entry {
	return e.set(func(f *function.Function) { f.IgnoresCollation = true })
}

// Whole says for which first arguments the result is a small whole number.
func (e Entry) Whole(test func(first types.Datum) bool) Entry {
	return e.set(func(f *function.Function) { f.Whole = test })
}

func (e Entry) set(change func(*function.Function)) Entry {
	for _, f := range e {
		change(f)
	}
	return e
}

func (t Table) each(signatures string, implement func(*function.Function)) Entry {
	var entry Entry
	for signature := range strings.FieldsSeq(signatures) {
		entry = append(entry, Implement(t.find(signature), nil)...)
	}
	return entry.set(implement)
}

func (t Table) find(signature string) *function.Function {
	name, argList, _ := strings.Cut(strings.TrimSuffix(signature, ")"), "(")
	var args []types.OID
	for arg := range strings.FieldsFuncSeq(argList, func(r rune) bool { return r == ',' }) {
		oid, _ := types.ByName(arg)
		args = append(args, oid)
	}
	for _, f := range slices.Concat(t.Functions(name), t.Operators(name)) {
		if slices.Equal(f.Args, args) {
			return f
		}
	}
	panic("PostgreSQL has no " + signature)
}

func postgresSpelling(f *function.Function) string {
	switch {
	case f.Kind == function.Operator && len(f.Args) == 1:
		return "(" + f.Name + " $1)"
	case f.Kind == function.Operator:
		return "($1 " + f.Name + " $2)"
	case f.Kind == function.Cast:
		return `CAST($1 AS pg_catalog."` + f.Result.Name() + `")`
	case f.Kind >= function.Aggregate:
		return f.Name
	}
	return "pg_catalog." + f.Name + "($*)"
}
