package storage_test

import (
	"path/filepath"
	"syscall"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// restart stops a gateway cleanly, starts it again, and logs in.
func restart(tb testing.TB, g *harness.Gateway) *harness.Conn {
	tb.Helper()
	harness.Must(tb, g.Stop(syscall.SIGTERM))
	harness.Must(tb, g.Start())
	return g.Connect(tb, "gateway")
}

func dataFiles(g *harness.Gateway) []string {
	files, _ := filepath.Glob(filepath.Join(g.DataDir, "warehouse", "*"))
	return files
}
