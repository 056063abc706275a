package function

import (
	"maps"
	"slices"

	"github.com/pgweir/pgweir/sql/types"
)

// Registry finds functions by name. The zero value is empty. Fill it at start-up; after that it is safe for concurrent reads.
type Registry struct {
	functions map[string][]*Function
	operators map[string][]*Function
	casts     map[[2]types.OID]*Function
}

// Add registers f, and returns the function with the same name and arguments that it replaced, if any.
func (r *Registry) Add(f *Function) (replaced *Function) {
	if r.casts == nil {
		r.functions, r.operators, r.casts = map[string][]*Function{}, map[string][]*Function{}, map[[2]types.OID]*Function{}
	}
	if f.Kind == Cast {
		key := [2]types.OID{f.Args[0], f.Result}
		replaced, r.casts[key] = r.casts[key], f
		return replaced
	}
	byName := r.functions
	if f.Kind == Operator {
		byName = r.operators
	}
	for i, old := range byName[f.Name] {
		if slices.Equal(old.Args, f.Args) {
			byName[f.Name][i] = f
			return old
		}
	}
	byName[f.Name] = append(byName[f.Name], f)
	return nil
}

// Functions returns the overloads of a function name.
func (r *Registry) Functions(name string) []*Function { return r.functions[name] }

// Operators returns the overloads of an operator symbol.
func (r *Registry) Operators(symbol string) []*Function { return r.operators[symbol] }

// Cast returns the declared cast between two types, or nil. Casts through text, between arrays
// and to a modifier are not declared: the analyzer builds them.
func (r *Registry) Cast(from, to types.OID) *Function { return r.casts[[2]types.OID{from, to}] }

// All returns every function, operator and cast, in no order.
func (r *Registry) All() []*Function {
	all := slices.Collect(maps.Values(r.casts))
	for _, byName := range []map[string][]*Function{r.functions, r.operators} {
		for _, overloads := range byName {
			all = append(all, overloads...)
		}
	}
	return all
}
