package delta

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/pgweir/pgweir/connectors/delta/internal/deltalog"
	"github.com/pgweir/pgweir/connectors/internal/opentable"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// maxAttempts bounds the races for a version that one commit may lose.
const maxAttempts = 1000

// commit writes a draft as the table's next version.
func (tx *transaction) commit(ctx context.Context, d *draft) error {
	t := tx.target
	tx.area.steady.RLock()
	defer tx.area.steady.RUnlock()
	for attempt := range maxAttempts {
		log, latest, err := tx.area.latest(ctx, d.base.Root)
		if err == nil {
			err = d.conflict(latest)
		}
		if err != nil {
			return err
		}
		latest = orEmpty(latest, log.Root)
		info, err := d.info(ctx, log, latest, t.writer.ID.String())
		if err != nil {
			return err
		}
		// From here a cancel would only hide the outcome.
		lasting, actions := context.WithoutCancel(ctx), slices.Insert(d.actions(), 0, deltalog.Action{Info: &info})
		won, err := log.Put(lasting, latest.Version+1, actions)
		if won || err != nil {
			t.keep(d)
		}
		if err != nil {
			return opentable.UnknownOutcome(err)
		} else if won {
			followUp(lasting, log, latest, d)
			return nil
		}
		time.Sleep(rand.N(time.Duration(min(attempt+1, 50)) * time.Millisecond))
	}
	return sqlerr.New(sqlerr.TRSerializationFailure, "could not commit to the Delta table %s: other writers were first %d times", d.base.Root, maxAttempts)
}

// keep spares the files of a draft from removal.
func (t *target) keep(d *draft) {
	kept := map[storage.Path]bool{}
	for _, f := range d.adds {
		path, _ := f.Locate(t.log.Root) // one that cannot be located was not written here
		if kept[path] = true; f.Vector != nil {
			path, _, _ = f.Vector.Locate(t.log.Root)
			kept[path] = true
		}
	}
	t.written = slices.DeleteFunc(t.written, func(p storage.Path) bool { return kept[p] })
}

// followUp writes the checkpoint and the manifests that a commit calls for. The commit stands without them.
func followUp(ctx context.Context, log *deltalog.Log, before *deltalog.Snapshot, d *draft) {
	m, version := cmp.Or(d.metadata, before.Metadata), before.Version+1
	after := sync.OnceValue(func() *deltalog.Snapshot {
		s := before.With(d.actions())
		s.Version = version
		return s
	})
	if m.CheckpointDue(version) {
		_ = log.Checkpoint(ctx, after())
	}
	if m.Enabled(deltalog.SymlinkManifest) {
		_ = writeManifests(ctx, after())
	}
}

// info describes the commit for the table's history.
func (d *draft) info(ctx context.Context, log *deltalog.Log, latest *deltalog.Snapshot, id string) (deltalog.CommitInfo, error) {
	first, now := d.operations[0], time.Now().UnixMilli()
	name, parameters, metrics := first.name, first.parameters, map[string]string{}
	totals, names := map[string]int64{}, []string(nil)
	for _, o := range d.operations {
		for key, n := range o.metrics {
			totals[key] += n
			metrics[key] = strconv.FormatInt(totals[key], 10)
		}
		names = append(names, o.name)
	}
	if names = slices.Compact(names); len(names) == 2 && names[1] == writeOperation && (name == createOperation || name == replaceOperation) {
		name += " AS SELECT"
	} else if len(names) > 1 {
		name, parameters = "TRANSACTION", map[string]string{"operations": string(deltalog.JSON(names))}
	}
	if parameters == nil {
		parameters = map[string]string{}
	}
	fields := map[string]any{
		"timestamp": now, "userName": first.user, "operation": name, "operationParameters": parameters, "operationMetrics": metrics,
		"isolationLevel": "WriteSerializable", "isBlindAppend": d.only(writeOperation), "engineInfo": "pgweir", "txnId": id,
	}
	if d.base.Version >= 0 {
		fields["readVersion"] = d.base.Version
	}
	if latest.RecordsTimes() {
		previous, err := log.Info(ctx, latest.Version)
		if err != nil {
			return nil, err
		}
		fields["inCommitTimestamp"] = max(now, previous.Recorded()+1)
	} else if d.metadata != nil && d.metadata.Enabled(deltalog.InCommitTimestamps) {
		fields["inCommitTimestamp"] = now
	}
	info := deltalog.CommitInfo{}
	for key, value := range fields {
		info[key] = deltalog.JSON(value)
	}
	return info, nil
}
