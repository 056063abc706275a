package example

import (
	"context"
	"encoding/csv"
	"errors"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// namespace is nested, and so one quoted name in SQL: c."a.b".items.
const namespace = "a.b"

const tableName = "items"

// inlineType is the catalog type INLINE, whose one table is written out in its option CSV.
// The header has each column's name and type, and \N is NULL.
func inlineType() catalog.Type {
	return catalog.Type{
		Name: "inline", Options: []catalog.OptionSpec{{Key: "csv", Required: true}},
		New: func() catalog.Plugin { return &inline{} },
	}
}

type inline struct{ table *table }

func (c *inline) Initialize(name string, options catalog.Options) error {
	c.table = &table{name: plan.TableName{Catalog: name, Namespace: namespace, Table: tableName}}
	if err := c.table.read(options["csv"]); err != nil {
		return &catalog.OptionError{Key: "csv", Err: sqlerr.New(sqlerr.InvalidParameterValue, "invalid option CSV of catalog %q: %v", name, err)}
	}
	return nil
}

func (*inline) DefaultNamespace() string                     { return namespace }
func (*inline) Namespaces(context.Context) ([]string, error) { return []string{namespace}, nil }
func (*inline) Close() error                                 { return nil }

func (*inline) Tables(_ context.Context, in string) ([]string, error) {
	if in != namespace {
		return nil, nil
	}
	return []string{tableName}, nil
}

func (c *inline) Table(_ context.Context, in, name string) (plan.Table, error) {
	if in != namespace || name != tableName {
		return nil, nil
	}
	return c.table, nil
}

type table struct {
	name   plan.TableName
	schema plan.Schema
	types  []types.Type
	rows   [][]types.Datum
}

func (t *table) Name() plan.TableName { return t.name }
func (t *table) Schema() *plan.Schema { return &t.schema }

func (t *table) Scan(_ context.Context, request catalog.ScanRequest) (batch.Reader, error) {
	return batch.FromRows(t.types, t.rows, request.Columns), nil
}

func (t *table) read(text string) error {
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		return err
	} else if len(records) == 0 {
		return errors.New("it has no header")
	}
	for _, heading := range records[0] {
		name, typeName, _ := strings.Cut(strings.TrimSpace(heading), " ")
		columnType, err := types.ParseName(typeName)
		if err != nil || !columnType.HasValues() {
			return errors.New(`each heading must be a name and a type, such as "id integer"`)
		}
		t.schema.Columns, t.types = append(t.schema.Columns, plan.TableColumn{Name: name, Type: columnType}), append(t.types, columnType)
	}
	for _, record := range records[1:] {
		row := make([]types.Datum, len(record))
		for i, field := range record {
			if field == `\N` {
				continue
			}
			if row[i], err = t.types[i].Codec().Parse(field, types.DefaultFormat()); err != nil {
				return err
			}
		}
		t.rows = append(t.rows, row)
	}
	return nil
}
