// Package federate decides where each part of a plan runs. A SQL source gets the largest subtrees that it computes
// exactly; the rest is ordered and staged so that few rows have to move.
package federate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/planner/internal/estimate"
	"github.com/pgweir/pgweir/planner/internal/eval"
	"github.com/pgweir/pgweir/planner/internal/optimizer"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
)

// Options steer the planning of one statement.
type Options struct {
	Scope     eval.Scope
	Functions *function.Registry
	Samples   *estimate.Samples
	// Pushdown, when false, makes every source a plain scan.
	Pushdown bool
	// MaxKeys is the most join keys that one filter sends to a source.
	MaxKeys int
	// Connections is the most over which one table is read.
	Connections int
	Offload     Offload
}

// Plan is a statement ready to run. Its leaves are Remotes, and scans of tables that run no SQL.
type Plan struct {
	Root plan.Node
	// Notes say why parts stayed local.
	Notes     []string
	Estimator *estimate.Estimator
	// Engine says which was chosen and why, unless that is the local one by the setting. Offloaded says that twins are read.
	Engine    string
	Offloaded bool
}

type planner struct {
	Options
	*estimate.Estimator
	names     *plan.Namer
	notes     []string
	lastStage StageID
	engine    string
	offloaded bool
}

// Split plans an optimized query. It fails only if the statement is cancelled, or a cluster that it needs cannot be asked.
func Split(root plan.Node, options Options) (*Plan, error) {
	p := &planner{Options: options, Estimator: estimate.New(options.Scope, options.Samples, root), names: plan.NamerAfter(root)}
	root, err := p.offload(root)
	if err != nil {
		return nil, err
	} else if p.offloaded { // the estimator has noted the WITH queries as they were
		p.Estimator = estimate.New(options.Scope, options.Samples, root)
	}
	root = p.place(root)
	if _, whole := root.(*Remote); !whole && !p.cancelled() {
		if options.Pushdown {
			root = p.shipKeys(optimizer.Prune(root)) // so that the width of rows is known
		}
		root = p.stageShared(p.shareRepeats(p.markSplits(optimizer.Prune(root))))
	}
	return &Plan{Root: root, Notes: p.notes, Estimator: p.Estimator, Engine: p.engine, Offloaded: p.offloaded}, context.Cause(p.Scope.Context)
}

// Whole returns the Remote that runs all of a plan, or nil if no source does.
func Whole(root plan.Node, scope eval.Scope) *Remote {
	remote, _ := (&planner{Options: Options{Scope: scope, Pushdown: true}}).offer(root)
	return remote
}

// cancelled tells a search to return whatever it has, since the plan will not run.
func (p *planner) cancelled() bool { return p.Scope.Context.Err() != nil }

// place returns n with its largest pushable subtrees replaced by Remotes.
func (p *planner) place(n plan.Node) plan.Node {
	if p.cancelled() {
		return n
	}
	remote, reason := p.offer(n)
	if remote != nil {
		return remote
	}
	p.note(reason)
	if !p.Pushdown {
		return plan.MapInputs(n, p.place)
	}
	switch typed := n.(type) {
	case *plan.Filter:
		return p.placeJoins(n)
	case *plan.Join:
		if reorderable(typed) {
			return p.placeJoins(n)
		}
	case *plan.Aggregate:
		return p.placeAggregate(typed)
	case *plan.Limit:
		n = limitEarly(typed)
	case *plan.Project:
		input := p.place(typed.Input)
		project := plan.MapExprs(typed, func(e plan.Expr) plan.Expr {
			input, e = p.joinScalars(input, e)
			return plan.MapSubqueries(e, p.place)
		})
		return project.WithChildren([]plan.Node{input})
	}
	return plan.MapInputs(n, p.place)
}

// offer asks whether one source runs all of n, and if not returns the reason, if there is one to tell.
func (p *planner) offer(n plan.Node) (*Remote, string) {
	if p.cancelled() {
		return nil, ""
	}
	remote, catalogs, local := &Remote{Plan: n, Cols: n.Columns()}, []string(nil), false
	plan.Walk(n, func(n plan.Node) {
		scan, ok := n.(*plan.Scan)
		if !ok {
			return
		}
		if name := scan.Table.Name().Catalog; !slices.Contains(catalogs, name) {
			catalogs = append(catalogs, name)
		}
		table, ok := scan.Table.(catalog.SQLTable)
		if local = local || !ok || remote.Source != nil && remote.Source != table.Source(); !local {
			remote.Source, remote.Catalog = table.Source(), catalogs[0]
		}
	})
	_, bare := n.(*plan.Scan)
	switch {
	case len(catalogs) > 1:
		slices.Sort(catalogs)
		return nil, "no one source has the tables of " + strings.Join(catalogs, " and ")
	case local || remote.Source == nil:
		return nil, ""
	case !p.Pushdown && !bare:
		return nil, "gateway.pushdown is off"
	}
	if _, err := remote.Source.Dialect().Write(n); err != nil {
		return nil, fmt.Sprintf("not sent to %s: %v", remote.Catalog, err)
	}
	return remote, ""
}

func (p *planner) note(reason string) {
	if reason != "" && !slices.Contains(p.notes, reason) {
		p.notes = append(p.notes, reason)
	}
}
