package optimizer

import (
	"slices"

	"github.com/pgweir/pgweir/sql/plan"
)

func simplifyNodes(root plan.Node) plan.Node {
	return plan.Transform(root, func(n plan.Node) plan.Node {
		for _, rule := range []func(plan.Node) plan.Node{
			mergeProjects, dropPassThrough, flattenUnions, expandInPlace, limitBeforeProject, inlineRenames,
		} {
			n = rule(n)
		}
		return n
	})
}

// mergeProjects makes one projection of two. It is legal unless that would repeat work or a volatile call,
// or move a subquery into a CASE arm.
func mergeProjects(n plan.Node) plan.Node {
	outer, ok := n.(*plan.Project)
	if !ok {
		return n
	}
	inner, ok := outer.Input.(*plan.Project)
	if !ok {
		return n
	}
	uses := map[plan.ColumnID]int{}
	for _, o := range outer.Outputs {
		plan.WalkExpr(o.Expr, func(e plan.Expr) {
			if ref, ok := e.(*plan.ColumnRef); ok {
				uses[ref.ID]++
			}
		})
	}
	renames := !slices.ContainsFunc(outer.Outputs, func(o plan.Output) bool { return !isColumn(o.Expr) })
	insideSubquery := slices.ContainsFunc(outer.Outputs, func(o plan.Output) bool { return plan.HasSubquery(o.Expr) })
	for _, o := range inner.Outputs {
		_, constant := o.Expr.(*plan.Const)
		movable := uses[o.ID] == 1 && (renames || !insideSubquery && !IsLarge(o.Expr) && !plan.IsVolatile(o.Expr) && !plan.HasSubquery(o.Expr))
		if !movable && !constant && !isColumn(o.Expr) {
			return n
		}
	}
	definitions := plan.Definitions(inner.Outputs)
	merged := plan.MapExprs(outer, func(e plan.Expr) plan.Expr { return plan.Substitute(e, definitions) })
	return merged.WithChildren([]plan.Node{inner.Input})
}

func isColumn(e plan.Expr) bool {
	_, ok := e.(*plan.ColumnRef)
	return ok
}

// dropPassThrough removes a projection that only hides columns, below a node that reads columns by id.
func dropPassThrough(n plan.Node) plan.Node {
	switch n.(type) {
	case *plan.Join, *plan.Aggregate:
		return plan.MapChildren(n, func(child plan.Node) plan.Node {
			project, ok := child.(*plan.Project)
			if !ok || slices.ContainsFunc(project.Outputs, func(o plan.Output) bool { return !plan.SameExpr(o.Expr, o.Ref()) }) {
				return child
			}
			return project.Input
		})
	}
	return n
}

// inlineRenames lifts a projection that only renames above an inner join, so that the joins on both sides
// of a subquery or an inlined CTE are ordered as one.
func inlineRenames(n plan.Node) plan.Node {
	join, ok := n.(*plan.Join)
	if !ok || join.Kind != plan.InnerJoin || join.IsLateral() {
		return n
	}
	var outputs []plan.Output
	inputs, lifted := slices.Clone(join.Children()), false
	for i, input := range inputs {
		project, ok := input.(*plan.Project)
		if ok && !slices.ContainsFunc(project.Outputs, func(o plan.Output) bool { return !isColumn(o.Expr) }) {
			outputs, inputs[i], lifted = append(outputs, project.Outputs...), project.Input, true
		} else {
			outputs = append(outputs, plan.PassThrough(input.Columns())...)
		}
	}
	if !lifted {
		return n
	}
	cond := plan.Substitute(join.Cond, plan.Definitions(outputs))
	return &plan.Project{Input: &plan.Join{Left: inputs[0], Right: inputs[1], Cond: cond}, Outputs: outputs}
}

// flattenUnions makes one union of a chain. UNION ALL may not absorb a UNION, which removes duplicates.
func flattenUnions(n plan.Node) plan.Node {
	union, ok := n.(*plan.SetOp)
	if !ok || union.Kind != plan.Union {
		return n
	}
	var inputs []plan.Node
	for _, input := range union.Inputs {
		bare := input
		if project, ok := input.(*plan.Project); ok && slices.EqualFunc(project.Outputs, project.Input.Columns(),
			func(o plan.Output, c plan.Column) bool { return plan.SameExpr(o.Expr, c.Ref()) }) {
			bare = project.Input
		}
		if inner, ok := bare.(*plan.SetOp); ok && inner.Kind == plan.Union && (inner.All || !union.All) {
			inputs = append(inputs, inner.Inputs...)
		} else {
			inputs = append(inputs, input)
		}
	}
	return union.WithChildren(inputs)
}

// expandInPlace turns FROM t, f(t.x) from a lateral join into an expansion of t's rows.
func expandInPlace(n plan.Node) plan.Node {
	join, ok := n.(*plan.Join)
	if !ok || join.Kind != plan.InnerJoin {
		return n
	}
	expand, ok := join.Right.(*plan.Expand)
	if !ok || !IsOneRow(expand.Input) || !join.IsLateral() {
		return n
	}
	return plan.Where(expand.WithChildren([]plan.Node{join.Left}), join.Cond)
}

// IsOneRow reports whether n is one row of no columns.
func IsOneRow(n plan.Node) bool {
	values, ok := n.(*plan.Values)
	return ok && len(values.Rows) == 1 && len(values.Cols) == 0
}

// limitBeforeProject moves a limit toward the source, past a projection, which keeps every row and their order.
func limitBeforeProject(n plan.Node) plan.Node {
	limit, ok := n.(*plan.Limit)
	if !ok {
		return n
	}
	project, ok := limit.Input.(*plan.Project)
	if !ok || slices.ContainsFunc(project.Exprs(), plan.HasSubquery) || slices.ContainsFunc(project.Exprs(), plan.IsVolatile) {
		return n
	}
	return project.WithChildren([]plan.Node{limitBeforeProject(limit.WithChildren([]plan.Node{project.Input}))})
}
