package planner

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/pgweir/pgweir/planner/internal/explain"
	"github.com/pgweir/pgweir/sql/plan"
)

// ruleTrace records what the rules do to one statement, for EXPLAIN (RULES). A nil one records nothing.
type ruleTrace struct{ rules []ruleRecord }

type ruleRecord struct {
	phase, name   string
	runs, changes int
	time          time.Duration
	// first is the rule's place among those that changed the plan, from 1.
	first int
}

func (t *ruleTrace) clone() *ruleTrace {
	if t == nil {
		return nil
	}
	return &ruleTrace{slices.Clone(t.rules)}
}

// watch returns rules that do the same, and are recorded.
func (t *ruleTrace) watch(phase string, rules ...Rule) []Rule {
	if t == nil {
		return rules
	}
	watched := make([]Rule, len(rules))
	for i, rule := range rules {
		watched[i] = Rule{Name: rule.Name, Apply: func(ctx context.Context, s Session, n plan.Node) (plan.Node, error) {
			started := time.Now()
			result, err := rule.Apply(ctx, s, n)
			took := time.Since(started)
			// Some rules rebuild a plan just as it was.
			t.record(phase, rule.Name, took, err == nil && !reflect.DeepEqual(result, n))
			return result, err
		}}
	}
	return watched
}

func (t *ruleTrace) record(phase, name string, took time.Duration, changed bool) {
	i := slices.IndexFunc(t.rules, func(r ruleRecord) bool { return r.phase == phase && r.name == name })
	if i < 0 {
		i, t.rules = len(t.rules), append(t.rules, ruleRecord{phase: phase, name: name})
	}
	r := &t.rules[i]
	r.runs, r.time = r.runs+1, r.time+took
	if changed {
		if r.changes == 0 {
			r.first = len(t.effective()) + 1
		}
		r.changes++
	}
}

// effective returns the rules that changed the plan, in the order in which they first did.
func (t *ruleTrace) effective() []ruleRecord {
	rules := slices.DeleteFunc(slices.Clone(t.rules), func(r ruleRecord) bool { return r.changes == 0 })
	slices.SortFunc(rules, func(a, b ruleRecord) int { return a.first - b.first })
	return rules
}

func (t *ruleTrace) lines(parsing plan.Parsing) []string {
	lines := []string{"Parser: none, since the statement was prepared"}
	if parsing.Parser != "" {
		lines[0] = fmt.Sprintf("Parser: %s  (time=%s)", parsing.Parser, explain.Milliseconds(parsing.Time))
	}
	if len(parsing.Rewriters) > 0 {
		lines = append(lines, "  Rewritten by: "+strings.Join(parsing.Rewriters, ", "))
	}
	for _, r := range t.effective() {
		lines = append(lines, fmt.Sprintf("Rule: %s  (phase=%s runs=%d changes=%d time=%s)", r.name, r.phase, r.runs, r.changes, explain.Milliseconds(r.time)))
	}
	return lines
}
