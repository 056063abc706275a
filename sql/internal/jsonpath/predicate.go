package jsonpath

import (
	"context"
	"strings"

	"github.com/pgweir/pgweir/sql/types/jsonb"
)

// truth is a value of three-valued logic, in the order in which AND is the least and OR the greatest.
type truth int8

const (
	no truth = iota - 1
	unknown
	yes
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

func (t truth) value() jsonb.Value {
	if t == unknown {
		return jsonb.Value{}
	}
	return jsonb.NewBool(t == yes)
}

// failed is the outcome of a predicate whose operand has an error.
func failed(err error) (truth, error) {
	if IsMismatch(err) {
		return unknown, nil
	}
	return unknown, err
}

// test evaluates a predicate. With an error the answer is unknown.
func (w walk) test(n *node, item jsonb.Value) (truth, error) {
	switch n.kind {
	case comparison, startsWith, likeRegex:
		return w.testPairs(n, item)
	case exists:
		found, err := w.any(n.args[0], item)
		if err != nil {
			return failed(err)
		}
		return truthOf(found), nil
	}
	first, err := w.test(n.args[0], item)
	switch {
	case err != nil || n.kind == and && first == no || n.kind == or && first == yes:
		return first, err
	case n.kind == not:
		return -first, nil
	case n.kind == isUnknown:
		return truthOf(first == unknown), nil
	}
	second, err := w.test(n.args[1], item)
	if n.kind == and && err == nil {
		return min(first, second), nil
	}
	return max(first, second), err
}

// testPairs asks whether any left item and any right item pass. In strict mode one unknown pair makes that unknown.
func (w walk) testPairs(n *node, item jsonb.Value) (truth, error) {
	lefts, err := w.operands(n.args[0], item)
	rights := []jsonb.Value{n.value}
	if err == nil && n.kind == comparison {
		rights, err = w.operands(n.args[1], item)
	} else if err == nil && n.kind == startsWith {
		rights, err = w.all(n.args[1], item)
	}
	if err != nil {
		return failed(err)
	}
	best := no
	for _, left := range lefts {
		if w.ctx.Err() != nil {
			return unknown, context.Cause(w.ctx)
		}
		for _, right := range rights {
			answer, err := w.testPair(n, left, right)
			if err != nil || answer == yes && w.lax || answer == unknown && !w.lax {
				return answer, err
			}
			best = max(best, answer)
		}
	}
	return best, nil
}

func (w walk) testPair(n *node, left, right jsonb.Value) (truth, error) {
	switch {
	case n.kind == comparison:
		return compare(n.text, left, right), nil
	case left.Kind() != jsonb.String || right.Kind() != jsonb.String:
		return unknown, nil
	case n.kind == startsWith:
		return truthOf(strings.HasPrefix(left.Str(), right.Str())), nil
	}
	n.pattern.Reset(w.ctx, left.Str())
	matches, err := n.pattern.Test()
	if err != nil {
		return unknown, err
	}
	return truthOf(matches), nil
}

func compare(operator string, left, right jsonb.Value) truth {
	switch {
	case left.Kind() != right.Kind() && (left.Kind() == jsonb.Null || right.Kind() == jsonb.Null):
		return truthOf(operator == "!=")
	case left.Kind() != right.Kind() || !left.IsScalar():
		return unknown
	}
	switch order := jsonb.Compare(left, right); {
	case order == 0:
		return truthOf(operator == "==" || operator == "<=" || operator == ">=")
	case order < 0:
		return truthOf(operator == "!=" || operator[0] == '<')
	}
	return truthOf(operator == "!=" || operator[0] == '>')
}
