package opentable

import (
	"errors"
	"testing"
	"time"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

func TestWritersKeepATableOnlyWhileItIsWritten(t *testing.T) {
	var all Writers
	ctx, folder := t.Context(), storage.Disk().Join("lake/t")
	first, second := all.Join(folder), all.Join(folder)
	if err := first.Lock(ctx, 0); !errors.Is(err, catalog.ErrStale) {
		t.Fatalf("taking the lock: %v", err)
	} else if err := first.Lock(ctx, 0); err != nil {
		t.Fatalf("holding the lock: %v", err)
	}
	first.Leave()
	if err := second.Lock(ctx, 0); !errors.Is(err, catalog.ErrStale) {
		t.Fatalf("taking the lock that was left: %v", err)
	}
	third := all.Join(folder)
	if err := third.Lock(ctx, time.Millisecond); !sqlerr.Is(err, sqlerr.LockNotAvailable) {
		t.Errorf("a writer that joined after another had left got past the lock: %v", err)
	}
	second.Leave()
	if active := all.Active(folder); len(active) != 1 || active[0] != third.ID {
		t.Errorf("the writers are %v, want %v", active, third.ID)
	}
	third.Leave()
	if all.Active(folder.Join("only vacuumed")); len(all.tables) > 0 {
		t.Errorf("%d tables are kept without a writer", len(all.tables))
	}
}
