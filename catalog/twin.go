package catalog

import (
	"context"
	"errors"
	"strings"

	"github.com/pgweir/pgweir/sql/dialect"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// twinOption, which a catalog of any type takes, says which catalog of which Cluster has the same tables.
const twinOption = "trino_twin"

// Cluster is a Plugin whose source can also read the tables of other catalogs, and so join them.
type Cluster interface {
	// Twin returns a table as the cluster reads it, or a *dialect.Refusal if that would not give the same rows.
	Twin(ctx context.Context, request TwinRequest) (SQLTable, error)
}

// TwinRequest asks a Cluster for the twin of a table.
type TwinRequest struct {
	// Catalog is the cluster's own name for the table's catalog.
	Catalog string
	Name    plan.TableName
	// Schema is the table's, with the planner's estimates. The twin's has the same columns, of which Ordinals are read.
	Schema   *plan.Schema
	Ordinals []int
	// Pin is nil unless the table is a PinnedTable.
	Pin *Pin
}

// PinnedTable is a table that a statement sees at one version, at which its twin has to be read too.
type PinnedTable interface {
	plan.Table
	// Pin returns that version, or else why the rows and columns are those of none.
	Pin() (pin Pin, otherwise string)
}

// Pin is a version of a table, as VERSION AS OF takes it.
type Pin struct {
	Version int64
	// Newest says that versions count upwards, and that the statement has found no later one.
	Newest bool
	// Lineage, unless empty, tells the table from an earlier one in its place, whose versions had the same numbers.
	Lineage string
}

// Twin returns the catalog that is this one's cluster, and this one's name there. Both are empty if it has no twin.
func (c *Catalog) Twin() (cluster, name string) {
	cluster, name, _ = strings.Cut(c.definition.Options[twinOption], ".")
	return cluster, name
}

// Cluster returns the catalog as a cluster, or nil if it is none.
func (c *Catalog) Cluster() Cluster {
	if _, ok := c.plugin.(Cluster); !ok {
		return nil
	}
	return redactedCluster{c}
}

type redactedCluster struct{ *Catalog }

func (c redactedCluster) Twin(ctx context.Context, request TwinRequest) (SQLTable, error) {
	table, err := c.plugin.(Cluster).Twin(ctx, request)
	if _, refused := errors.AsType[*dialect.Refusal](err); !refused {
		err = c.manager.redact(c.definition, err)
	}
	return table, err
}

// checkTwin takes an empty option for none, so that ALTER CATALOG can withdraw one.
func (d Definition) checkTwin() error {
	text := d.Options[twinOption]
	if cluster, name, _ := strings.Cut(text, "."); text != "" && (cluster == "" || name == "" || strings.Contains(text, "${")) {
		return &OptionError{twinOption, sqlerr.New(sqlerr.InvalidParameterValue,
			`invalid option TRINO_TWIN of catalog "%s": it must look like 'cluster.catalog'`, d.Name).
			WithHint("The first name is that of a catalog of type TRINO, and the second that of a catalog on its cluster.")}
	}
	return nil
}
