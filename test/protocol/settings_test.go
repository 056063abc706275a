package protocol

import (
	"slices"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestSettingsTakeWhatPostgresTakes(t *testing.T) {
	reference, conn := harness.SharedPostgres(t).Connect(t, "postgres"), harness.StartGateway(t, harness.GatewayOptions{}).Connect(t, "gateway")
	const describe = "select name, vartype, unit, enumvals, min_val, max_val from pg_settings"
	// The others depend on PostgreSQL's build or its system, or cannot be set by a query.
	const settable = ` where context not in ('internal', 'postmaster') and name !~ '\.|^tcp_keepalives|^default_toast|^transaction_deferrable'`
	theirs := strings.Split(reference.Exec(describe), "\n")
	for ours := range strings.SplitSeq(conn.Exec(describe+settable), "\n") {
		name, _, _ := strings.Cut(ours, "|")
		if !slices.Contains(theirs, ours) {
			t.Errorf("got  %s\nwant %s", ours, reference.Exec(describe+" where name = '"+name+"'"))
		}
		// A pool restores a setting from what it read.
		shown := conn.Exec("show " + name)
		conn.Expect("select set_config(name, setting, false) from pg_settings where name = '"+name+"'", shown)
		reference.Expect("select set_config('"+name+"', '"+shown+"', true)", shown)
	}
}
