// Package spelling says how the sources that are not PostgreSQL compute its functions exactly.
package spelling

import (
	"slices"
	"strings"

	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/internal/spell"
	"github.com/pgweir/pgweir/sql/types"
)

// source is one dialect's spellings. Their keys are signatures, as define.Table.Defined takes them.
type source struct {
	dialect string
	// comparable are sets of types, of which any two compare by the usual operators.
	comparable [][]types.OID
	// extremes names the types that have min and max.
	extremes string
	// integers has the operators on integers of any two sizes, and then those on one size, for which T stands.
	integers, integer map[string]string
	// narrow has for each size a template that fails on a number beyond it. Every result above passes through one.
	narrow map[types.OID]string
	exact  map[string]string
	// stored are only for definitions.
	stored map[string]string
	// byField has, for a constant first argument, the spellings that hold for it alone.
	byField map[string]map[string]string
}

var integers = []types.OID{types.Int2, types.Int4, types.Int8}

// Register adds the spellings to the functions.
func Register(t define.Table) {
	for _, s := range []source{mysql(), sqlite(), trino()} {
		s.spellComparisons(t)
		s.spellIntegers(t)
		for signatures, template := range s.exact {
			t.Defined(signatures).Spell(s.dialect, template)
		}
		for signatures, template := range s.stored {
			t.Defined(signatures).Spell(spell.StoredKey(s.dialect), template)
		}
		for field, spellings := range s.byField {
			for signatures, template := range spellings {
				t.Defined(signatures).Spell(spell.FieldKey(s.dialect, field), template)
			}
		}
	}
}

func (s source) spellComparisons(t define.Table) {
	for _, symbol := range []string{"=", "<>", "<", "<=", ">", ">="} {
		for _, f := range t.Operators(symbol) {
			if slices.ContainsFunc(s.comparable, func(set []types.OID) bool {
				return slices.Contains(set, f.Args[0]) && slices.Contains(set, f.Args[1])
			}) {
				define.Entry{f}.Spell(s.dialect, "($1 "+symbol+" $2)")
			}
		}
	}
	for name := range strings.FieldsSeq(s.extremes) {
		t.Defined("min("+name+")").Spell(s.dialect, "min")
		t.Defined("max("+name+")").Spell(s.dialect, "max")
	}
}

func (s source) spellIntegers(t define.Table) {
	spell := func(signatures, template string) {
		for _, f := range t.Defined(signatures) {
			f.Spellings[s.dialect] = strings.ReplaceAll(s.narrow[f.Result], "$1", template)
		}
	}
	for l, left := range integers {
		for r, right := range integers {
			for symbol, template := range s.integers {
				spell(symbol+"("+left.Name()+","+right.Name()+")", template)
			}
			if cast := left.Name() + "::" + right.Name(); l < r {
				t.Defined(cast).Spell(s.dialect, "$1")
			} else if l > r {
				spell(cast, "$1")
			}
		}
		for signatures, template := range s.integer {
			spell(strings.ReplaceAll(signatures, "T", left.Name()), template)
		}
	}
}
