package files

import (
	"context"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/cell"
	"github.com/pgweir/pgweir/connectors/internal/declared"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// sampledFiles is how many files decide on a table's columns.
const sampledFiles = 32

// table is a file or a folder as one statement sees it.
type table struct {
	*mount
	settings
	full     plan.TableName
	files    []*dataFile
	inferred bool
	columns  []column
	schema   *plan.Schema
	// sampledOrders is what the sampled files agree on, for one whose own dates prove nothing.
	sampledOrders cell.Shape
}

// column is one of a table. key is its name in the files.
type column struct {
	key string
	typ types.Type
	// partition is the key of the folders that give its values, if any do.
	partition string
}

func keysOf(columns []column) []string {
	keys := make([]string, len(columns))
	for i, c := range columns {
		keys[i] = c.key
	}
	return keys
}

// find returns the place of a key, or else that of one which differs only in case and is none of its rivals, or -1.
func find(keys []string, key string, rivals []string) int {
	if i := slices.Index(keys, key); i >= 0 {
		return i
	}
	return slices.IndexFunc(keys, func(other string) bool { return strings.EqualFold(other, key) && !slices.Contains(rivals, other) })
}

func (t *table) describe(ctx context.Context, columns []declared.Column) error {
	most := sampledFiles
	if !t.inferred {
		most = 4 // only for the estimate and the order of dates
	} else if t.sampleRows == 0 {
		most = len(t.files)
	}
	profiles, rows, err := t.sample(ctx, most)
	if err == nil && t.inferred && len(profiles) > 0 {
		t.columns, err = t.files[0].format.merge(profiles)
	}
	if err != nil {
		return err
	}
	for _, c := range columns {
		t.columns = append(t.columns, column{key: c.Name, typ: c.Type})
	}
	var orders []cell.Shape
	for _, p := range profiles {
		orders = append(orders, p.orders)
	}
	t.sampledOrders, t.schema = cell.Narrow(t.orders, orders), &plan.Schema{Rows: rows}
	t.addPartitions()
	const maxColumns = 1600
	if len(t.columns) > maxColumns {
		return sqlerr.New(sqlerr.TooManyColumns, "the files of %s have more than %d columns", t.full, maxColumns).WithHint("Declare those that you need with CREATE TABLE.")
	}
	for i, name := range cell.Names(keysOf(t.columns)) {
		t.schema.Columns = append(t.schema.Columns, plan.TableColumn{Name: name, Type: t.columns[i].typ})
	}
	return nil
}

func (t *table) Name() plan.TableName { return t.full }
func (t *table) Schema() *plan.Schema { return t.schema }

func (t *table) Files(context.Context) ([]*plan.DataFile, error) {
	files := make([]*plan.DataFile, len(t.files))
	for i, f := range t.files {
		bounds, err := t.boundsOf(f)
		if err != nil {
			return nil, err
		}
		files[i] = &plan.DataFile{Path: f.path.String(), Rows: -1, Bounds: bounds, Detail: f}
	}
	return files, nil
}

func (t *table) ReadFile(ctx context.Context, file *plan.DataFile, ordinals []int) (batch.Reader, error) {
	return t.ReadParts(ctx, file, ordinals, nil)
}

func (t *table) ReadParts(ctx context.Context, file *plan.DataFile, ordinals []int, wanted func([]plan.Bounds) bool) (_ catalog.PartReader, err error) {
	f := file.Detail.(*dataFile)
	r := &completed{}
	var stored []int
	for _, ordinal := range ordinals {
		if c := t.columns[ordinal]; f.gives(c) {
			r.columns = append(r.columns, constant(c.typ, file.Bounds[ordinal].Min))
		} else {
			r.columns, stored = append(r.columns, passed(len(stored))), append(stored, ordinal)
		}
	}
	r.Reader, err = f.format.open(ctx, t, f, stored, wanted)
	if whole, ok := r.Reader.(catalog.PartReader); ok && len(stored) == len(ordinals) {
		return whole, err
	}
	return r, err
}
