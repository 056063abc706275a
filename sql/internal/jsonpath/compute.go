package jsonpath

import (
	"math"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/sql/internal/scan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types/jsonb"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

func (w walk) sign(n *node, item jsonb.Value) error {
	operands, err := w.operands(n.args[0], item)
	if err != nil {
		return err
	}
	return each(n.next, operands, func(next *node, v jsonb.Value) error {
		switch {
		case v.Kind() != jsonb.Number && next == nil && w.found == nil:
			return nil // a later operand may still show that an item exists
		case v.Kind() != jsonb.Number:
			return mismatch(numberNotFound, "operand of unary jsonpath operator %s is not a numeric value", n.text)
		case n.text == "-":
			v = jsonb.NewNumber(v.Number().Neg())
		}
		return w.run(next, v)
	})
}

var operations = map[string]func(a, b numeric.Value) (numeric.Value, error){
	"+": numeric.Value.Add, "-": numeric.Value.Sub, "*": numeric.Value.Mul, "/": numeric.Value.Div, "%": numeric.Value.Mod,
}

func (w walk) arithmetic(n *node, item jsonb.Value) (err error) {
	var sides [2][]jsonb.Value
	for i := range sides {
		if sides[i], err = w.operands(n.args[i], item); err != nil {
			return err
		}
	}
	for i, side := range []string{"left", "right"} {
		if !isOneNumber(sides[i]) {
			return mismatch(sqlerr.SingletonSQLJSONItemRequired, "%s operand of jsonpath operator %s is not a single numeric value", side, n.text)
		}
	}
	result, err := operations[n.text](sides[0][0].Number(), sides[1][0].Number())
	if err != nil {
		return Mismatch{err}
	}
	return w.run(n.next, jsonb.NewNumber(result))
}

func (w walk) method(n *node, item jsonb.Value) error {
	switch n.text {
	case "type":
		return w.run(n.next, jsonb.NewString(item.Kind().String()))
	case "size":
		if item.Kind() == jsonb.Array {
			return w.run(n.next, integer(len(item.Elems())))
		} else if w.lax {
			return w.run(n.next, integer(1))
		}
		return w.misfit(arrayNotFound, "jsonpath item method .size() can only be applied to an array")
	case "keyvalue":
		return w.keyValue(n, item)
	case "datetime":
		return sqlerr.Unsupported("the jsonpath item method .datetime()")
	}
	result, err := numericMethod(n.text, item)
	if err != nil {
		return err
	}
	return w.run(n.next, jsonb.NewNumber(result))
}

func numericMethod(name string, item jsonb.Value) (numeric.Value, error) {
	v := item.Number()
	switch {
	case name == "double" && item.Kind() == jsonb.String:
		const sureDigits = 15
		x, err := double(item.Str())
		if err != nil {
			return v, err
		}
		return numeric.Parse(strconv.FormatFloat(x, 'g', sureDigits, 64))
	case item.Kind() != jsonb.Number:
		return v, mismatch(nonNumericItem, "jsonpath item method .%s() can only be applied to a numeric value", name)
	case name == "double":
		_, err := double(v.String())
		return v, err
	case name == "abs":
		return v.Abs(), nil
	}
	whole, direction := v.Trunc(0), map[string]int{"floor": -1, "ceiling": 1}[name]
	if v.Cmp(whole) == direction {
		return whole.Add(numeric.FromInt(int64(direction)))
	}
	return whole, nil
}

func double(text string) (float64, error) {
	text = strings.Trim(text, scan.Spaces)
	x, rest, inRange := scan.Float(text, 64)
	if text == "" || rest != "" || !inRange || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, mismatch(nonNumericItem, "argument of jsonpath item method .double() is not a valid double precision number")
	}
	return x, nil
}

// keyValue yields an object for each member. PostgreSQL's id in it is where the object lies in storage,
// which we know only for the document itself.
func (w walk) keyValue(n *node, item jsonb.Value) error {
	if item.Kind() != jsonb.Object {
		return mismatch(objectNotFound, "jsonpath item method .keyvalue() can only be applied to an object")
	}
	ofDocument := w.path.root.kind == document && w.path.root.next == n && w.doc.Kind() == jsonb.Object
	if !ofDocument && !hidesID(n.next) {
		return sqlerr.Unsupported("the id that .keyvalue() gives to a nested object").WithHint("Select .key or .value.")
	}
	var pairs []jsonb.Value
	for _, m := range item.Members() {
		pairs = append(pairs, jsonb.NewObject([]jsonb.Member{
			{Key: "id", Value: integer(0)}, {Key: "key", Value: jsonb.NewString(m.Key)}, {Key: "value", Value: m.Value},
		}))
	}
	return each(n.next, pairs, w.run)
}

// hidesID reports whether a chain reads only the key and the value of a pair.
func hidesID(n *node) bool {
	if n != nil && n.kind == filter {
		return !showsID(n.args[0]) && hidesID(n.next)
	}
	return n != nil && n.kind == member && n.text != "id"
}

// showsID reports whether a filter's operand may read the id of the current pair.
func showsID(n *node) bool {
	if n == nil {
		return false
	}
	for _, arg := range n.args {
		if showsID(arg) {
			return true
		}
	}
	return n.kind == current && !hidesID(n.next) || showsID(n.next)
}
