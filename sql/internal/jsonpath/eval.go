package jsonpath

import (
	"context"
	"errors"
	"math"

	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types/jsonb"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// The SQLSTATEs of a Mismatch.
const (
	invalidSubscript sqlerr.Code = "22033"
	nonNumericItem   sqlerr.Code = "22036"
	arrayNotFound    sqlerr.Code = "22039"
	memberNotFound   sqlerr.Code = "2203A"
	numberNotFound   sqlerr.Code = "2203B"
	objectNotFound   sqlerr.Code = "2203C"
)

// Mismatch is an error that comes of the document, such as a missing key. A predicate
// takes it as unknown, and a caller may keep silent about it.
type Mismatch struct{ error }

func (m Mismatch) Unwrap() error { return m.error }

// IsMismatch reports whether an error is a Mismatch.
func IsMismatch(err error) bool {
	_, is := errors.AsType[Mismatch](err)
	return is
}

func mismatch(code sqlerr.Code, format string, args ...any) error {
	return Mismatch{sqlerr.New(code, format, args...)}
}

// Query returns the items that the path finds in a document. With an error, it returns those found before.
func (p *Path) Query(ctx context.Context, doc, variables jsonb.Value) ([]jsonb.Value, error) {
	return p.start(ctx, doc, variables).all(p.root, doc)
}

// Exists reports whether the path finds an item.
func (p *Path) Exists(ctx context.Context, doc, variables jsonb.Value) (bool, error) {
	return p.start(ctx, doc, variables).any(p.root, doc)
}

func (p *Path) start(ctx context.Context, doc, variables jsonb.Value) walk {
	return walk{ctx: ctx, path: p, doc: doc, variables: variables, lax: !p.strict, forgiving: !p.strict}
}

// walk is the state of an evaluation. Each step has its own copy, so a change lasts for the steps that it calls.
type walk struct {
	ctx                     context.Context
	path                    *Path
	doc, variables, current jsonb.Value
	// lax takes an array for its elements, and a scalar for an array, where a step needs that.
	// forgiving takes a step that does not fit the structure to find nothing.
	lax, forgiving bool
	// last is the last subscript of the innermost array.
	last int
	// found collects the results. Without it, the walk ends at the first with errFound.
	found *[]jsonb.Value
}

var errFound = errors.New("the path found an item")

func (w walk) all(n *node, item jsonb.Value) (found []jsonb.Value, err error) {
	w.found = &found
	err = w.run(n, item)
	return found, err
}

// any sees every error in strict mode, and in lax mode only those before the first item.
func (w walk) any(n *node, item jsonb.Value) (bool, error) {
	if !w.lax {
		found, err := w.all(n, item)
		return len(found) > 0, err
	}
	w.found = nil
	err := w.run(n, item)
	if errors.Is(err, errFound) {
		return true, nil
	}
	return false, err
}

// operands is all, with arrays replaced by their elements in lax mode.
func (w walk) operands(n *node, item jsonb.Value) (flat []jsonb.Value, err error) {
	found, err := w.all(n, item)
	for _, v := range found {
		if w.lax && v.Kind() == jsonb.Array {
			flat = append(flat, v.Elems()...)
		} else {
			flat = append(flat, v)
		}
	}
	return flat, err
}

// run applies a chain to an item.
func (w walk) run(n *node, item jsonb.Value) error {
	const maxItems = 1 << 24
	switch {
	case w.ctx.Err() != nil:
		return context.Cause(w.ctx)
	case n == nil && w.found == nil:
		return errFound
	case n == nil && len(*w.found) >= maxItems:
		return sqlerr.New(sqlerr.ProgramLimitExceeded, "a jsonpath can find at most %d items", maxItems)
	case n == nil:
		*w.found = append(*w.found, item)
		return nil
	case w.lax && item.Kind() == jsonb.Array && n.takesElements():
		return each(n, item.Elems(), w.step)
	}
	return w.step(n, item)
}

func (n *node) takesElements() bool {
	return n.kind == member || n.kind == anyMember || n.kind == filter || n.kind == method && n.text != "type" && n.text != "size"
}

func each(n *node, items []jsonb.Value, apply func(*node, jsonb.Value) error) error {
	for _, item := range items {
		if err := apply(n, item); err != nil {
			return err
		}
	}
	return nil
}

// misfit is the outcome of a step that does not fit the document's structure.
func (w walk) misfit(code sqlerr.Code, format string, args ...any) error {
	if w.forgiving {
		return nil
	}
	return mismatch(code, format, args...)
}

func (w walk) step(n *node, item jsonb.Value) error {
	switch n.kind {
	case literal:
		return w.run(n.next, n.value)
	case document:
		return w.run(n.next, w.doc)
	case current:
		return w.run(n.next, w.current)
	case last:
		return w.run(n.next, integer(w.last))
	case variable:
		value, found := w.variables.Field(n.text)
		if !found {
			return sqlerr.New(sqlerr.UndefinedObject, `could not find jsonpath variable "%s"`, n.text)
		}
		return w.run(n.next, value)
	case member, anyMember:
		return w.members(n, item)
	case anyElement, subscripts:
		return w.elements(n, item)
	case descendants:
		w.forgiving = true
		return w.descend(n, item, 0)
	case filter:
		inner := w
		inner.current = item
		if answer, err := inner.test(n.args[0], item); answer != yes {
			return err
		}
		return w.run(n.next, item)
	case method:
		return w.method(n, item)
	case sign:
		return w.sign(n, item)
	case arithmetic:
		return w.arithmetic(n, item)
	}
	answer, err := w.test(n, item)
	if err != nil {
		return err
	}
	return w.run(n.next, answer.value())
}

func integer(n int) jsonb.Value { return jsonb.NewNumber(numeric.FromInt(int64(n))) }

func children(item jsonb.Value) []jsonb.Value {
	if item.Kind() != jsonb.Object {
		return item.Elems()
	}
	values := make([]jsonb.Value, len(item.Members()))
	for i, m := range item.Members() {
		values[i] = m.Value
	}
	return values
}

func (w walk) members(n *node, item jsonb.Value) error {
	switch isObject := item.Kind() == jsonb.Object; {
	case n.kind == anyMember && isObject:
		return each(n.next, children(item), w.run)
	case n.kind == anyMember:
		return w.misfit(objectNotFound, "jsonpath wildcard member accessor can only be applied to an object")
	case !isObject:
		return w.misfit(memberNotFound, "jsonpath member accessor can only be applied to an object")
	}
	if value, found := item.Field(n.text); found {
		return w.run(n.next, value)
	}
	return w.misfit(memberNotFound, `JSON object does not contain key "%s"`, n.text)
}

func (w walk) elements(n *node, item jsonb.Value) error {
	elems := item.Elems()
	switch {
	case item.Kind() == jsonb.Array:
	case w.lax:
		elems = []jsonb.Value{item}
	case n.kind == anyElement:
		return w.misfit(arrayNotFound, "jsonpath wildcard array accessor can only be applied to an array")
	default:
		return w.misfit(arrayNotFound, "jsonpath array accessor can only be applied to an array")
	}
	if n.kind == anyElement {
		return each(n.next, elems, w.run)
	}
	w.last = len(elems) - 1
	for i := 0; i < len(n.args); i += 2 {
		from, err := w.subscript(n.args[i], item)
		to := from
		if err == nil && n.args[i+1] != nil {
			to, err = w.subscript(n.args[i+1], item)
		}
		if err == nil && (from < 0 || from > to || to > w.last) {
			err = w.misfit(invalidSubscript, "jsonpath array subscript is out of bounds")
		}
		if from, to = max(from, 0), min(to, w.last); err == nil && from <= to {
			err = each(n.next, elems[from:to+1], w.run)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w walk) subscript(n *node, item jsonb.Value) (int, error) {
	found, err := w.all(n, item)
	if err != nil {
		return 0, err
	}
	if !isOneNumber(found) {
		return 0, mismatch(invalidSubscript, "jsonpath array subscript is not a single numeric value")
	}
	index, fits := found[0].Number().Trunc(0).Int64()
	if !fits || index < math.MinInt32 || index > math.MaxInt32 {
		return 0, mismatch(invalidSubscript, "jsonpath array subscript is out of integer range")
	}
	return int(index), nil
}

func isOneNumber(items []jsonb.Value) bool { return len(items) == 1 && items[0].Kind() == jsonb.Number }

// descend visits an item at some level below .**, and then its children. {last} means the scalars among those.
func (w walk) descend(n *node, item jsonb.Value, level int) error {
	if level >= n.from || n.from == lastLevel && n.to == lastLevel && level > 0 && item.IsScalar() {
		if err := w.run(n.next, item); err != nil {
			return err
		}
	}
	if level >= n.to {
		return nil
	}
	return each(n, children(item), func(n *node, child jsonb.Value) error { return w.descend(n, child, level+1) })
}
