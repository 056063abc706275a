package iceberg

import (
	"context"
	"maps"
	"slices"
	"strconv"

	icetable "github.com/apache/iceberg-go/table"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/iceberg/internal/tablemeta"
	"github.com/pgweir/pgweir/connectors/internal/held"
	"github.com/pgweir/pgweir/connectors/internal/lakepath"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// The options of CREATE TABLE that are no table properties.
const (
	locationOption  = "location"
	partitionOption = "partitioned_by"
	versionOption   = "format_version"
)

func (v *view) createTable(ctx context.Context, work catalog.Work, s *ddl.CreateTable) error {
	tx, name := v.tx, nameOf(s.Name)
	if existing, err := v.find(ctx, s.Name); err != nil {
		return err
	} else if existing != nil {
		return sqlerr.New(sqlerr.DuplicateTable, "relation %q already exists", s.Name.Table)
	} else if err := tx.registry.CheckName(name.Table); err != nil {
		return err
	}
	if names, err := v.Namespaces(ctx); err != nil { // the name may have been resolved by an older listing
		return err
	} else if !slices.Contains(names, name.Namespace) {
		return sqlerr.New(sqlerr.InvalidSchemaName, "schema %q does not exist", name.Namespace)
	}
	if slices.Contains(tx.Now().dropped, name) {
		if old, err := tx.registry.Load(ctx, name); err != nil {
			return err
		} else if old != nil {
			return tx.replace(ctx, work, s, old)
		}
	}
	d, err := declare(work, s, nil)
	if err != nil {
		return err
	}
	if slices.Contains(tx.Now().made, name.Namespace) && !slices.Contains(tx.tentative, name.Namespace) {
		if err := tx.registry.CreateNamespace(ctx, name.Namespace); err != nil {
			return err
		}
		tx.tentative = append(tx.tentative, name.Namespace)
	}
	staged, err := tx.registry.Stage(ctx, name, d.Definition)
	if err == nil {
		err = staged.CheckSpec()
	}
	if err != nil {
		return err
	}
	t, err := tx.starting(ctx, work, s.Name, staged, false)
	if err != nil {
		return err
	}
	return t.created(ctx, work, change{updates: propertyUpdates(d.typeProperties(staged.CurrentSchema()), nil)})
}

// starting begins the change that makes a table from a state.
func (tx *transaction) starting(ctx context.Context, work catalog.Work, name plan.TableName, state *tablemeta.State, lock bool) (*openTable, error) {
	snapshot, err := state.Current()
	if err != nil {
		return nil, err
	}
	t := (&openTable{tx: tx, name: name, seen: tx.Now().draft}).showing(snapshot)
	return t, t.begin(ctx, work, lock)
}

func (t *openTable) created(ctx context.Context, work catalog.Work, c change) error {
	c.statement = "CREATE TABLE"
	err := t.apply(ctx, work, c)
	if err == nil {
		t.tx.Update(func(p *pending) { p.dropped = held.Without(p.dropped, nameOf(t.name)) })
	}
	return err
}

// replace makes DROP and CREATE one commit, in which the new table continues the history of the old.
func (tx *transaction) replace(ctx context.Context, work catalog.Work, s *ddl.CreateTable, old *tablemeta.State) error {
	t, err := tx.starting(ctx, work, s.Name, old, true)
	if err != nil {
		return err
	}
	d, err := declare(work, s, old)
	if err != nil {
		return err
	} else if d.Location != "" && lakepath.Canonical(d.Location) != lakepath.Canonical(t.Location()) {
		return sqlerr.Unsupported("dropping an Iceberg table and creating it at another location in one transaction")
	}
	c := change{exclusive: true}
	if version, given := d.Properties[icetable.PropertyFormatVersion]; given {
		number, _ := strconv.Atoi(version) // declare has checked it
		c.updates = append(c.updates, icetable.NewUpgradeFormatVersionUpdate(number))
		delete(d.Properties, icetable.PropertyFormatVersion)
	}
	maps.Copy(d.Properties, d.typeProperties(d.Schema))
	c.updates = slices.Concat(c.updates, []icetable.Update{
		icetable.NewAddSchemaUpdate(d.Schema), icetable.NewSetCurrentSchemaUpdate(-1),
		icetable.NewAddPartitionSpecUpdate(&d.Spec, false), icetable.NewSetDefaultSpecUpdate(-1),
		icetable.NewAddSortOrderUpdate(new(icetable.UnsortedSortOrder)), icetable.NewSetDefaultSortOrderUpdate(-1),
	}, propertyUpdates(d.Properties, held.Without(slices.Sorted(maps.Keys(old.Properties())), tablemeta.FormerLocations)))
	if c.Removes, err = t.snapshot.Entries(ctx); err != nil {
		return err
	}
	t.committed = old
	return t.created(ctx, work, c)
}
