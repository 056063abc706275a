package dialect

import (
	"strings"

	"github.com/pgweir/pgweir/sql/plan"
)

func (w *writer) setOperation(n *plan.SetOp) *block {
	w.need(setOperations)
	sql := w.combine(string(n.Kind), n.All, n.Inputs)
	var inputs [][]plan.Column
	for _, input := range n.Inputs {
		inputs = append(inputs, input.Columns())
	}
	for _, c := range n.Cols {
		if n.Kind != plan.Union || !n.All {
			w.needWhole(w.groups, "group", c.Ref())
		}
	}
	w.mergeInputs(n.Cols, inputs...)
	return w.source("("+sql+")", n.Cols)
}

func (w *writer) combine(operator string, all bool, inputs []plan.Node) string {
	if all {
		operator += " ALL"
	}
	parts := make([]string, len(inputs))
	for i, input := range inputs {
		parts[i] = "(" + w.detached(input) + ")"
	}
	return strings.Join(parts, " "+operator+" ")
}
