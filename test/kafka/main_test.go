// Package kafka_test tries the Kafka connector over TCP, with kcat and franz-go as the other clients.
package kafka_test

import (
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/pgweir/pgweir/test/catalogtest"
	"github.com/pgweir/pgweir/test/internal/broker"
	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// stream is a gateway with the Kafka catalog k, and a session in that.
type stream struct {
	*harness.Conn
	*broker.Cluster
	t       testing.TB
	gateway *harness.Gateway
}

// mount takes further options of the catalog.
func mount(t testing.TB, cluster *broker.Cluster, options string) *stream {
	s := &stream{Cluster: cluster, t: t, gateway: harness.StartGateway(t, harness.GatewayOptions{})}
	s.gateway.Connect(t, "gateway").Exec("CREATE CATALOG k TYPE = KAFKA CONNECTION = (URL = '" + cluster.URL() + "' " + options + ")")
	s.Conn = s.gateway.Connect(t, "k")
	return s
}

// topic makes one of a single partition.
func (s *stream) topic(records ...*kgo.Record) string {
	name := s.NewTopic(1)
	s.Produce(s.Client(), name, records...)
	return name
}

// kcat runs that with some input, and returns what it printed.
func (s *stream) kcat(input string, args ...string) string {
	s.t.Helper()
	command := harness.Kcat(s.t, s.Brokers, args...)
	command.Stdin = strings.NewReader(input)
	code, output := harness.ExitCode(s.t, command)
	if code != 0 {
		s.t.Fatalf("%s: %s", command, output)
	}
	return strings.TrimSuffix(output, "\n")
}

// holds checks a topic's committed records, as kcat prints them.
func (s *stream) holds(topic, format, want string, args ...string) {
	s.t.Helper()
	args = append(args, "-C", "-e", "-Z", "-t", topic, "-f", format+`\n`, "-X", "fetch.wait.max.ms=10")
	if got := s.kcat("", args...); got != want {
		s.t.Errorf("the topic holds\n%s\nwant\n%s", got, want)
	}
}

// agrees checks a query's rows with pushdown on and off.
func (s *stream) agrees(query, want string) {
	s.t.Helper()
	s.Expect("SET gateway.pushdown = off;"+query, want)
	s.Expect("SET gateway.pushdown = on;"+query, want)
}

func TestConforms(t *testing.T) {
	for _, format := range []string{"json", "avro"} {
		t.Run(format, func(t *testing.T) {
			catalogtest.Run(t, catalogtest.Plugin{
				Namespace: "public", Types: catalogtest.Types(), ExtraColumns: true, With: "topic = 'records', partitions = 3, format = '" + format + "'",
				Can: catalogtest.Insert | catalogtest.CreateTable | catalogtest.DropTable | catalogtest.Transactions | catalogtest.Savepoints,
				Source: func(t *testing.T, _ catalogtest.Table) string {
					return "TYPE = kafka CONNECTION = (URL = '" + broker.Fake(t).URL() + "', " + startRegistry(t).option() + ")"
				},
			})
		})
	}
}
