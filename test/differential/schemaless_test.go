package differential_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/broker"
	"github.com/pgweir/pgweir/test/internal/harness"
)

// lacksKeys reports whether a placement's tables have no primary keys.
func (p placement) lacksKeys() bool {
	return lakeOptions[p.name] != "" || p.name == "kafka" || p.name == "csv" || sourceLimits[p.name] != nil || p.onCluster()
}

// kafkaTopics copies the tables to topics of JSON records.
func kafkaTopics(t *testing.T, g *harness.Gateway) *harness.Conn {
	g.Mount(t, "stream", "KAFKA", broker.Fake(t).URL())
	// A field that holds JSON's null is NULL.
	holds := func(_ *harness.Conn, _, _, columnType string) bool { return !strings.HasPrefix(columnType, "json") }
	return copied(t, g, "stream", holds, func(conn *harness.Conn, stored, columns, source string) {
		conn.Exec("CREATE TABLE " + stored + " AS SELECT " + columns + " FROM " + source)
	})
}

// csvFiles copies the tables to CSV files, and declares their columns.
func csvFiles(t *testing.T, g *harness.Gateway) *harness.Conn {
	root := t.TempDir()
	g.Mount(t, "folder", "FILES", "file://"+root)
	holds := func(*harness.Conn, string, string, string) bool { return true }
	return copied(t, g, "folder", holds, func(conn *harness.Conn, stored, columns, source string) {
		var content bytes.Buffer
		_, err := conn.CopyTo(t.Context(), &content, "COPY (TABLE "+source+") TO STDOUT (FORMAT csv, HEADER)")
		harness.Must(t, err)
		harness.Must(t, os.WriteFile(filepath.Join(root, strings.TrimPrefix(stored, "folder.public.")+".csv"), content.Bytes(), 0o600))
		conn.Exec("CREATE TABLE " + stored + " AS SELECT " + columns + " FROM " + source + " WITH NO DATA")
	})
}
