package dialect

import (
	"fmt"

	"github.com/pgweir/pgweir/sql/plan"
)

// Blocks stands in a scan for the rows that a PostgreSQL table has in a range of its blocks. A To of 0 means no end.
type Blocks struct {
	plan.Table
	From, To int64
}

// blockRange returns the conditions that limit a scan to its Blocks, if it has any.
func blockRange(table plan.Table, alias string) []string {
	blocks, ok := table.(*Blocks)
	if !ok {
		return nil
	}
	conds := []string{fmt.Sprintf("(%s.ctid >= '(%d,0)')", alias, blocks.From)}
	if blocks.To > 0 {
		conds = append(conds, fmt.Sprintf("(%s.ctid < '(%d,0)')", alias, blocks.To))
	}
	return conds
}
