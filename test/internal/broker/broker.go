// Package broker gives tests a Kafka cluster: franz-go's kfake on loopback ports, or the one that KAFKA_BROKERS names.
package broker

import (
	"context"
	"crypto/rand"
	"os"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// Cluster is the brokers of one test.
type Cluster struct {
	// Brokers is host:port[,host:port].
	Brokers string
	// Fake is nil for a real cluster.
	Fake *kfake.Cluster
	tb   testing.TB
}

// Any returns the real cluster if there is one, and else a fake.
func Any(tb testing.TB) *Cluster {
	if brokers := os.Getenv("KAFKA_BROKERS"); brokers != "" {
		return &Cluster{Brokers: brokers, tb: tb}
	}
	return Fake(tb)
}

// Fake starts three brokers, for a test that has to control them.
func Fake(tb testing.TB, options ...kfake.Opt) *Cluster {
	tb.Helper()
	fake, err := kfake.NewCluster(options...)
	harness.Must(tb, err)
	tb.Cleanup(fake.Close)
	return &Cluster{Brokers: strings.Join(fake.ListenAddrs(), ","), Fake: fake, tb: tb}
}

// URL returns the address for CREATE CATALOG.
func (c *Cluster) URL() string { return "kafka://" + c.Brokers }

// Client returns a client that puts each record in the partition that it names.
func (c *Cluster) Client(options ...kgo.Opt) *kgo.Client {
	c.tb.Helper()
	client, err := kgo.NewClient(append(options, kgo.SeedBrokers(strings.Split(c.Brokers, ",")...), kgo.RecordPartitioner(kgo.ManualPartitioner()))...)
	harness.Must(c.tb, err)
	c.tb.Cleanup(client.Close)
	return client
}

// TopicName returns one that no topic has. A topic of that name is deleted when the test ends.
func (c *Cluster) TopicName() string {
	name := "pgweir_" + strings.ToLower(rand.Text())
	if c.Fake == nil {
		client := c.Client()
		c.tb.Cleanup(func() {
			request := &kmsg.DeleteTopicsRequest{TopicNames: []string{name}, Topics: []kmsg.DeleteTopicsRequestTopic{{Topic: &name}}, TimeoutMillis: 10_000}
			_, _ = request.RequestWith(context.Background(), client) // it may never have been made
		})
	}
	return name
}

// NewTopic makes a topic, with settings as key=value, and returns its name.
func (c *Cluster) NewTopic(partitions int32, settings ...string) string {
	c.tb.Helper()
	topic := kmsg.CreateTopicsRequestTopic{Topic: c.TopicName(), NumPartitions: partitions, ReplicationFactor: -1}
	for _, setting := range append(settings, "retention.ms=-1") { // tests write old timestamps
		key, value, _ := strings.Cut(setting, "=")
		topic.Configs = append(topic.Configs, kmsg.CreateTopicsRequestTopicConfig{Name: key, Value: &value})
	}
	request := &kmsg.CreateTopicsRequest{Topics: []kmsg.CreateTopicsRequestTopic{topic}, TimeoutMillis: 10_000}
	response, err := request.RequestWith(context.Background(), c.Client())
	harness.Must(c.tb, err)
	harness.Must(c.tb, kerr.ErrorForCode(response.Topics[0].ErrorCode))
	return topic.Topic
}

// Produce writes records to a topic, and waits until they are acknowledged.
func (c *Cluster) Produce(client *kgo.Client, topic string, records ...*kgo.Record) {
	c.tb.Helper()
	for _, r := range records {
		r.Topic = topic
	}
	harness.Must(c.tb, client.ProduceSync(context.Background(), records...).FirstErr())
}

// Values returns a record of partition 0 for each value.
func Values(values ...string) (records []*kgo.Record) {
	for _, value := range values {
		records = append(records, &kgo.Record{Value: []byte(value)})
	}
	return records
}
