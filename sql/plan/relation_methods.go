package plan

import "slices"

// changed returns a copy of n to which change was applied.
func changed[N any](n *N, change func(*N)) *N {
	c := *n
	change(&c)
	return &c
}

func (n *Scan) Columns() []Column        { return n.Cols }
func (n *Scan) Children() []Node         { return nil }
func (n *Scan) WithChildren([]Node) Node { return n }

func (n *Values) Columns() []Column        { return n.Cols }
func (n *Values) Children() []Node         { return nil }
func (n *Values) WithChildren([]Node) Node { return n }
func (n *Values) Exprs() []Expr            { return slices.Concat(n.Rows...) }
func (n *Values) WithExprs(e []Expr) Node {
	rows := make([][]Expr, len(n.Rows))
	for i := range rows {
		rows[i] = e[i*len(n.Cols) : (i+1)*len(n.Cols)]
	}
	return &Values{Cols: n.Cols, Rows: rows}
}

func (n *Filter) Columns() []Column          { return n.Input.Columns() }
func (n *Filter) Children() []Node           { return []Node{n.Input} }
func (n *Filter) WithChildren(c []Node) Node { return &Filter{Input: c[0], Cond: n.Cond} }
func (n *Filter) Exprs() []Expr              { return []Expr{n.Cond} }
func (n *Filter) WithExprs(e []Expr) Node    { return &Filter{Input: n.Input, Cond: e[0]} }

func (n *Project) Columns() []Column { return columnsOf(n.Outputs) }
func (n *Project) Children() []Node  { return []Node{n.Input} }
func (n *Project) WithChildren(c []Node) Node {
	return &Project{Input: c[0], Outputs: n.Outputs, View: n.View}
}
func (n *Project) Exprs() []Expr { return exprsOf(n.Outputs) }
func (n *Project) WithExprs(e []Expr) Node {
	return &Project{Input: n.Input, Outputs: withExprs(n.Outputs, e), View: n.View}
}

func (n *Join) Columns() []Column { return slices.Clip(appendColumns(nil, n)) }

// appendColumns gathers the columns of a tree of joins without copying them at each level.
func appendColumns(columns []Column, n Node) []Column {
	join, ok := n.(*Join)
	switch {
	case !ok:
		return append(columns, n.Columns()...)
	case join.Kind == SemiJoin || join.Kind == AntiJoin:
		return appendColumns(columns, join.Left)
	}
	return appendColumns(appendColumns(columns, join.Left), join.Right)
}

func (n *Join) Children() []Node { return []Node{n.Left, n.Right} }
func (n *Join) WithChildren(c []Node) Node {
	return &Join{Kind: n.Kind, Left: c[0], Right: c[1], Cond: n.Cond}
}
func (n *Join) Exprs() []Expr           { return []Expr{n.Cond} }
func (n *Join) WithExprs(e []Expr) Node { return changed(n, func(n *Join) { n.Cond = e[0] }) }

func (n *Aggregate) Columns() []Column { return columnsOf(slices.Concat(n.Keys, n.Outputs)) }
func (n *Aggregate) Children() []Node  { return []Node{n.Input} }
func (n *Aggregate) WithChildren(c []Node) Node {
	return changed(n, func(n *Aggregate) { n.Input = c[0] })
}
func (n *Aggregate) Exprs() []Expr { return exprsOf(slices.Concat(n.Keys, n.Outputs)) }
func (n *Aggregate) WithExprs(e []Expr) Node {
	return &Aggregate{Input: n.Input, Keys: withExprs(n.Keys, e), Outputs: withExprs(n.Outputs, e[len(n.Keys):]), Sets: n.Sets}
}

func (n *Window) Columns() []Column          { return slices.Concat(n.Input.Columns(), columnsOf(n.Outputs)) }
func (n *Window) Children() []Node           { return []Node{n.Input} }
func (n *Window) WithChildren(c []Node) Node { return &Window{Input: c[0], Outputs: n.Outputs} }
func (n *Window) Exprs() []Expr              { return exprsOf(n.Outputs) }
func (n *Window) WithExprs(e []Expr) Node {
	return &Window{Input: n.Input, Outputs: withExprs(n.Outputs, e)}
}

// Added returns the columns that n adds to its input's.
func (n *Expand) Added() []Column {
	var added []Column
	for _, call := range n.Calls {
		added = append(added, call.Cols...)
	}
	return append(added, n.Ordinality...)
}
func (n *Expand) Columns() []Column          { return slices.Concat(n.Input.Columns(), n.Added()) }
func (n *Expand) Children() []Node           { return []Node{n.Input} }
func (n *Expand) WithChildren(c []Node) Node { return changed(n, func(n *Expand) { n.Input = c[0] }) }
func (n *Expand) Exprs() []Expr {
	exprs := make([]Expr, len(n.Calls))
	for i, call := range n.Calls {
		exprs[i] = call.Expr
	}
	return exprs
}

func (n *Expand) WithExprs(e []Expr) Node {
	calls := slices.Clone(n.Calls)
	for i := range calls {
		calls[i].Expr = e[i]
	}
	return &Expand{Input: n.Input, Calls: calls, Ordinality: n.Ordinality}
}

func (n *Sort) Columns() []Column          { return n.Input.Columns() }
func (n *Sort) Children() []Node           { return []Node{n.Input} }
func (n *Sort) WithChildren(c []Node) Node { return &Sort{Input: c[0], Keys: n.Keys} }
func (n *Sort) Exprs() []Expr {
	exprs := make([]Expr, len(n.Keys))
	for i, key := range n.Keys {
		exprs[i] = key.Expr
	}
	return exprs
}

func (n *Sort) WithExprs(e []Expr) Node {
	keys := slices.Clone(n.Keys)
	for i := range keys {
		keys[i].Expr = e[i]
	}
	return &Sort{Input: n.Input, Keys: keys}
}

func (n *Limit) Columns() []Column          { return n.Input.Columns() }
func (n *Limit) Children() []Node           { return []Node{n.Input} }
func (n *Limit) WithChildren(c []Node) Node { return changed(n, func(n *Limit) { n.Input = c[0] }) }
func (n *Limit) Exprs() []Expr              { return []Expr{n.Count, n.Offset} }
func (n *Limit) WithExprs(e []Expr) Node    { return &Limit{Input: n.Input, Count: e[0], Offset: e[1]} }

func (n *SetOp) Columns() []Column          { return n.Cols }
func (n *SetOp) Children() []Node           { return n.Inputs }
func (n *SetOp) WithChildren(c []Node) Node { return changed(n, func(n *SetOp) { n.Inputs = c }) }

func (n *With) Columns() []Column          { return n.Body.Columns() }
func (n *With) Children() []Node           { return []Node{n.Def, n.Body} }
func (n *With) WithChildren(c []Node) Node { return &With{ID: n.ID, Def: c[0], Body: c[1]} }

func (n *Recursive) Columns() []Column { return n.Cols }
func (n *Recursive) Children() []Node  { return []Node{n.Anchor, n.Step} }
func (n *Recursive) WithChildren(c []Node) Node {
	return changed(n, func(n *Recursive) { n.Anchor, n.Step = c[0], c[1] })
}

func (n *CTERef) Columns() []Column        { return n.Cols }
func (n *CTERef) Children() []Node         { return nil }
func (n *CTERef) WithChildren([]Node) Node { return n }
