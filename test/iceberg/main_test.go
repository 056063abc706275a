// Package iceberg_test tries Iceberg tables against published ones, against pyiceberg and against PostgreSQL.
// Those in a Hive metastore are tried in test/hive.
package iceberg_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/catalogtest"
	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// lake is a gateway with the Iceberg catalog i, and a session in its schema s.
type lake struct {
	*harness.Conn
	t       *testing.T
	gateway *harness.Gateway
	// root is that of a path catalog. connection mounts the catalog, and properties let pyiceberg reach it.
	root, connection string
	properties       map[string]string
}

func onDisk(t *testing.T) *lake {
	root := t.TempDir()
	return lake{t: t, root: root, connection: "URL = 'file://" + root + "'", properties: map[string]string{"root": root}}.start()
}

func inS3(t *testing.T) *lake {
	server := harness.SharedS3(t)
	root, properties := "s3://"+server.NewBucket(t)+"/lake", server.IcebergProperties()
	properties["root"] = root
	return lake{t: t, root: root, connection: server.Connection(root), properties: properties}.start()
}

func inREST(t *testing.T) *lake {
	server := harness.SharedS3(t)
	address, properties := server.IcebergREST(t), server.IcebergProperties()
	properties["uri"] = address
	l := lake{t: t, connection: "CATALOG_TYPE = rest, ADDRESS = '" + address + "', " + server.Keys(), properties: properties}.start()
	t.Cleanup(func() { l.session().Exec("DROP SCHEMA IF EXISTS s CASCADE") })
	return l
}

func inGlue(t *testing.T) *lake {
	server := harness.SharedS3(t)
	return lake{t: t, connection: fmt.Sprintf("CATALOG_TYPE = glue, ADDRESS = '%s', WAREHOUSE = 's3://%s/glue', %s",
		harness.StartMoto(t), server.NewBucket(t), server.Keys())}.start()
}

// start returns the same lake on a gateway of its own.
func (l lake) start() *lake {
	l.gateway = harness.StartGateway(l.t, harness.GatewayOptions{})
	l.gateway.Connect(l.t, "gateway").Exec("CREATE CATALOG i TYPE = ICEBERG CONNECTION = (" + l.connection + ")")
	l.Conn = l.session()
	l.Exec("CREATE SCHEMA IF NOT EXISTS s")
	return &l
}

func (l *lake) session() *harness.Conn {
	conn := l.gateway.Connect(l.t, "i")
	conn.Exec("SET search_path = s")
	return conn
}

// fails checks a statement's SQLSTATE, and that its message, detail or hint has some text.
func (l *lake) fails(statement, code, text string) {
	l.t.Helper()
	if err := l.ExpectError(statement, code); !strings.Contains(err.Message+err.Detail+err.Hint, text) {
		l.t.Errorf("%s: the error %q lacks %q", statement, err.Message+" "+err.Detail, text)
	}
}

// reads checks how many files a query reads, as in "1 of 3".
func (l *lake) reads(query, want string) {
	l.t.Helper()
	if plan := l.Exec("EXPLAIN " + query); !strings.Contains(plan, "files: "+want) {
		l.t.Errorf("%s: want files: %s in\n%s", query, want, plan)
	}
}

// python runs a program, and checks what it prints.
func (l *lake) python(program, want string) {
	l.t.Helper()
	if got := harness.PyIceberg(l.t, l.properties, program); got != strings.TrimSpace(want) {
		l.t.Fatalf("pyiceberg printed\n%s\nwant\n%s", got, want)
	}
}

func TestConforms(t *testing.T) {
	catalogtest.Run(t, catalogtest.Plugin{
		Namespace: "public", Types: catalogtest.Types(),
		Can: catalogtest.Insert | catalogtest.Update | catalogtest.Delete | catalogtest.Merge | catalogtest.Truncate | catalogtest.CreateTable |
			catalogtest.DropTable | catalogtest.AddColumn | catalogtest.CreateSchema | catalogtest.Transactions | catalogtest.Savepoints | catalogtest.TimeTravel,
		Source: func(t *testing.T, _ catalogtest.Table) string {
			return "TYPE = ICEBERG CONNECTION = (URL = 'file://" + t.TempDir() + "')"
		},
	})
}
