package trino

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/sqlsource"
	"github.com/pgweir/pgweir/sql/dialect"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// twinCatalog is one of the cluster's catalogs, which has the same tables as one of the gateway's.
type twinCatalog struct {
	inspector
	tables *sqlsource.Metadata
	// versioned says whether it takes FOR VERSION AS OF, once that has been tried.
	versioned atomic.Pointer[bool]
	// lineages has, by a table's name, the catalog.Pin.Lineage since which the cluster has cached it.
	lineages sync.Map
}

// twin is a table of another catalog, as one statement has the cluster read it. Its columns are in that table's order.
type twin struct {
	name     plan.TableName
	schema   *plan.Schema
	source   *source
	location string
	// history, unless empty, is the table that must list no version after this one, since location names none.
	history string
	version int64
	of      plan.TableName
}

func (t *twin) Name() plan.TableName      { return t.name }
func (t *twin) Schema() *plan.Schema      { return t.schema }
func (t *twin) Source() catalog.SQLSource { return t.source }
func (t *twin) Location() string          { return t.location }

func noTwin(format string, args ...any) error {
	return &dialect.Refusal{Reason: fmt.Sprintf(format, args...)}
}

func (s *source) twinCatalog(name string) *twinCatalog {
	c := &twinCatalog{inspector: inspector{source: s, catalog: name}}
	c.tables = s.Through(c.inspector)
	known, _ := s.twinCatalogs.LoadOrStore(name, c)
	return known.(*twinCatalog)
}

// Twin implements catalog.Cluster.
func (s *source) Twin(ctx context.Context, request catalog.TwinRequest) (catalog.SQLTable, error) {
	c := s.twinCatalog(strings.ToLower(request.Catalog))
	found, err := c.tables.Table(ctx, strings.ToLower(request.Name.Namespace), strings.ToLower(request.Name.Table))
	if err != nil {
		return nil, err
	} else if found == nil {
		return nil, noTwin("the cluster's catalog %s has no such table", c.catalog)
	}
	schema := *request.Schema
	schema.Columns, schema.Blocks = slices.Clone(schema.Columns), 0
	for _, ordinal := range request.Ordinals {
		if schema.Columns[ordinal], err = twinColumn(request.Schema, ordinal, found.Schema()); err != nil {
			return nil, err
		}
		if request.Pin == nil {
			schema.Columns[ordinal].Forms = ordinaryYears(schema.Columns[ordinal].Type)
		} else if request.Pin.Lineage != "" {
			schema.Columns[ordinal].Read = ignoringStatistics(schema.Columns[ordinal])
		}
	}
	t := &twin{name: found.Name(), schema: &schema, source: s, location: c.location(found.Name().Namespace, found.Name().Table), of: request.Name}
	if request.Pin != nil {
		if err := c.pin(ctx, t, *request.Pin); err != nil {
			return nil, err
		}
	}
	return t, nil
}

// twinColumn returns a column as the cluster reads it, if that gives the very same values.
func twinColumn(ours *plan.Schema, ordinal int, theirs *plan.Schema) (plan.TableColumn, error) {
	own := ours.Columns[ordinal]
	named := func(c plan.TableColumn) bool { return strings.EqualFold(c.Name, own.Name) }
	at := slices.IndexFunc(theirs.Columns, named)
	if at < 0 || slices.ContainsFunc(ours.Columns[:ordinal], named) || slices.ContainsFunc(ours.Columns[ordinal+1:], named) {
		return own, noTwin("the cluster does not have its column %s", own.Name)
	}
	c := theirs.Columns[at]
	if !holds(c.Type, own.Type) || c.Read != "" && c.Type.OID != types.Bpchar {
		return own, noTwin("the cluster reads its column %s, of type %s, as another type or with other values", own.Name, own.Type)
	}
	c.Type, c.Stats, c.NotNull = own.Type, own.Stats, false
	c.Stats.Indexed = false
	return c, nil
}

// ordinaryYears has a column fail on a time beyond the years 1 to 9999, so that the query starts again locally.
// Trino would read PostgreSQL's infinity as some time long ago.
func ordinaryYears(t types.Type) plan.ColumnForms {
	bounds := map[types.OID]string{
		types.Date:        "DATE '0001-01-01' AND DATE '9999-12-31'",
		types.Timestamp:   "TIMESTAMP '0001-01-01 00:00:00.000000' AND TIMESTAMP '9999-12-31 23:59:59.999999'",
		types.Timestamptz: "TIMESTAMP '0001-01-01 00:00:00.000000 UTC' AND TIMESTAMP '9999-12-31 23:59:59.999999 UTC'",
	}[t.OID]
	if bounds == "" {
		return plan.ColumnForms{}
	}
	beyond := "$1 NOT BETWEEN " + bounds
	exact := fmt.Sprintf("IF(%s, fail('%s: a time lies beyond the years 1 to 9999'), $1)", beyond, sqlerr.StatementTooComplex)
	return plan.ColumnForms{Exact: exact, Fetch: exact, Lookup: "$1", Keyed: true, Unreadable: beyond}
}

