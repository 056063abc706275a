package iceberg

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/pgweir/pgweir/connectors/iceberg/internal/registry"
	"github.com/pgweir/pgweir/connectors/iceberg/internal/tablemeta"
	"github.com/pgweir/pgweir/connectors/internal/held"
	"github.com/pgweir/pgweir/connectors/internal/opentable"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// maxAttempts bounds the races that one commit may lose.
const maxAttempts = 200

// commit makes a draft the table's next version. After a lost race it checks the draft against the winner's, and writes
// its manifests anew.
func (tx *transaction) commit(ctx context.Context, d *draft) error {
	t := tx.target
	attempt := tablemeta.Attempt{ID: 1 + rand.Int64N(math.MaxInt64), Notes: map[string]string{
		engineKey: "pgweir", userKey: d.user, statementsKey: strings.Join(d.statements, ", "),
	}}
	for lost := 0; ; lost++ {
		// A request that was repeated on its way may have lost to itself, so nothing is removed before that is known.
		latest, err := tx.registry.Load(ctx, d.name)
		if lost > 0 && (err != nil || latest != nil && (latest.SnapshotByID(attempt.ID) != nil || d.base.File == "" && latest.TableUUID() == d.base.TableUUID())) {
			t.keep(d)
			return err
		} else if err != nil {
			return err
		}
		for _, file := range attempt.Written {
			_ = file.Remove(ctx) // at worst it stays an orphan
		}
		if attempt.Written = nil; lost == maxAttempts {
			return sqlerr.New(sqlerr.TRSerializationFailure, "could not commit to the Iceberg table %s: other writers were first %d times", d.name, lost)
		}
		next, err := d.on(ctx, latest)
		if err != nil {
			return err
		}
		updates, err := attempt.Write(ctx, next)
		if updates = held.With(d.updates, updates...); err != nil || len(updates) == 0 && latest != nil {
			t.written = append(t.written, attempt.Written...)
			return err
		}
		// From here a cancel would only hide the outcome.
		if err = tx.registry.Commit(context.WithoutCancel(ctx), d.name, cmp.Or(latest, d.base), updates); !errors.Is(err, registry.ErrLost) {
			t.keep(d)
			return opentable.UnknownOutcome(err)
		}
		time.Sleep(rand.N(time.Duration(min(lost+1, 25)) * 4 * time.Millisecond))
	}
}

// keep spares the files of a draft from removal.
func (t *target) keep(d *draft) {
	kept := map[string]bool{}
	for _, e := range d.changes.Adds {
		kept[path.Base(e.File.FilePath())] = true
	}
	t.written = slices.DeleteFunc(t.written, func(file storage.Path) bool { return kept[path.Base(file.String())] })
}
