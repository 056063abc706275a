// Package registry has the kinds of Iceberg catalog: what maps a table's name to its metadata, and swaps that atomically.
package registry

import (
	"context"
	"errors"

	ice "github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"

	"github.com/pgweir/pgweir/connectors/iceberg/internal/tablemeta"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Name is a table's name. A nested namespace has dots between its levels.
type Name struct{ Namespace, Table string }

func (n Name) String() string { return n.Namespace + "." + n.Table }

// ErrLost says that another writer has committed first.
var ErrLost = errors.New("another writer was first")

// Registry is safe for concurrent use.
type Registry interface {
	DefaultNamespace() string
	Namespaces(ctx context.Context) ([]string, error)
	// Tables lists nothing if there is no such namespace.
	Tables(ctx context.Context, namespace string) ([]string, error)
	// Load returns nil if there is no such table.
	Load(ctx context.Context, name Name) (*tablemeta.State, error)

	// CheckName says why a namespace or a table cannot have a name.
	CheckName(name string) error
	CreateNamespace(ctx context.Context, namespace string) error
	// DropNamespace drops one that has no tables.
	DropNamespace(ctx context.Context, namespace string) error
	// Stage returns a new table that nobody sees before its first Commit.
	Stage(ctx context.Context, name Name, d Definition) (*tablemeta.State, error)
	// Commit applies updates to the latest state, or to a staged one, or else returns ErrLost.
	Commit(ctx context.Context, name Name, base *tablemeta.State, updates []icetable.Update) error
	Drop(ctx context.Context, name Name) error
	Close()
}

// Definition declares a table. An empty Location is for the registry to choose.
type Definition struct {
	Schema     *ice.Schema
	Spec       ice.PartitionSpec
	Location   string
	Properties ice.Properties
}

func (d Definition) metadata(location string) (icetable.Metadata, error) {
	m, err := icetable.NewMetadata(d.Schema, &d.Spec, icetable.UnsortedSortOrder, location, d.Properties)
	if err != nil {
		return nil, sqlerr.New(sqlerr.InvalidTableDefinition, "invalid Iceberg table: %v", err)
	}
	return m, nil
}

// DropChecker is a Registry whose namespaces may hold more than its tables.
type DropChecker interface {
	// CheckDropNamespace says why a namespace could not go even without its tables.
	CheckDropNamespace(ctx context.Context, namespace string) error
}
