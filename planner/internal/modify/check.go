package modify

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/planner/internal/eval"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// checkAssignable refuses values for the columns that compute their own.
func checkAssignable(node *plan.Modify) error {
	columns := node.Target.Table.Schema().Columns
	for _, action := range actionsOf(node) {
		for _, a := range action.Set {
			c := columns[a.Ordinal]
			if !c.Generated && (!c.AlwaysIdentity || action.Overriding != "") || alwaysDefault(a.Value, node.Input) {
				continue
			}
			err := sqlerr.New(sqlerr.GeneratedAlways, "column %q can only be updated to DEFAULT", c.Name)
			if action.Verb == plan.Insert {
				err = sqlerr.New(sqlerr.GeneratedAlways, "cannot insert a non-DEFAULT value into column %q", c.Name)
			}
			if c.Generated {
				return err.WithDetail("Column %q is a generated column.", c.Name)
			}
			if action.Verb == plan.Insert {
				err = err.WithHint("Use OVERRIDING SYSTEM VALUE to override.")
			}
			return err.WithDetail("Column %q is an identity column defined as GENERATED ALWAYS.", c.Name)
		}
	}
	return nil
}

func alwaysDefault(value plan.Expr, input plan.Node) bool {
	ref, isRef := value.(*plan.ColumnRef)
	if values, ok := input.(*plan.Values); ok && isRef {
		i := slices.IndexFunc(values.Cols, func(c plan.Column) bool { return c.ID == ref.ID })
		return i >= 0 && !slices.ContainsFunc(values.Rows, func(row []plan.Expr) bool { return !isDefault(row[i]) })
	}
	return isDefault(value)
}

// completion finishes a table's rows.
type completion struct {
	table     plan.Table
	schema    *plan.Schema
	format    *types.Format
	generated map[int]eval.Func
	required  []int
	checks    []eval.Func
}

// Complete returns a function that computes a row's generated columns, and checks NOT NULL and CHECK.
func Complete(work catalog.Work, table plan.Table) (_ func(row []types.Datum) error, err error) {
	c := &completion{table: table, schema: table.Schema(), format: work.Format(), generated: map[int]eval.Func{}}
	for i, column := range c.schema.Columns {
		if column.NotNull {
			c.required = append(c.required, i)
		}
		if column.Generated {
			if c.generated[i], _, err = work.Compile(column.Default, c.schema, column.Type); err != nil {
				return nil, err
			}
		}
	}
	for _, check := range c.schema.Checks {
		holds, _, err := work.Compile(check.SQL, c.schema, types.Of(types.Bool))
		if err != nil {
			return nil, err
		}
		c.checks = append(c.checks, holds)
	}
	return c.finish, nil
}

func (c *completion) finish(row []types.Datum) (err error) {
	for i := 0; len(c.generated) > 0 && i < len(row); i++ {
		if value := c.generated[i]; value != nil {
			if row[i], err = value(row); err != nil {
				return err
			}
		}
	}
	for _, i := range c.required {
		if row[i] == nil {
			name := c.schema.Columns[i].Name
			failure := sqlerr.New(sqlerr.NotNullViolation, "null value in column %q of relation %q violates not-null constraint", name, c.table.Name().Table)
			failure.Column = name
			return c.failing(row, failure)
		}
	}
	for i, holds := range c.checks {
		if verdict, err := holds(row); err != nil {
			return err
		} else if verdict == false {
			name := c.schema.Checks[i].Name
			failure := sqlerr.New(sqlerr.CheckViolation, "new row for relation %q violates check constraint %q", c.table.Name().Table, name)
			failure.Constraint = name
			return c.failing(row, failure)
		}
	}
	return nil
}

func (c *completion) failing(row []types.Datum, err *sqlerr.Error) error {
	const maxShown = 64
	texts := make([]string, len(row))
	for i, value := range row {
		if texts[i] = "null"; value != nil {
			texts[i] = string(c.schema.Columns[i].Type.Codec().AppendText(nil, value, c.format))
		}
		if end := maxShown; len(texts[i]) > end {
			for !utf8.RuneStart(texts[i][end]) {
				end--
			}
			texts[i] = texts[i][:end] + "..."
		}
	}
	err.Schema, err.Table = c.table.Name().Namespace, c.table.Name().Table
	return err.WithDetail("Failing row contains (%s).", strings.Join(texts, ", "))
}
