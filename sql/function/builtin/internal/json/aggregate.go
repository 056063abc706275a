package json

import (
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// aggregate is a variant of the JSON aggregates: a strict one leaves out NULLs, a unique one refuses equal keys.
type aggregate struct {
	flavor
	strict, unique bool
}

func (f flavor) registerAggregates(t define.Table) {
	for suffix, strict := range map[string]bool{"": false, "_strict": true} {
		t.Aggregate(f.name+"_agg"+suffix+"(anyelement)", aggregate{f, strict, false}.array)
		t.Aggregate(f.name+"_object_agg"+suffix+"(any,any)", aggregate{f, strict, false}.object)
		t.Aggregate(f.name+"_object_agg_unique"+suffix+"(any,any)", aggregate{f, strict, true}.object)
	}
}

func (a aggregate) array(c *function.Call, rows [][]types.Datum) (types.Datum, error) {
	if len(rows) == 0 {
		return nil, nil
	}
	w, separator := &writer{call: c}, ""
	w.Add("[")
	for _, row := range rows {
		if row[0] == nil && a.strict {
			continue
		}
		if w.Add(separator); separator != "" && row[0] != nil && isComposite(c.Args[0]) {
			w.Add("\n ")
		}
		w.add(c.Args[0], row[0], ",")
		separator = ", "
	}
	w.Add("]")
	return a.result(w)
}

func (a aggregate) object(c *function.Call, rows [][]types.Datum) (types.Datum, error) {
	if len(rows) == 0 {
		return nil, nil
	}
	w, separator, seen := &writer{call: c}, "", map[string]bool{}
	w.Add("{ ")
	for _, row := range rows {
		switch {
		case row[0] == nil && a.binary:
			return nil, invalid("field name must not be null")
		case row[0] == nil:
			return nil, nullKey()
		}
		key, err := w.key(c.Args[0], row[0])
		switch {
		case err != nil:
			return nil, err
		case seen[key] && a.binary:
			return nil, sqlerr.New(sqlerr.DuplicateJSONObjectKeyValue, "duplicate JSON object key value")
		case seen[key]:
			return nil, sqlerr.New(sqlerr.DuplicateJSONObjectKeyValue, "duplicate JSON object key value: %s", quote(key))
		case a.unique:
			seen[key] = true
		}
		if row[1] != nil || !a.strict {
			w.Add(separator, quote(key), " : ")
			w.add(c.Args[1], row[1], ",")
			separator = ", "
		}
	}
	w.Add(" }")
	return a.result(w)
}
