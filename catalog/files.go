package catalog

import (
	"context"

	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/plan"
)

// FileTable is a table whose rows lie in immutable files. The planner prunes them, and skips their deleted rows.
type FileTable interface {
	plan.Table
	// Files lists the files in the order of their rows. Every call gives the same list.
	Files(ctx context.Context) ([]*plan.DataFile, error)
	// ReadFile reads columns of every row of a file, deleted ones too. There may be no columns, when only the rows count.
	ReadFile(ctx context.Context, file *plan.DataFile, ordinals []int) (batch.Reader, error)
}
