package delta

import (
	"bytes"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/pgweir/pgweir/connectors/delta/internal/deltalog"
	"github.com/pgweir/pgweir/connectors/internal/held"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// change is what one statement does to a table.
type change struct {
	operation
	// metadata is nil if that stays as it is.
	metadata      *deltalog.Metadata
	adds, removes []*deltalog.Add
	// exclusive says that the change holds only for the rows that the statement saw, so that any other commit conflicts.
	exclusive bool
}

// operation is a statement as the table's history shows it.
type operation struct {
	name, user string
	parameters map[string]string
	metrics    map[string]int64
}

// draft is the changes of a transaction. It never changes once made.
type draft struct {
	// base is the snapshot that the first of them saw.
	base       *deltalog.Snapshot
	operations []operation
	protocol   *deltalog.Protocol
	metadata   *deltalog.Metadata
	// removes are committed files, whereas a file that is added and removed again is in neither list.
	adds, removes []*deltalog.Add
	exclusive     bool
}

// then returns the draft with one more change. protocol is the one that the change saw.
func (d draft) then(c change, protocol *deltalog.Protocol) *draft {
	d.operations, d.exclusive = held.With(d.operations, c.operation), d.exclusive || c.exclusive
	if c.metadata != nil {
		if protocol == nil {
			protocol = &deltalog.Protocol{MinReaderVersion: 1, MinWriterVersion: 2}
			d.protocol = protocol
		}
		if d.metadata = c.metadata; protocol.With(c.metadata.Needs()...) != protocol {
			d.protocol = protocol.With(c.metadata.Needs()...)
		}
	}
	root, gone := d.base.Root, map[deltalog.Key]bool{}
	for _, f := range c.removes {
		gone[f.Key(root)] = true
	}
	if len(gone) > 0 {
		for _, f := range d.removes { // as by TRUNCATE t, t
			delete(gone, f.Key(root))
		}
		d.adds = slices.DeleteFunc(slices.Clone(d.adds), func(f *deltalog.Add) bool {
			own := gone[f.Key(root)]
			delete(gone, f.Key(root))
			return own
		})
	}
	d.removes = held.With(d.removes, slices.DeleteFunc(slices.Clone(c.removes), func(f *deltalog.Add) bool { return !gone[f.Key(root)] })...)
	d.adds = held.With(d.adds, c.adds...)
	return &d
}

// only reports whether every statement was of one kind.
func (d *draft) only(name string) bool {
	return !slices.ContainsFunc(d.operations, func(o operation) bool { return o.name != name })
}

func (d *draft) actions() (actions []deltalog.Action) {
	if d.protocol != nil {
		actions = append(actions, deltalog.Action{Protocol: d.protocol})
	}
	if d.metadata != nil {
		actions = append(actions, deltalog.Action{Metadata: d.metadata})
	}
	changesData, now := !d.only(optimizeOperation), time.Now().UnixMilli()
	for _, f := range d.removes {
		remove := &deltalog.Remove{File: f.File, DeletionTimestamp: now, ExtendedFileMetadata: f.PartitionValues != nil}
		remove.DataChange, remove.PartitionValues = changesData, maps.Clone(f.PartitionValues)
		// A missing value reads as NULL too, and delta-rs cannot vacuum a table whose tombstones spell one out.
		maps.DeleteFunc(remove.PartitionValues, func(_ string, value *string) bool { return value == nil })
		actions = append(actions, deltalog.Action{Remove: remove})
	}
	for _, f := range d.adds {
		if f.DataChange != changesData {
			f = f.Copy()
			f.DataChange = changesData
		}
		actions = append(actions, deltalog.Action{Add: f})
	}
	return actions
}

// conflict says why the draft cannot follow the latest snapshot, which is nil if there is no table.
// As under READ COMMITTED, it does not matter what others have done to the rows that the draft leaves alone.
func (d *draft) conflict(latest *deltalog.Snapshot) error {
	base, reason := d.base, ""
	switch {
	case base.Version < 0 && latest == nil:
		return nil
	case base.Version < 0:
		return sqlerr.New(sqlerr.DuplicateTable, "another writer has created the Delta table %s", base.Root)
	case latest == nil || latest.Version < base.Version || latest.Metadata.ID != base.Metadata.ID:
		reason = "dropped or replaced the table"
	case latest.Version == base.Version:
		return nil
	case d.exclusive:
		reason = "changed the table"
	case !sameDefinition(base, latest) && (d.metadata != nil || !onlyGainedColumns(base.Metadata, latest.Metadata)):
		reason = "changed the table's definition"
	case slices.ContainsFunc(d.removes, func(f *deltalog.Add) bool { return !latest.Has(f) }):
		reason = "changed or moved some of the same rows"
	default:
		return latest.Protocol.CheckWrite(base.Root.String())
	}
	return sqlerr.New(sqlerr.TRSerializationFailure, "could not serialize access due to concurrent update").
		WithDetail("Another writer of the Delta table %s has %s.", base.Root, reason).WithHint("Run the transaction again.")
}

func sameDefinition(a, b *deltalog.Snapshot) bool {
	return reflect.DeepEqual(a.Protocol, b.Protocol) && (a.Metadata == b.Metadata || reflect.DeepEqual(a.Metadata.Copy(), b.Metadata.Copy()))
}

// onlyGainedColumns reports whether the rows that suited a table before still do.
func onlyGainedColumns(before, after *deltalog.Metadata) bool {
	old, all := before.Columns(), after.Columns()
	if len(all) < len(old) || !maps.Equal(before.Configuration, after.Configuration) || !slices.Equal(before.PartitionColumns, after.PartitionColumns) {
		return false
	}
	return bytes.Equal(deltalog.JSON(old), deltalog.JSON(all[:len(old)])) &&
		!slices.ContainsFunc(all[len(old):], func(c deltalog.Column) bool { return !c.Nullable || len(c.Metadata) > 0 })
}
