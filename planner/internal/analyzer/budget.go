package analyzer

import (
	"context"
	"slices"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

const (
	// maxRelations bounds the FROM items and WITH queries of a statement, and also its subqueries. The parser
	// sees them as flat lists, but each is a level of the plan.
	maxRelations = 5000
	// maxTerms bounds a list whose items are each computed, unlike the constants of an IN list or of VALUES.
	maxTerms = 32_767
	// maxCalls bounds a query's aggregates, its window functions and its windows. Each is compared with those before it.
	maxCalls = 5000
	// maxDepth bounds the nesting of expressions through views, each of which the parser has measured alone.
	maxDepth = 10_000
	// maxTargets and maxTableColumns are PostgreSQL's.
	maxTargets, maxTableColumns = 1664, 1600
)

// budget is what a statement may still use. Some syntax binds its operands twice, which doubles the work at each nesting.
type budget struct {
	steps, relations, subqueries, depth int
	// views are those whose text has added to steps.
	views []uint32
}

const baseSteps, stepsPerByte = 200_000, 4

func budgetFor(text string) budget {
	return budget{steps: baseSteps + stepsPerByte*len(text), relations: maxRelations, subqueries: maxRelations, depth: maxDepth}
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

// countSubquery accounts for one subquery in an expression.
func (b *Binder) countSubquery() {
	b.left.subqueries--
	checkCount(maxRelations-b.left.subqueries, maxRelations, "a statement", "subqueries")
}

// descend accounts for one level of an expression, until ascend.
func (b *Binder) descend() {
	if b.left.depth--; b.left.depth < 0 {
		fail(nil, sqlerr.StatementTooComplex, "stack depth limit exceeded")
	}
}

func (b *Binder) ascend() { b.left.depth++ }

func checkCount(count, most int, whole, parts string) {
	if count > most {
		fail(nil, sqlerr.StatementTooComplex, "%s can have at most %d %s", whole, most, parts)
	}
}

func checkTerms(count int, construct string) { checkCount(count, maxTerms, construct, "terms") }

func checkTargets(count int) {
	if count > maxTargets {
		fail(nil, sqlerr.TooManyColumns, "target lists can have at most %d entries", maxTargets)
	}
}
