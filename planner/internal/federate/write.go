package federate

import (
	"fmt"
	"slices"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/planner/internal/optimizer"
	"github.com/pgweir/pgweir/sql/dialect"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Write is a statement that changes a table of a SQL source. The source runs it whole, so that its own
// constraints, triggers and locks apply; the inputs that it cannot compute are first copied there.
type Write struct {
	Modify *plan.Modify
	// Inputs go to temporary tables, which Query reads.
	Inputs []*Input
	Query  dialect.Query
	// Direct says that the one input is loaded straight into the target, and Query is not needed.
	Direct bool
}

// Input is a leaf: a query, or the client's COPY data, whose rows are copied to the source.
type Input struct {
	Name string
	Plan plan.Node
	// ReadsSource says that Plan reads the source that is written to.
	ReadsSource bool
	// Locks says that Plan reads the rows that are to be changed.
	Locks    bool
	relation string
}

func (i *Input) Columns() []plan.Column             { return i.Plan.Columns() }
func (i *Input) Children() []plan.Node              { return nil }
func (i *Input) WithChildren([]plan.Node) plan.Node { return i }

// Relation returns the temporary table.
func (i *Input) Relation() string { return i.relation }

// PlanWrite plans an optimized statement for which plan.ModifyOf holds.
func PlanWrite(root plan.Node, functions *function.Registry) (*Write, error) {
	w, refusal := planWhole(root)
	if refusal != nil {
		if keyed := byKey(root, functions); keyed != nil {
			if w, err := planWhole(keyed); err == nil {
				return w, nil
			}
		}
	}
	return w, refusal
}

func planWhole(root plan.Node) (*Write, error) {
	target := plan.ModifyOf(root).Target
	table, ok := target.Table.(catalog.SQLTable)
	if !ok {
		return nil, sqlerr.Unsupported("changing %s", target.Table.Name())
	}
	w := &writePlanner{Write: &Write{}, source: table.Source()}
	root = w.place(root)
	w.Modify = plan.ModifyOf(root)
	var err error
	if w.Query, err = w.source.Dialect().Write(root); err != nil {
		return nil, sqlerr.Unsupported(`this %s in catalog "%s"`, w.Modify.Verb, target.Table.Name().Catalog).
			WithDetail("The source has to run the statement whole, but %v.", err)
	}
	w.Direct = len(w.Inputs) == 1 && w.Modify.Input == w.Inputs[0] && loadsDirectly(w.Modify)
	if w.Modify.Verb == plan.Copy && !w.Direct && !table.Schema().Loadable {
		return nil, sqlerr.Unsupported("this COPY into %s", table.Name()).
			WithDetail("Its columns need an INSERT, which differs from COPY in a view, a foreign table, or a table with rules or row security.")
	}
	return w.Write, nil
}

type writePlanner struct {
	*Write
	source catalog.SQLSource
}

// place replaces the largest parts of n that the source cannot run by Inputs.
func (w *writePlanner) place(n plan.Node) plan.Node {
	own, foreign := false, false
	plan.Walk(n, func(n plan.Node) {
		if scan, ok := n.(*plan.Scan); ok {
			table, ok := scan.Table.(catalog.SQLTable)
			same := ok && table.Source() == w.source
			own, foreign = own || same, foreign || !same
		}
	})
	// DEFAULT means something only where it stands, and a query that reads its surroundings cannot run ahead of them.
	if plan.ModifyOf(n) != nil || slices.ContainsFunc(plan.Exprs(n), isDefault) || !selfContained(n) {
		return plan.MapInputs(n, w.place)
	}
	if _, err := w.source.Dialect().Write(n); !foreign && (err == nil || optimizer.IsOneRow(n)) { // changedRows have no SQL
		return n
	}
	input := &Input{Name: fmt.Sprint("pgweir_input_", len(w.Inputs)+1), Plan: n, ReadsSource: own}
	if changed, ok := n.(*changedRows); ok {
		n, input.Locks = changed.Node, true
	}
	if _, fromClient := n.(*plan.CopyIn); !fromClient {
		input.Plan = &plan.Project{Input: n, Outputs: plan.PassThrough(n.Columns())}
	}
	input.relation, w.Inputs = w.source.Dialect().TemporaryTable(input.Name), append(w.Inputs, input)
	return input
}

func isDefault(e plan.Expr) bool {
	_, ok := e.(*plan.Default)
	return ok
}

// loadsDirectly reports whether a bulk load of the input's columns does just what the statement does.
func loadsDirectly(n *plan.Modify) bool {
	schema, action, columns := n.Target.Table.Schema(), n.Actions[0], n.Input.Columns()
	plain := n.Verb == plan.Copy || n.Verb == plan.Insert && schema.Loadable && action.Overriding != "USER"
	if !plain || n.Conflict != nil || len(n.Returning) > 0 || len(action.Set) == 0 || len(action.Set) != len(columns) {
		return false
	}
	for i, a := range action.Set {
		c := schema.Columns[a.Ordinal]
		if !plan.SameExpr(a.Value, columns[i].Ref()) || c.Read != "" || c.Generated || c.AlwaysIdentity && action.Overriding == "" {
			return false
		}
	}
	return true
}
