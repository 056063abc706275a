package iceberg

import (
	"cmp"
	"context"
	"maps"
	"slices"

	ice "github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"

	"github.com/pgweir/pgweir/connectors/iceberg/internal/registry"
	"github.com/pgweir/pgweir/connectors/iceberg/internal/tablemeta"
	"github.com/pgweir/pgweir/connectors/internal/held"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// change is what one statement does to a table.
type change struct {
	statement string
	updates   []icetable.Update
	tablemeta.Changes
	// touched are the data files of which it changes rows.
	touched []*tablemeta.File
	// exclusive says that the change holds only for the rows that the statement saw, so that any other commit conflicts.
	exclusive bool
}

// draft is the changes of a transaction. It never changes once made.
type draft struct {
	name registry.Name
	// base is the state that the first of them saw, or a staged one.
	base       *tablemeta.State
	user       string
	statements []string
	updates    []icetable.Update
	changes    tablemeta.Changes
	// touched has the Version of each committed data file whose rows are changed, by its Key.
	touched   map[string]string
	exclusive bool
}

// then returns the draft with one more change.
func (d draft) then(c change) *draft {
	d.statements, d.updates, d.exclusive = slices.Compact(held.With(d.statements, c.statement)), held.With(d.updates, c.updates...), d.exclusive || c.exclusive
	d.changes = d.changes.Then(c.Changes)
	touched := map[string]string{}
	for _, f := range c.touched {
		if f.Committed() {
			touched[f.Key] = f.Version()
		}
	}
	maps.Copy(touched, d.touched) // a later statement has seen our own deletes too
	d.touched = touched
	return &d
}

// on returns the table as the draft would leave its latest state, which is nil if there is no table.
func (d *draft) on(ctx context.Context, latest *tablemeta.State) (*tablemeta.Snapshot, error) {
	if err := d.conflict(ctx, latest); err != nil {
		return nil, err
	}
	snapshot, err := cmp.Or(latest, d.base).Current()
	if err != nil {
		return nil, err
	}
	return snapshot.With(d.updates, d.changes)
}

// conflict says why the draft cannot follow the latest state. As under READ COMMITTED, it does not matter what others
// have done to the files that the draft leaves alone.
func (d *draft) conflict(ctx context.Context, latest *tablemeta.State) error {
	base, reason := d.base, "changed or moved some of the same rows"
	switch {
	case base.File == "" && latest == nil, latest == base:
		return nil
	case base.File == "":
		return sqlerr.New(sqlerr.DuplicateTable, "another writer has created the Iceberg table %s", d.name)
	case latest == nil || latest.TableUUID() != base.TableUUID():
		reason = "dropped or replaced the table"
	case latest.ReadOnly != nil:
		return latest.ReadOnly
	case d.exclusive && headOf(latest) != headOf(base):
		reason = "changed the table"
	case !d.suits(latest):
		reason = "changed the table's definition"
	default:
		if intact, err := d.intact(ctx, latest); intact || err != nil {
			return err
		}
	}
	return sqlerr.New(sqlerr.TRSerializationFailure, "could not serialize access due to concurrent update").
		WithDetail("Another writer of the Iceberg table %s has %s.", d.name, reason).WithHint("Run the transaction again.")
}

func headOf(s *tablemeta.State) int64 {
	if head := s.CurrentSnapshot(); head != nil {
		return head.SnapshotID
	}
	return -1
}

// suits reports whether the draft holds under another definition. Rows do if the table has only gained optional columns.
func (d *draft) suits(latest *tablemeta.State) bool {
	base := d.base
	if latest.Version() != base.Version() || latest.PartitionSpecByID(base.DefaultPartitionSpec()) == nil {
		return false
	}
	old, all := base.CurrentSchema().Fields(), latest.CurrentSchema().Fields()
	if len(all) < len(old) || !slices.EqualFunc(old, all[:len(old)], func(a, b ice.NestedField) bool { return a.Equals(b) }) {
		return false
	} else if len(d.updates) > 0 {
		return latest.LastColumnID() == base.LastColumnID() && len(latest.PartitionSpecs()) == len(base.PartitionSpecs())
	}
	return !slices.ContainsFunc(all[len(old):], func(f ice.NestedField) bool { return f.Required })
}

// intact reports whether the files that the draft changes still have the rows that it saw.
func (d *draft) intact(ctx context.Context, latest *tablemeta.State) (bool, error) {
	if len(d.touched) == 0 {
		return true, nil
	}
	snapshot, err := latest.Current()
	if err != nil {
		return false, err
	}
	files, err := snapshot.Files(ctx)
	same := 0
	for _, file := range files {
		if version, touched := d.touched[file.Path]; touched && version == file.Detail.(*tablemeta.File).Version() {
			same++
		}
	}
	return same >= len(d.touched), err
}
