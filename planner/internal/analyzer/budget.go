package analyzer

import (
	"context"
	"slices"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// maxRelations bounds the FROM items and WITH queries of a statement. The parser sees them as flat lists,
// but each is a level of the plan.
const maxRelations = 5000

// budget is what a statement may still use. Some syntax binds its operands twice, which doubles the work at each nesting.
type budget struct {
	steps, relations int
	// views are those whose text has added to steps.
	views []uint32
}

const baseSteps, stepsPerByte = 200_000, 4

func budgetFor(text string) budget {
	return budget{steps: baseSteps + stepsPerByte*len(text), relations: maxRelations}
}

// extendBudget counts a view's text as the statement's own, once however often the view is read.
func (b *Binder) extendBudget(view uint32, text string) {
	if !slices.Contains(b.left.views, view) {
		b.left.views = append(b.left.views, view)
		b.left.steps += stepsPerByte * len(text)
	}
}

// step accounts for one expression, and ends a statement that was cancelled.
func (b *Binder) step() {
	if b.left.steps--; b.left.steps < 0 {
		fail(nil, sqlerr.StatementTooComplex, "statement is too complex")
	}
	if b.Context.Err() != nil {
		raise(nil, context.Cause(b.Context))
	}
}

// countRelation accounts for one FROM item or WITH query.
func (b *Binder) countRelation() {
	if b.left.relations--; b.left.relations < 0 {
		fail(nil, sqlerr.StatementTooComplex, "a statement can have at most %d FROM items, joins and WITH queries", maxRelations)
	}
	b.step()
}
