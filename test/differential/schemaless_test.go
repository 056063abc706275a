package differential_test

import (
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/broker"
	"github.com/pgweir/pgweir/test/internal/harness"
)

// lacksKeys reports whether a placement's tables have no primary keys.
func (p placement) lacksKeys() bool {
	return lakeOptions[p.name] != "" || p.name == "kafka" || sourceLimits[p.name] != nil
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
