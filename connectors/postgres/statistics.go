package postgres

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/pgweir/pgweir/connectors/sqlsource"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// statisticsSQL leaves out the sample values of wide columns, and very long lists of them.
const statisticsSQL = `
SELECT DISTINCT ON (attname) attname, n_distinct, null_frac,
  CASE WHEN avg_width <= 64 AND cardinality(most_common_freqs) <= 1000 THEN most_common_vals::text END,
  most_common_freqs[:1000],
  CASE WHEN avg_width <= 64 AND cardinality(histogram_bounds) <= 1001 THEN histogram_bounds::text END
FROM pg_catalog.pg_stats WHERE schemaname = $1 AND tablename = $2 ORDER BY attname, inherited DESC`

// addStatistics adds what the source will tell. No answer depends on it, so failures are ignored.
func (s *snapshot) addStatistics(ctx context.Context, namespace, table string, schema *plan.Schema) {
	if schema.Rows <= 0 {
		schema.Rows = s.plannedRows(ctx, namespace, table)
	}
	found, _ := s.readAll(ctx, statisticsSQL, namespace, table)
	for _, row := range found {
		i := slices.IndexFunc(schema.Columns, func(c plan.TableColumn) bool { return c.Name == row[0] })
		if i < 0 {
			continue
		}
		t, stats := schema.Columns[i].Type, &schema.Columns[i].Stats
		stats.Distinct, stats.NullFraction = number(row[1]), number(row[2])
		if stats.Distinct < 0 { // a share of the rows
			stats.Distinct *= -schema.Rows
		}
		if t.IsArray() || !t.Ordered() {
			continue
		}
		common, frequencies := s.parseValues(t, row[3]), s.parseValues(types.Of(types.Float8), row[4])
		if len(common) == len(frequencies) {
			stats.Common = common
			for _, frequency := range frequencies {
				stats.Frequencies = append(stats.Frequencies, frequency.(float64))
			}
		}
		stats.Histogram = s.parseValues(t, row[5])
		slices.SortFunc(stats.Histogram, t.Codec().Compare) // The source sorted by its own collation.
	}
}

func (s *snapshot) parseValues(t types.Type, text string) []types.Datum {
	if text == "" {
		return nil
	}
	d, err := t.Array().Codec().Parse(text, s.options.Format)
	if err != nil || slices.Contains(d.(*types.Array).Elems, nil) {
		return nil
	}
	return d.(*types.Array).Elems
}

// plannedRows asks the source's planner about a view, or a table that was never analyzed.
func (s *snapshot) plannedRows(ctx context.Context, namespace, table string) float64 {
	found, _ := s.readAll(ctx, "EXPLAIN (FORMAT JSON) SELECT FROM "+sqlsource.QuoteName(namespace)+"."+sqlsource.QuoteName(table))
	var plans []struct {
		Plan struct {
			Rows float64 `json:"Plan Rows"`
		}
	}
	if len(found) == 0 || json.Unmarshal([]byte(found[0][0]), &plans) != nil || len(plans) == 0 {
		return 0
	}
	return plans[0].Plan.Rows
}
