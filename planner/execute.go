package planner

import (
	"context"
	"errors"
	"runtime"
	"strconv"
	"sync/atomic"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/planner/internal/eval"
	"github.com/pgweir/pgweir/planner/internal/execute"
	"github.com/pgweir/pgweir/planner/internal/federate"
	"github.com/pgweir/pgweir/planner/internal/interpret"
	"github.com/pgweir/pgweir/planner/internal/optimizer"
	"github.com/pgweir/pgweir/planner/internal/sequences"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/seal"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// execution is one statement on its way from an analyzed plan to rows.
type execution struct {
	seal.Mark
	*Planner
	session   Session
	scope     eval.Scope
	statement *Statement
	args      []types.Datum
	trace     *ruleTrace
	// dry says that the statement is only planned, and so may run no command.
	dry bool
	// local keeps it from a cluster, whatever the session has chosen.
	local bool
}

// Execute starts a statement. binary has the format of each column, and nil means text.
// ctx governs the whole life of the cursor; cancel it with a cause to choose the error.
func (p *Planner) Execute(ctx context.Context, s Session, stmt *Statement, args []types.Datum, binary []bool) (Cursor, error) {
	for {
		// A statement is stale only after it has gained a lock or a change, so this ends.
		c, err := p.execute(ctx, s, stmt, args, binary)
		if !errors.Is(err, catalog.ErrStale) {
			return c, err
		}
		if stmt, err = p.again(ctx, s, stmt); err != nil {
			return nil, err
		}
	}
}

func (p *Planner) execute(ctx context.Context, s Session, stmt *Statement, args []types.Datum, binary []bool) (_ Cursor, err error) {
	c := &cursor{ctx: ctx}
	defer func() {
		if err != nil {
			if c.Close(); !errors.Is(err, catalog.ErrStale) {
				err = c.cause(err)
			}
		}
	}()
	defer sqlerr.Recover(&err, "execution")
	x := execution{Planner: p, session: s, scope: eval.Scope{Context: ctx, Env: s}, statement: stmt, args: args}
	if started, err := x.startGeneric(c, binary); err != nil {
		return nil, err
	} else if started {
		return c, nil
	}
	root := stmt.withArguments(stmt.root, args)
	if command := x.commandFor(root); command != nil {
		outcome, err := command(ctx, s, x)
		if err != nil {
			return nil, err
		}
		c.tag, c.rows = outcome.Tag, newEncoder(execute.Fixed(outcome.Rows), stmt.Columns, binary, s.Format())
		return c, nil
	}
	if plan.ModifyOf(root) != nil {
		err = x.write(c, root, binary)
	} else {
		err = x.query(c, root, binary)
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

// query gives c a query's rows. c must be closed even if that fails.
// It may start the query again in another way, but never repeats a command or a volatile call such as nextval.
func (x execution) query(c *cursor, root plan.Node, binary []bool) error {
	root, err := x.runCommands(root)
	if err != nil {
		return err
	}
	var effects atomic.Bool
	if optimizer.IsVolatile(root) { // the engine's own volatile functions have no effects
		x.scope.Effects = &effects
	}
	if err = x.start(c, root, x.pushdown(), binary); err == nil {
		return nil
	}
	repeatable := func() bool {
		c.Close()
		return !effects.Load()
	}
	if c.run != nil && c.run.Offloaded() && clusterGaveUp(err) && repeatable() {
		x.session.Notice(sqlerr.New(sqlerr.SuccessfulCompletion, "the query starts again on the local engine").WithDetail("%s", sqlerr.From(err).Message))
		x.local = true
		err = x.start(c, root, true, binary)
	}
	// A source has limits of its own, such as SQLite's 64 tables in a join. Plain scans are within them.
	if x.pushdown() && (sqlerr.Is(err, sqlerr.StatementTooComplex) || sqlerr.Is(err, sqlerr.TooManyColumns)) && repeatable() {
		err = x.start(c, root, false, binary)
	}
	return err
}

func (x execution) start(c *cursor, root plan.Node, pushdown bool, binary []bool) error {
	federated, err := x.plan(root, pushdown)
	if err != nil {
		return err
	}
	c.run = execute.New(federated, x.scope, x.session, x.engine, false)
	if c.rows, err = c.run.Wire(binary); c.rows != nil || err != nil {
		return err
	}
	rows, err := c.run.Start()
	if err == nil {
		c.rows = newEncoder(rows, root.Columns(), binary, x.session.Format())
	}
	return err
}

func (x execution) commandFor(root plan.Node) Command {
	switch n := root.(type) {
	case *plan.Explain:
		return func(context.Context, Session, plan.Runner) (Outcome, error) { return x.explain(n) }
	case *plan.CopyOut:
		return func(context.Context, Session, plan.Runner) (Outcome, error) { return x.copyOut(n) }
	case *ddl.Command:
		return func(context.Context, Session, plan.Runner) (Outcome, error) { return x.define(n) }
	}
	return x.command(root)
}

func (x execution) pushdown() bool {
	setting, _ := x.session.Setting("gateway.pushdown")
	return setting != "off"
}

func (x execution) optimize(root plan.Node) (plan.Node, error) {
	ctx := x.scope.Context
	var builtin []Rule
	for _, rule := range (&optimizer.Optimizer{Scope: x.scope, Functions: x.config.Functions}).Rules() {
		builtin = append(builtin, Rule{Name: rule.Name, Apply: func(_ context.Context, _ Session, n plan.Node) (plan.Node, error) { return rule.Apply(n) }})
	}
	builtin = x.trace.watch("optimizer", builtin...)
	root, err := x.runCommands(root)
	if err != nil {
		return nil, err
	}
	optimized, _, err := once(ctx, x.session, builtin, root)
	if err != nil {
		return nil, err
	}
	// Injected rules see conditions next to their tables, and what they write is tidied in turn.
	if root, err = untilSettled(ctx, x.session, x.trace.watch("optimizer", x.config.Rules.Optimizer...), optimized); err == nil && root != optimized {
		root, _, err = once(ctx, x.session, builtin, root)
	}
	return root, err
}

// plan optimizes a query and splits it among its sources.
func (x execution) plan(root plan.Node, pushdown bool) (*federate.Plan, error) {
	root, err := x.optimize(root)
	if err == nil {
		err = sequences.CheckOrder(root)
	}
	if err != nil {
		return nil, err
	}
	return federate.Split(interpret.Carve(root, x.scope), federate.Options{
		Scope: x.scope, Functions: x.config.Functions, Samples: x.samples, Pushdown: pushdown, Offload: x.offload(),
		MaxKeys: x.number("gateway.max_shipped_keys"), Connections: min(x.number("gateway.scan_connections"), runtime.GOMAXPROCS(0)),
	})
}

func (x execution) number(name string) int {
	setting, _ := x.session.Setting(name)
	n, _ := strconv.Atoi(setting) // it was checked when it was set
	return n
}

// drain runs a plan to its end, and returns the finished run.
func (x execution) drain(federated *federate.Plan, nested bool, each func([]types.Datum) error) (*execute.Run, error) {
	run := execute.New(federated, x.scope, x.session, x.engine, nested)
	defer run.Close()
	rows, err := run.Start()
	if err != nil {
		return nil, err
	}
	return run, execute.Each(rows, each)
}

// Query runs a query for a command.
func (x execution) Query(ctx context.Context, query plan.Node, each func(row []types.Datum) error) error {
	x.scope.Context = ctx
	stmt, err := x.Analyze(ctx, x.session, query, nil)
	if err != nil {
		return err
	}
	if !x.isQuery(stmt.root) {
		return sqlerr.Unsupported("a statement other than a query inside a command")
	}
	federated, err := x.plan(stmt.root, x.pushdown())
	if err == nil {
		_, err = x.drain(federated, true, each)
	}
	return err
}
