package delta

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/pgweir/pgweir/connectors/delta/internal/deltalog"
	"github.com/pgweir/pgweir/connectors/delta/internal/sparksql"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// The keys of a column's metadata that bind writers.
const (
	generationKey = "delta.generationExpression"
	defaultKey    = "CURRENT_DEFAULT"
	identityKey   = "delta.identity.start"
	commentKey    = "comment"
)

func columnNames(fields *deltalog.Schema) (names []string) {
	for _, f := range fields.Fields {
		names = append(names, f.Name)
	}
	return names
}

// addRules gives the planner a table's constraints, generated columns and defaults. It returns the refusal
// for one that it cannot translate.
func addRules(schema *plan.Schema, s *deltalog.Snapshot, fields *deltalog.Schema) (unmet error) {
	names := columnNames(fields)
	translate := func(feature, expression string) string {
		translated, ok := sparksql.ToPostgres(expression, names)
		if !ok {
			unmet = unwritable(s, feature).WithDetail("The gateway cannot compute %s as Spark does.", expression)
		}
		return translated
	}
	check := func(feature, name, condition string) {
		if sql := translate(feature, condition); sql != "" { // in Delta, a NULL fails too
			schema.Checks = append(schema.Checks, plan.Check{Name: name, SQL: "(" + sql + ") IS TRUE"})
		}
	}
	constraints := s.Metadata.Constraints()
	for _, name := range slices.Sorted(maps.Keys(constraints)) {
		check("checkConstraints", name, constraints[name])
	}
	for i, c := range fields.Columns {
		if text := c.Text(deltalog.Invariant); text != "" {
			var invariant struct{ Expression struct{ Expression string } }
			_ = json.Unmarshal([]byte(text), &invariant) // if it does not parse, it does not translate
			check("invariants", c.Name+"_invariant", cmp.Or(invariant.Expression.Expression, text))
		}
		column := &schema.Columns[i]
		if expression := c.Text(generationKey); expression != "" {
			column.Default = translate("generatedColumns", expression)
			column.Generated = column.Default != ""
		} else if expression := c.Text(defaultKey); expression != "" {
			column.Default = translate("allowColumnDefaults", expression)
		}
		if c.Metadata[identityKey] != nil {
			column.Identity, column.AlwaysIdentity = true, true
		}
	}
	if fields.NestedInvariant {
		return unwritable(s, "invariants").WithDetail("A field inside a column has one.")
	}
	return unmet
}

func unwritable(s *deltalog.Snapshot, feature string) *sqlerr.Error {
	return sqlerr.Unsupported("this write to the Delta table %s, which uses the feature %s,", s.Root, feature)
}

// allowRemoval refuses to take rows out of a table that is append-only.
func (t *openTable) allowRemoval() error {
	if t.snapshot.Metadata.Enabled(deltalog.AppendOnly) {
		return sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, "cannot change or remove rows of the Delta table %s, which is append-only", t.log.Root).
			WithDetail("Its property %s is true.", deltalog.AppendOnly)
	}
	return nil
}

// Allows says why the table does not take these actions on its rows.
func (t *openTable) Allows(actions ...plan.Verb) error {
	if err := t.snapshot.Protocol.CheckWrite(t.Location()); err != nil {
		return err
	}
	inserts, updates := slices.Contains(actions, plan.Insert), slices.Contains(actions, plan.Update)
	if updates || slices.Contains(actions, plan.Delete) {
		if err := t.allowRemoval(); err != nil {
			return err
		} else if t.snapshot.Metadata.Enabled(deltalog.ChangeDataFeed) {
			return unwritable(t.snapshot, "changeDataFeed")
		}
	}
	if inserts && slices.ContainsFunc(t.Schema().Columns, func(c plan.TableColumn) bool { return c.Identity }) {
		return unwritable(t.snapshot, "identityColumns")
	}
	if t.Schema(); inserts || updates {
		return t.unmet
	}
	return nil
}
