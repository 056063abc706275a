package delta

import (
	"context"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/delta"
	"github.com/pgweir/pgweir/connectors/lake"
	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

type rows = [][]types.Datum

// statement is one of Delta's own statements, on one table.
type statement struct {
	plan.Leaf
	tag     string
	table   target
	columns []plan.Column
	// writes says that it changes the table's folder, and converts that the folder need be no table yet.
	writes, converts bool
	describes        bool
	run              func(call) (rows, error)
}

// call is what a statement runs with.
type call struct {
	ctx     context.Context
	session extensions.Session
	runner  plan.Runner
	// Table is nil for a statement that describes, whose table may be of another format.
	delta.Table
	described lake.Described
}

func (s *statement) Columns() []plan.Column             { return s.columns }
func (s *statement) WithChildren([]plan.Node) plan.Node { return s }

// IsPublic is true because execute asks for the rights, and a path is for superusers anyway.
func (s *statement) IsPublic() bool { return true }

func (s *statement) execute(ctx context.Context, session extensions.Session, run plan.Runner) (outcome extensions.Outcome, err error) {
	c := call{ctx: ctx, session: session, runner: run}
	if s.converts {
		c.Table, err = openFolder(ctx, session, s.table.path)
	} else if s.describes {
		c.described, err = s.table.describe(ctx, session)
	} else {
		c.Table, err = s.table.open(ctx, session)
	}
	if err == nil && s.table.path == "" && s.describes {
		err = session.Require(ctx, c.described.Name(), "SELECT")
	} else if err == nil && s.table.path == "" {
		err = session.Require(ctx, c.Name(), catalog.Ownership)
	}
	if err == nil && s.writes {
		if err = session.RequireAutocommit(s.tag); err == nil {
			err = session.Claim(c.Name(), s.tag)
		}
	}
	if err == nil {
		outcome.Tag = s.tag
		outcome.Rows, err = s.run(c)
	}
	return outcome, err
}

// columnsOf returns columns of one type.
func columnsOf(t types.OID, names ...string) (columns []plan.Column) {
	for _, name := range names {
		columns = append(columns, plan.Column{Name: name, Type: types.Of(t)})
	}
	return columns
}

func vacuum(table target, o delta.VacuumOptions) *statement {
	return &statement{tag: "VACUUM", table: table, writes: !o.DryRun, columns: columnsOf(types.Text, "path"), run: func(c call) (listed rows, _ error) {
		options := o
		checked, _ := c.session.Setting(retentionCheck)
		options.Unchecked = checked == "off"
		urls, err := c.Vacuum(c.ctx, options)
		if !o.DryRun {
			urls = []string{c.Location()}
		}
		for _, url := range urls {
			listed = append(listed, []types.Datum{validText(url)})
		}
		return listed, err
	}}
}

func generate(table target) *statement {
	return &statement{tag: "GENERATE", table: table, writes: true, run: func(c call) (rows, error) { return nil, c.GenerateManifests(c.ctx) }}
}

// convert takes the type of each partition column from a cast.
func convert(folder target, o delta.ConvertOptions, casts []string) *statement {
	return &statement{tag: "CONVERT", table: folder, writes: true, converts: true, run: func(c call) (_ rows, err error) {
		options := delta.ConvertOptions{NoStatistics: o.NoStatistics}
		for i, column := range o.Partition {
			if _, column.Type, err = c.runner.Compile(casts[i], &plan.Schema{}, types.Type{}); err != nil {
				return nil, err
			}
			options.Partition = append(options.Partition, column)
		}
		return nil, c.Convert(c.ctx, c.session, options)
	}}
}

func restore(table target, written *plan.AsOf) *statement {
	columns := columnsOf(types.Int8, "table_size_after_restore", "num_of_files_after_restore", "num_removed_files", "num_restored_files",
		"removed_files_size", "restored_files_size")
	return &statement{tag: "RESTORE", table: table, writes: true, columns: columns, run: func(c call) (rows, error) {
		when, err := written.Resolve(c.session.Format())
		if err != nil {
			return nil, err
		}
		r, err := c.Restore(c.ctx, c.session, when)
		if err != nil {
			return nil, err
		}
		return rows{{r.After.Bytes, r.After.Files, r.Removed.Files, r.Restored.Files, r.Removed.Bytes, r.Restored.Bytes}}, nil
	}}
}

func optimize(table target, o delta.OptimizeOptions) *statement {
	columns := append(columnsOf(types.Text, "path"), columnsOf(types.JSONB, "metrics")...)
	return &statement{tag: "OPTIMIZE", table: table, writes: true, columns: columns, run: func(c call) (rows, error) {
		r, err := c.Optimize(c.ctx, c.session, c.runner, o)
		if err != nil {
			return nil, err
		}
		sizes := func(count delta.FileCount) map[string]int64 {
			return map[string]int64{"totalFiles": count.Files, "totalSize": count.Bytes}
		}
		return rows{{c.Location(), jsonOf(map[string]any{
			"numFilesAdded": r.Added.Files, "numFilesRemoved": r.Removed.Files, "filesAdded": sizes(r.Added), "filesRemoved": sizes(r.Removed),
			"partitionsOptimized": r.Partitions, "numBatches": r.Partitions,
			"totalConsideredFiles": r.Considered, "totalFilesSkipped": r.Considered - r.Removed.Files,
		})}}, nil
	}}
}
