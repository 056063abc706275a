// Package hive_test reads a real Hive metastore, with tables that Spark has made.
package hive_test

import (
	_ "embed"
	"maps"
	"strings"
	"sync"
	"testing"

	"github.com/apache/thrift/lib/go/thrift"
	hms "github.com/beltran/gohive/hive_metastore"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

//go:embed tables.sql
var sparkTables string

var sharedMetastore = sync.OnceValues(func() (string, error) { return harness.LaunchMetastore(sparkTables) })

// site is a gateway with the catalog h, and a session in that.
type site struct {
	*harness.Conn
	t       *testing.T
	gateway *harness.Gateway
	address string
}

func start(t *testing.T, options string) *site {
	address, err := sharedMetastore()
	harness.Must(t, err)
	s := &site{t: t, address: address, gateway: harness.StartGateway(t, harness.GatewayOptions{})}
	s.gateway.Connect(t, "gateway").Exec("CREATE CATALOG h TYPE = HIVE CONNECTION = (URL = '" + address + "' " + options + ")")
	s.Conn = s.gateway.Connect(t, "h")
	return s
}

func (s *site) fails(statement, code, text string) {
	s.t.Helper()
	if err := s.ExpectError(statement, code); !strings.Contains(err.Message+err.Detail, text) {
		s.t.Errorf("%s: the error %q lacks %q", statement, err.Message, text)
	}
}

func (s *site) reads(query, want string) {
	s.t.Helper()
	if plan := s.Exec("EXPLAIN " + query); !strings.Contains(plan, "files: "+want) {
		s.t.Errorf("%s: want files: %s in\n%s", query, want, plan)
	}
}

// register makes an external text table in the database default, from columns such as "id int". The location and the
// parameters are set by a change, since the metastore would check them on creation and has no driver for S3.
func (s *site) register(name, location string, parameters map[string]string, columns ...string) {
	table := hms.NewTable()
	table.DbName, table.TableName, table.TableType, table.Parameters = "default", name, "EXTERNAL_TABLE", map[string]string{"EXTERNAL": "TRUE"}
	table.Sd = &hms.StorageDescriptor{
		Location: s.t.TempDir(), InputFormat: "org.apache.hadoop.mapred.TextInputFormat",
		SerdeInfo: &hms.SerDeInfo{SerializationLib: "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe"},
	}
	for _, column := range columns {
		name, kind, _ := strings.Cut(column, " ")
		table.Sd.Cols = append(table.Sd.Cols, &hms.FieldSchema{Name: name, Type: kind})
	}
	socket, ctx := thrift.NewTSocketConf(s.address, nil), s.t.Context()
	harness.Must(s.t, socket.Open())
	defer socket.Close()
	m := hms.NewThriftHiveMetastoreClientFactory(socket, thrift.NewTBinaryProtocolFactoryConf(nil))
	harness.Must(s.t, m.CreateTable(ctx, table))
	if maps.Copy(table.Parameters, parameters); parameters["transactional"] != "" { // which the metastore allows only so
		table.TableType, table.Sd.NumBuckets, table.Sd.BucketCols = "MANAGED_TABLE", 1, []string{table.Sd.Cols[0].Name}
		table.Sd.InputFormat, table.Sd.OutputFormat = "org.apache.hadoop.hive.ql.io.orc.OrcInputFormat", "org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat"
		delete(table.Parameters, "EXTERNAL")
	}
	table.Sd.Location = location
	harness.Must(s.t, m.AlterTableWithEnvironmentContext(ctx, "default", name, table, &hms.EnvironmentContext{Properties: map[string]string{"DO_NOT_UPDATE_STATS": "true"}}))
}
