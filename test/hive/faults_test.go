package hive_test

import (
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestALostMetastoreIsNamed(t *testing.T) {
	s := start(t, "")
	want, proxy := s.Exec("SHOW SCHEMAS"), harness.StartProxy(t, s.address)
	s.Exec("CREATE CATALOG far TYPE = HIVE CONNECTION = (URL = '" + proxy.Address + "')")
	// The first cut meets an idle connection, which is replaced. The second meets its replacement.
	proxy.After(0, func() {
		proxy.After(0, proxy.Cut)
		proxy.Cut()
	})
	s.fails("SHOW SCHEMAS FROM far", "08006", `catalog "far"`)
	s.Expect("SHOW SCHEMAS FROM far", want)
	proxy.Freeze()
	s.ExpectError("SET LOCAL statement_timeout = 100; SHOW SCHEMAS FROM far", "57014")
	proxy.Thaw()
	s.Expect("SHOW SCHEMAS FROM far", want)
}
