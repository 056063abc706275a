package plan

// UnresolvedTable is a name in FROM that no catalog knows. A resolution rule may answer with a ResolvedTable.
type UnresolvedTable struct {
	Leaf
	Name []string
}

// WithChildren returns n.
func (n *UnresolvedTable) WithChildren([]Node) Node { return n }

// ResolvedTable is a resolution rule's answer to an UnresolvedTable.
type ResolvedTable struct {
	Leaf
	Table Table
}

// WithChildren returns n.
func (n *ResolvedTable) WithChildren([]Node) Node { return n }

// UnresolvedFunction is a call that matches no function. A resolution rule may answer with a ResolvedFunction.
type UnresolvedFunction struct {
	Leaf
	Name []string
	Args []Expr
}

// WithChildren returns n.
func (n *UnresolvedFunction) WithChildren([]Node) Node { return n }

// ResolvedFunction is a resolution rule's answer to an UnresolvedFunction: the call's value.
type ResolvedFunction struct {
	Leaf
	Expr Expr
}

// WithChildren returns n.
func (n *ResolvedFunction) WithChildren([]Node) Node { return n }
