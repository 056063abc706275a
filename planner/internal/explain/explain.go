// Package explain prints a federated plan: what each source is sent, what stays local and why, and what a run moved.
package explain

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/planner/internal/execute"
	"github.com/pgweir/pgweir/planner/internal/federate"
	"github.com/pgweir/pgweir/planner/internal/interpret"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

type printer struct {
	plan    *federate.Plan
	run     *execute.Run
	format  *types.Format
	verbose bool
	names   map[plan.ColumnID]string
	totals  map[string]execute.Fetch
	lines   []string
}

// Lines prints a plan. run, unless nil, is a finished run of it.
func Lines(federated *federate.Plan, run *execute.Run, format *types.Format, verbose bool) []string {
	p := &printer{plan: federated, run: run, format: format, verbose: verbose, names: map[plan.ColumnID]string{}, totals: map[string]execute.Fetch{}}
	p.learnNames(federated.Root)
	p.node(federated.Root, "", "")
	if federated.Engine != "" {
		p.lines = append(p.lines, "Engine: "+federated.Engine)
	}
	for _, note := range federated.Notes {
		p.lines = append(p.lines, "Local because: "+note)
	}
	for _, name := range slices.Sorted(maps.Keys(p.totals)) {
		p.lines = append(p.lines, fmt.Sprintf("Source %s: %s", name, moved(p.totals[name])))
	}
	return p.lines
}

func (p *printer) learnNames(root plan.Node) {
	plan.Walk(root, func(n plan.Node) {
		if remote, ok := n.(*federate.Remote); ok {
			p.learnNames(remote.Plan)
		}
		for _, c := range n.Columns() {
			p.names[c.ID] = c.Name
		}
	})
}

// Milliseconds prints a duration as PostgreSQL's EXPLAIN does.
func Milliseconds(d time.Duration) string { return fmt.Sprintf("%.3f ms", d.Seconds()*1000) }

func moved(f execute.Fetch) string {
	return fmt.Sprintf("rows=%d bytes=%d time=%s", f.Rows, f.Bytes, Milliseconds(f.Time))
}

func (p *printer) node(n plan.Node, indent, arrow string) {
	title, details := p.describe(n)
	p.lines = append(p.lines, fmt.Sprintf("%s%s%s  (rows=%.0f)", indent, arrow, title, p.plan.Estimator.Of(n).Rows))
	indent += strings.Repeat(" ", len(arrow)+2)
	if p.verbose {
		details = append(details, "Output: "+joined(n.Columns(), func(c plan.Column) string { return p.name(c.ID) + " " + c.Type.String() }))
	}
	for _, detail := range details {
		p.lines = append(p.lines, indent+detail)
	}
	for _, child := range n.Children() {
		p.node(child, indent, "->  ")
	}
	for _, e := range plan.Exprs(n) {
		plan.MapSubqueries(e, func(sub plan.Node) plan.Node {
			p.node(sub, indent, "Subquery ->  ")
			return sub
		})
	}
}

func (p *printer) describe(n plan.Node) (title string, details []string) {
	title = strings.TrimPrefix(fmt.Sprintf("%T", n), "*plan.")
	switch n := n.(type) {
	case *federate.Remote:
		return "Remote " + n.Catalog, p.remote(n)
	case *federate.Lookup:
		if title = "Sift by keys"; slices.ContainsFunc(n.Keys, n.Indexed) {
			title = "Index look-up"
		}
		details = []string{"Keys: " + joined(n.Keys, p.keyFilter)}
	case *federate.Reread:
		title = fmt.Sprint("Read stage ", n.Stage.ID, " again")
	case *federate.Stage:
		if title = fmt.Sprint("Stage ", n.ID); p.run != nil {
			details = []string{fmt.Sprint("Stored: rows=", p.run.StageRows(n.ID))}
		}
	case *plan.Scan:
		if _, ok := n.Table.(*interpret.Table); ok {
			return "Query over the system catalogs of " + n.Table.Name().Catalog, nil
		}
		if table, ok := n.Table.(catalog.ExplainedTable); ok && n.Files != nil {
			details = table.Explain(n.Files.Wanted)
		} else if n.Files != nil {
			details = []string{fmt.Sprintf("files: %d of %d", len(n.Files.Kept)-p.skipped(n), len(n.Files.All))}
		}
		return "Scan " + n.Table.Name().String(), append(details, p.fetched(n, n.Table.Name().Catalog)...)
	case *plan.Join:
		return n.Kind.String() + " Join", []string{"On: " + p.expr(n.Cond)}
	case *plan.Aggregate:
		if keys := len(n.Keys); keys > 0 {
			details = []string{"Group by: " + p.list(n.Exprs()[:keys])}
		}
	case *plan.Sort:
		details = []string{"By: " + joined(n.Keys, p.sortKey)}
	case *plan.Filter:
		details = []string{"Where: " + p.expr(n.Cond)}
	case *plan.Limit:
		details = []string{fmt.Sprintf("Count: %s, offset: %s", p.expr(n.Count), p.expr(n.Offset))}
	case *plan.Expand:
		details = []string{"Calls: " + p.list(n.Exprs())}
	case *plan.SetOp:
		if title = string(n.Kind); n.All {
			title += " ALL"
		}
	case *plan.With:
		title = fmt.Sprint("With query ", n.ID)
	case *plan.Recursive:
		title = fmt.Sprint("Recursive query ", n.ID)
	case *plan.CTERef:
		title = fmt.Sprint("Read query ", n.ID)
	}
	return title, details
}

func (p *printer) remote(n *federate.Remote) []string {
	query, _ := n.Query() // it was written once before, when the source accepted it
	var fetch *execute.Fetch
	if p.run != nil {
		fetch = p.run.Fetches[n]
		query.SQL = fetch.SQL
	}
	details := []string{"SQL: " + query.SQL}
	if fetch == nil && n.Connections > 0 || fetch != nil && fetch.Parts > 0 {
		details = append(details, fmt.Sprintf("Split: by blocks, over at most %d connections", n.Connections))
	}
	for i, filter := range n.Keys {
		outcome := fmt.Sprint("at most ", filter.Limit)
		if fetch != nil && fetch.Keys[i] < 0 {
			if outcome = fmt.Sprintf("not sent, the most is %d", filter.Limit); fetch.Keys[i] == execute.KeyRange {
				outcome += "; their range was"
			}
		} else if fetch != nil {
			outcome = fmt.Sprint(fetch.Keys[i], " sent")
		}
		details = append(details, fmt.Sprintf("Keys: %s (%s)", p.keyFilter(filter), outcome))
	}
	return append(details, p.fetched(n, n.Catalog)...)
}

func (p *printer) keyFilter(f federate.KeyFilter) string {
	return fmt.Sprintf("%s among %s of stage %d", p.expr(f.Probe), p.expr(f.Key), f.Stage)
}

func (p *printer) skipped(scan *plan.Scan) int {
	if p.run == nil {
		return 0
	}
	return p.run.Fetches[scan].Skipped
}

func (p *printer) fetched(leaf plan.Node, catalog string) []string {
	if p.run == nil {
		return nil
	}
	fetch, total := p.run.Fetches[leaf], p.totals[catalog]
	p.totals[catalog] = execute.Fetch{Rows: total.Rows + fetch.Rows, Bytes: total.Bytes + fetch.Bytes, Time: total.Time + fetch.Time}
	if fetch.Examined > fetch.Rows {
		return []string{fmt.Sprint("Examined: rows=", fetch.Examined), "Fetched: " + moved(*fetch)}
	}
	return []string{"Fetched: " + moved(*fetch)}
}
