package warehouse

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/seal"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// relation is an object as the planner sees it. The types that embed it add what each kind can do.
type relation struct {
	seal.Mark
	view   *view
	object *object
	name   plan.TableName
	schema func() *plan.Schema
}

type (
	fileRelation     struct{ relation }
	table            struct{ fileRelation }
	providedTable    struct{ relation }
	storedView       struct{ relation }
	materializedView struct{ fileRelation }
)

func (v *view) relation(o *object) catalog.Stored {
	r := relation{view: v, object: o, name: v.draft.nameOf(o), schema: sync.OnceValue(func() *plan.Schema {
		schema := o.schema()
		estimate(schema, o, v.draft.segments(o.OID))
		return schema
	})}
	switch o.Kind {
	case ddl.View:
		return &storedView{r}
	case ddl.MaterializedView:
		return &materializedView{fileRelation{r}}
	case ddl.Sequence:
		return &sequenceRelation{r}
	default:
		if o.Using != "" {
			return &providedTable{r}
		}
		return &table{fileRelation{r}}
	}
}

// describe returns a table that an operation has in hand, for its schema alone.
func (op *operation) describe(o *object) plan.Table {
	return &relation{object: o, name: op.nameOf(o), schema: sync.OnceValue(o.schema)}
}

func (r *relation) Name() plan.TableName { return r.name }
func (r *relation) Schema() *plan.Schema { return r.schema() }
func (r *relation) OID() uint32          { return r.object.OID }
func (r *relation) Kind() ddl.Kind       { return r.object.Kind }

func (r *providedTable) Provider() (string, catalog.Options) { return r.object.Using, r.object.Options }

func (r *storedView) Query() *ddl.StoredQuery       { return r.object.Query }
func (r *materializedView) Query() *ddl.StoredQuery { return r.object.Query }

func (r *relation) ColumnNumbers() []int {
	numbers := make([]int, len(r.object.Columns))
	for i, c := range r.object.Columns {
		numbers[i] = c.Number
	}
	return numbers
}

func (o *object) schema() *plan.Schema {
	schema := &plan.Schema{ID: o.OID, Columns: make([]plan.TableColumn, len(o.Columns))}
	if o.Kind != ddl.Table {
		schema.Kind = noun(o.Kind)
	}
	for i, c := range o.Columns {
		schema.Columns[i] = plan.TableColumn{
			Name: c.Name, Number: c.Number, Type: c.Type, NotNull: c.NotNull,
			Generated: c.Generated, Identity: c.Identity != "", AlwaysIdentity: c.Identity == ddl.Always,
		}
		if c.Default != nil {
			schema.Columns[i].Default = c.Default.SQL
		}
	}
	if key := o.primaryKey(); key != nil {
		for _, name := range key.columns() {
			schema.PrimaryKey = append(schema.PrimaryKey, o.ordinal(name))
		}
	}
	for _, c := range o.Checks {
		schema.Checks = append(schema.Checks, plan.Check{Name: c.Name, SQL: c.Condition.SQL})
	}
	slices.SortFunc(schema.Checks, func(a, b plan.Check) int { return strings.Compare(a.Name, b.Name) })
	return schema
}

// estimate adds the number of rows, and of distinct values where a key or a narrow range of integers tells.
func estimate(schema *plan.Schema, o *object, segments []*segment) {
	for _, s := range segments {
		schema.Rows += float64(s.live())
	}
	schema.Rows = max(schema.Rows, 1) // 0 would mean unknown
	for _, x := range o.Indexes {
		if names := x.columns(); x.Unique && len(names) == 1 {
			schema.Columns[o.ordinal(names[0])].Stats.Distinct = schema.Rows
		}
	}
}

func (r *relation) Declaration() *ddl.CreateTable {
	o, d := r.object, &ddl.CreateTable{Target: ddl.Target{Name: r.name}}
	for _, c := range o.Columns {
		declared := ddl.Column{Name: c.Name, Type: c.Type, NotNull: c.NotNull, Default: c.Default, Numbering: c.Identity, Comment: c.Comment}
		if c.Generated {
			declared.Default, declared.Generated = nil, c.Default
		} else if c.Identity != "" {
			declared.Default, declared.Sequence = nil, r.view.draft.ownedSequence(o, c.Number).Sequence.options()
		}
		d.Columns = append(d.Columns, declared)
	}
	for _, c := range o.Checks {
		d.Constraints = append(d.Constraints, ddl.Constraint{Kind: ddl.Check, Name: c.Name, Check: c.Condition})
	}
	for _, x := range o.Indexes {
		if x.Constraint != "" {
			d.Constraints = append(d.Constraints, ddl.Constraint{Kind: x.Constraint, Columns: x.columns(), Include: x.Include, NullsNotDistinct: x.NullsNotDistinct})
			continue
		}
		d.Indexes = append(d.Indexes, &ddl.CreateIndex{
			Unique: x.Unique, NullsNotDistinct: x.NullsNotDistinct, Method: x.Method, Keys: x.Keys, Include: x.Include, Where: x.Where,
		})
	}
	return d
}

func (r *fileRelation) Files(context.Context) ([]*plan.DataFile, error) {
	if r.object.Unpopulated {
		return nil, sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, "materialized view %q has not been populated", r.object.Name).
			WithHint("Use the REFRESH MATERIALIZED VIEW command.")
	}
	var files []*plan.DataFile
	for _, s := range r.view.draft.segments(r.object.OID) {
		file := &plan.DataFile{Path: s.File, Rows: s.Rows, Deleted: s.deleted, Detail: s, Bounds: make([]plan.Bounds, len(r.object.Columns))}
		for i, c := range r.object.Columns {
			file.Bounds[i] = s.boundsOf(c.Number)
		}
		files = append(files, file)
	}
	return files, nil
}

func (r *fileRelation) ReadFile(ctx context.Context, file *plan.DataFile, ordinals []int) (batch.Reader, error) {
	return file.Detail.(*segment).read(ctx, r.view.tx.house.folder, r.object.fileColumns(ordinals))
}
