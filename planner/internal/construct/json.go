package construct

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/jsonb"
)

// WithoutNulls is ABSENT ON NULL for a call that builds JSON from items of so many arguments, the value last.
func WithoutNulls(build *plan.Call, width int) *plan.Call {
	eval := func(c *function.Call, args []types.Datum) (types.Datum, error) {
		inner := function.Call{Context: c.Context, Env: c.Env, Result: c.Result}
		var kept []types.Datum
		for i := 0; i < len(args); i += width {
			// A jsonb fails for a NULL key even so.
			if item := args[i : i+width]; item[width-1] != nil || width > 1 && item[0] == nil && c.Result.OID == types.JSONB {
				kept, inner.Args = append(kept, item...), append(inner.Args, c.Args[i:i+width]...)
			}
		}
		return build.Func.Eval(&inner, kept)
	}
	return variant(build, "ABSENT ON NULL", eval)
}

// WithUniqueKeys is WITH UNIQUE KEYS for a call that builds a JSON object from keys and values in turn.
// toJSON is to_json, which spells the keys.
func WithUniqueKeys(build *plan.Call, toJSON *function.Function) *plan.Call {
	eval := func(c *function.Call, args []types.Datum) (types.Datum, error) {
		object, err := build.Func.Eval(c, args)
		if err != nil {
			return nil, err
		}
		seen := map[string]bool{}
		for i := 0; i < len(args); i += 2 {
			if args[i] == nil {
				return nil, sqlerr.New(sqlerr.NullValueNotAllowed, "null value not allowed for object key")
			}
			spelled, err := toJSON.Eval(&function.Call{Context: c.Context, Env: c.Env, Args: c.Args[i : i+1]}, args[i:i+1])
			if err != nil {
				return nil, err
			}
			key := spelled.(string)
			if !strings.HasPrefix(key, `"`) {
				key = `"` + key + `"`
			}
			if seen[key] {
				return nil, sqlerr.New(sqlerr.DuplicateJSONObjectKeyValue, "duplicate JSON object key value: %s", key)
			}
			seen[key] = true
		}
		return object, nil
	}
	return variant(build, "WITH UNIQUE KEYS", eval)
}

func variant(of *plan.Call, clause string, eval function.Eval) *plan.Call {
	return call(function.Function{Name: of.Func.Name + " " + clause, Volatility: of.Func.Volatility, Eval: eval}, "", of.T, of.Args...)
}

// JSONShape is what IS JSON asks of a document's outermost value, as SQL spells it.
type JSONShape string

// The shapes.
const (
	AnyJSON    JSONShape = "VALUE"
	JSONObject JSONShape = "OBJECT"
	JSONArray  JSONShape = "ARRAY"
	JSONScalar JSONShape = "SCALAR"
)

// IsJSON is the predicate IS JSON on a text.
func IsJSON(text plan.Expr, shape JSONShape, uniqueKeys bool) plan.Expr {
	test := func(document string) bool {
		if jsonb.Validate(document) != nil {
			return false
		}
		actual := JSONScalar
		switch strings.TrimLeft(document, " \t\n\r")[0] {
		case '{':
			actual = JSONObject
		case '[':
			actual = JSONArray
		}
		if !slices.Contains([]JSONShape{AnyJSON, actual}, shape) {
			return false
		}
		tokens := json.NewDecoder(strings.NewReader(document))
		tokens.UseNumber()
		return !uniqueKeys || keysAreUnique(tokens)
	}
	name := fmt.Sprint("IS JSON ", shape)
	if uniqueKeys {
		name += " WITH UNIQUE KEYS"
	}
	return call(function.Function{Name: name, Strict: true, Eval: function.Pure1(test)}, "", types.Of(types.Bool), text)
}

// keysAreUnique reads one value of a valid document.
func keysAreUnique(tokens *json.Decoder) bool {
	opening, err := tokens.Token()
	if _, nested := opening.(json.Delim); !nested {
		return err == nil
	}
	for seen := map[json.Token]bool{}; tokens.More(); {
		if opening == json.Delim('{') {
			key, err := tokens.Token()
			if err != nil || seen[key] {
				return false
			}
			seen[key] = true
		}
		if !keysAreUnique(tokens) {
			return false
		}
	}
	_, err = tokens.Token()
	return err == nil
}
