package execute

import (
	"context"
	"slices"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/planner/internal/federate"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/plan"
)

// earlyBatches is how many batches a query reads before its turn.
const earlyBatches = 64

// prefetch starts each source's first query, unless that needs keys, so that it works while earlier stages run.
func (r *Run) prefetch() error {
	if len(r.stages) == 0 {
		return nil // the engine starts all feeds of one query together
	}
	var asked []catalog.SQLSource
	for _, remote := range r.inOrder(r.plan.Root, map[federate.StageID]bool{}) {
		if slices.Contains(asked, remote.Source) {
			continue
		}
		if asked = append(asked, remote.Source); len(remote.Keys) == 0 {
			open, err := r.remoteReader(remote)
			if err != nil {
				return err
			}
			r.early[remote] = &early{open: open, reader: batch.Produce(r.scope.Context, earlyBatches, open.drain)}
		}
	}
	return nil
}

// inOrder lists the Remotes of one query of the engine, after those of the stages that it waits for.
func (r *Run) inOrder(query plan.Node, done map[federate.StageID]bool) []*federate.Remote {
	var before, own []*federate.Remote
	await := func(id federate.StageID) {
		if !done[id] {
			done[id], before = true, append(before, r.inOrder(r.stages[id].node.Input, done)...)
		}
	}
	var visit func(plan.Node) plan.Node
	visit = func(n plan.Node) plan.Node {
		var keys []federate.KeyFilter
		switch n := n.(type) {
		case *federate.Stage:
			await(n.ID)
		case *federate.Reread:
			await(n.Stage.ID)
		case *federate.Lookup:
			keys = n.Keys
		case *federate.Remote:
			keys, own = n.Keys, append(own, n)
		default:
			plan.MapInputs(n, visit)
		}
		for _, filter := range keys {
			await(filter.Stage)
		}
		return n
	}
	visit(query)
	return append(before, own...)
}

// early is a query that was started ahead of its turn.
type early struct {
	open opener
	// reader is nil once it has been handed over.
	reader batch.Reader
}

// take returns the running query the first time, and starts it again after that.
func (e *early) take(ctx context.Context) (batch.Reader, error) {
	reader := e.reader
	if e.reader = nil; reader == nil {
		return e.open(ctx)
	}
	context.AfterFunc(ctx, reader.Close)
	return reader, nil
}
