package storage_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// Each folder in testdata is the data folder of one format version. NAME.sql made it, and NAME.checks.sql is
// a script of what PostgreSQL can tell about it after running that. A released folder never changes.
var makeFolder = flag.String("make-folder", "", "write this data folder, such as testdata/format2, from its script") //nolint:gochecknoglobals // flags are

func TestDataFoldersOfEveryVersionOpen(t *testing.T) {
	if *makeFolder != "" {
		g := harness.StartGateway(t, harness.GatewayOptions{})
		conn := g.Connect(t, "gateway")
		for _, line := range readLines(t, *makeFolder+".sql") {
			conn.Exec(line)
		}
		harness.Must(t, g.Stop(syscall.SIGTERM))
		harness.Must(t, os.CopyFS(*makeFolder, os.DirFS(g.DataDir)))
	}
	eachScript(t, "testdata/*.checks.sql", func(t *testing.T, checks []string) {
		folder := filepath.Join("testdata", strings.TrimSuffix(filepath.Base(t.Name()), ".checks.sql"))
		g, reference := harness.StartGateway(t, harness.GatewayOptions{}), newReference(t)
		harness.Must(t, g.Stop(syscall.SIGTERM))
		harness.Must(t, os.RemoveAll(g.DataDir))
		harness.Must(t, os.CopyFS(g.DataDir, os.DirFS(folder)))
		harness.Must(t, g.Start())
		conn := g.Connect(t, "gateway")
		for _, line := range readLines(t, folder+".sql") {
			if name, ok := strings.CutPrefix(line, "create catalog "); ok {
				conn.Exec("show create catalog " + strings.Fields(name)[0])
			} else {
				reference.Exec(line)
			}
		}
		compare(t, checks, reference, conn, unchanged)
	})
}