// ignoringStatistics returns how to read a column of a Delta table. Trino takes the log's bounds of a decimal through
// a double, and would skip a file that has the value sought. It skips none for a condition on a function's result.
func ignoringStatistics(c plan.TableColumn) string {
	const doubleDigits = 15
	if precision, _, ok := c.Type.Digits(); ok && precision > doubleDigits {
		return "greatest($1, $1)"
	}
	return c.Read
}

// holds reports whether a type that the cluster gives has every value of one of ours as it is.
func holds(theirs, ours types.Type) bool {
	precision := func(t types.Type) int32 {
		if t.Mod == types.NoMod {
			return fullPrecision
		}
		return t.Mod
	}
	switch ours.OID {
	case types.Text, types.Varchar:
		return theirs.OID == types.Text || theirs.OID == types.Varchar
	case types.Timestamp, types.Timestamptz:
		return theirs.OID == ours.OID && precision(theirs) >= precision(ours)
	case types.Time, types.JSONB: // Trino has no 24:00, and rewrites the numbers in JSON
		return false
	}
	return theirs.Equal(ours) && !ours.IsArray() // nor has it an array's bounds
}

// pin has a twin read at a version: by name if the cluster can, and else by a check that no later one had come.
func (c *twinCatalog) pin(ctx context.Context, t *twin, pin catalog.Pin) error {
	if err := c.forgetEarlier(ctx, t.name, pin.Lineage); err != nil {
		return err
	}
	asOf := t.location + " FOR VERSION AS OF " + strconv.FormatInt(pin.Version, 10)
	versioned := c.versioned.Load()
	if versioned == nil {
		_, err := c.source.readAll(ctx, "SELECT 1 FROM "+asOf+" LIMIT 0")
		if sqlerr.Is(err, sqlerr.TRSerializationFailure) {
			return noTwin("the cluster does not have its version %d", pin.Version)
		} else if err != nil && !sqlerr.Is(err, sqlerr.StatementTooComplex) { // which is what NOT_SUPPORTED becomes
			return err
		}
		versioned = new(err == nil)
		c.versioned.Store(versioned)
	}
	switch {
	case *versioned:
		t.location = asOf
	case pin.Newest:
		t.history, t.version = c.location(t.name.Namespace, t.name.Table+"$history"), pin.Version
	default:
		return noTwin("the cluster's catalog %s cannot be asked for version %d", c.catalog, pin.Version)
	}
	return nil
}

// forgetEarlier has the cluster drop what it has cached of a table that may be another one. It caches a Delta table
// by its folder and version, and so would count the rows of one that was dropped.
func (c *twinCatalog) forgetEarlier(ctx context.Context, name plan.TableName, lineage string) error {
	if known, _ := c.lineages.Load(name); lineage == "" || known == lineage {
		return nil
	}
	_, err := c.source.readAll(ctx, fmt.Sprintf("CALL %s(schema_name => %s, table_name => %s)",
		c.location("system", "flush_metadata_cache"), quoteText(name.Namespace), quoteText(name.Table)))
	if sqlerr.Is(err, sqlerr.InsufficientPrivilege) || sqlerr.Is(err, sqlerr.SystemError) {
		return noTwin("the cluster's cache of it cannot be flushed: %s", sqlerr.From(err).Message)
	} else if err == nil {
		c.lineages.Store(name, lineage)
	}
	return err
}

// versionCheck returns the test that a query which has been planned reads its twins at their versions, or nil if they are
// all named. Versions only grow, so one that is still the newest was so when the cluster chose it.
func (s *source) versionCheck(tables []dialect.Located) func(context.Context) error {
	var twins []*twin
	var newest []string
	for _, table := range tables {
		t := table.(*twin)
		if sql := fmt.Sprintf("(SELECT max(version) FROM %s WHERE version >= %d)", t.history, t.version); t.history != "" && !slices.Contains(newest, sql) {
			twins, newest = append(twins, t), append(newest, sql)
		}
	}
	if twins == nil {
		return nil
	}
	return func(ctx context.Context) error {
		found, err := s.readAll(ctx, "SELECT "+strings.Join(newest, ", "))
		if err != nil {
			return err
		}
		for i, t := range twins {
			if len(found) != 1 || found[0][i] != strconv.FormatInt(t.version, 10) {
				return sqlerr.New(sqlerr.TRSerializationFailure, `catalog "%s" does not see %s at version %d`, s.name, t.of, t.version).
					WithHint("The table has just changed, or its twin is another table.")
			}
		}
		return nil
	}
}
