package overload

import (
	"slices"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/types"
)

// Candidate is one way to read a call as a call of Func.
type Candidate struct {
	Func *function.Function
	// Declared is the declared type for each written argument.
	Declared []types.OID
	// Slots is the index among Func's parameters for each written argument.
	Slots []int
	// Variadic says that the last arguments were written apart, for one variadic parameter.
	Variadic bool
}

// Candidates returns the ways in which overloads take arguments of these names, "" for a positional one.
// With spread, the last argument was written VARIADIC.
func Candidates(overloads []*function.Function, names []string, spread bool) []Candidate {
	var all []Candidate
	for _, f := range overloads {
		if c, ok := candidate(f, names, spread); ok {
			all = append(all, c)
		}
	}
	// A variadic reading gives way to a plain one of the same types.
	return slices.DeleteFunc(slices.Clone(all), func(c Candidate) bool {
		return c.Variadic && slices.ContainsFunc(all, func(plain Candidate) bool {
			return !plain.Variadic && slices.Equal(plain.Declared, c.Declared)
		})
	})
}

func candidate(f *function.Function, names []string, spread bool) (Candidate, bool) {
	c := Candidate{Func: f, Variadic: f.Variadic != 0 && !spread && len(names) >= len(f.Args)}
	given := make([]bool, len(f.Args))
	for slot, name := range names {
		if name != "" {
			slot = slices.Index(f.ArgNames, name)
		}
		if last := len(f.Args) - 1; c.Variadic && slot >= last && name == "" {
			c.Declared, c.Slots, given[last] = append(c.Declared, f.Variadic), append(c.Slots, last), true
			continue
		}
		if slot < 0 || slot >= len(f.Args) || given[slot] || c.Variadic && name != "" {
			return c, false
		}
		c.Declared, c.Slots, given[slot] = append(c.Declared, f.Args[slot]), append(c.Slots, slot), true
	}
	return c, !slices.Contains(given[:len(f.Args)-len(f.Defaults)], false)
}

// Exact returns the candidates whose declared types are just these.
func Exact(candidates []Candidate, args []types.OID) []Candidate {
	return keep(candidates, func(c Candidate) bool { return slices.Equal(c.Declared, args) })
}

// Best narrows candidates by the steps of the manual's chapter on type conversion.
// No result means that none fits, and several that the call is ambiguous.
func (r Rules) Best(candidates []Candidate, args []types.Type) []Candidate {
	accepting := func(candidates []Candidate, args []types.Type) []Candidate {
		return keep(candidates, func(c Candidate) bool {
			_, ok := r.Accepts(args, c.Declared)
			return ok
		})
	}
	candidates = accepting(candidates, args)
	candidates = mostMatches(candidates, args, func(arg, declared types.OID) bool { return arg == declared })
	candidates = mostMatches(candidates, args, func(arg, declared types.OID) bool {
		return arg == declared || declared.Preferred() && declared.Category() == arg.Category()
	})
	if len(candidates) > 1 {
		candidates = byUnknownCategories(candidates, args)
	}
	known := keep(args, func(t types.Type) bool { return t.OID != types.Unknown })
	if len(candidates) > 1 && len(known) > 0 && len(slices.Compact(OIDs(known))) == 1 {
		if assumed := accepting(candidates, slices.Repeat(known[:1], len(args))); len(assumed) == 1 {
			return assumed
		}
	}
	return candidates
}

// mostMatches keeps the candidates with the most known arguments that match.
func mostMatches(candidates []Candidate, args []types.Type, match func(arg, declared types.OID) bool) []Candidate {
	var best []Candidate
	most := 0
	for _, c := range candidates {
		n := 0
		for i, arg := range args {
			if arg.OID != types.Unknown && match(arg.OID, c.Declared[i]) {
				n++
			}
		}
		if n > most {
			best, most = nil, n
		}
		if n == most {
			best = append(best, c)
		}
	}
	return best
}

// byUnknownCategories reads each unknown literal as a string if some candidate takes one there,
// or else as the one category that all take, and then favours that category's preferred type.
func byUnknownCategories(candidates []Candidate, args []types.Type) []Candidate {
	kept := candidates
	for i, arg := range args {
		if arg.OID != types.Unknown {
			continue
		}
		in := func(category types.Category) []Candidate {
			return keep(candidates, func(c Candidate) bool { return c.Declared[i].Category() == category })
		}
		category := types.CategoryString
		if len(in(category)) == 0 {
			if category = candidates[0].Declared[i].Category(); len(in(category)) < len(candidates) {
				return candidates
			}
		}
		preferred := slices.ContainsFunc(in(category), func(c Candidate) bool { return c.Declared[i].Preferred() })
		kept = keep(kept, func(c Candidate) bool {
			return c.Declared[i].Category() == category && (!preferred || c.Declared[i].Preferred())
		})
	}
	if len(kept) == 0 {
		return candidates
	}
	return kept
}

func keep[T any](items []T, wanted func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if wanted(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
