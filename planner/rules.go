package planner

import (
	"context"

	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// maxPasses is how often a batch may repeat before its rules are taken to undo each other.
const maxPasses = 100

// apply runs one rule. A panic, or an error without a SQLSTATE, fails the statement and names the rule.
func (r Rule) apply(ctx context.Context, s Session, n plan.Node) (result plan.Node, err error) {
	defer sqlerr.Recover(&err, "rule "+r.Name)
	switch result, err = r.Apply(ctx, s, n); {
	case sqlerr.Is(err, sqlerr.InternalError):
		return nil, sqlerr.New(sqlerr.InternalError, "rule %s failed: %w", r.Name, err)
	case err == nil && result == nil:
		return nil, sqlerr.New(sqlerr.InternalError, "rule %s returned no plan", r.Name)
	}
	return result, err
}

// once runs each rule of a batch in turn, and returns the name of the last that changed the plan.
func once(ctx context.Context, s Session, batch []Rule, n plan.Node) (_ plan.Node, changedBy string, err error) {
	for _, rule := range batch {
		before := n
		if n, err = rule.apply(ctx, s, n); err == nil {
			err = context.Cause(ctx)
		}
		if err != nil {
			return nil, "", err
		}
		if n != before {
			changedBy = rule.Name
		}
	}
	return n, changedBy, nil
}

// untilSettled repeats a batch until no rule changes the plan.
func untilSettled(ctx context.Context, s Session, batch []Rule, n plan.Node) (_ plan.Node, err error) {
	var changedBy string
	for range maxPasses {
		before := n
		if n, changedBy, err = once(ctx, s, batch, n); err != nil || n == before {
			return n, err
		}
	}
	return nil, sqlerr.New(sqlerr.InternalError, "rule %s still changes the plan after %d passes", changedBy, maxPasses)
}

func (c Check) asRule() Rule {
	return Rule{Name: c.Name, Apply: func(ctx context.Context, s Session, n plan.Node) (plan.Node, error) { return n, c.Apply(ctx, s, n) }}
}
