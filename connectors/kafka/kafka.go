// Package kafka shows the topics of a Kafka cluster as tables. docs/kafka.md has the rules.
package kafka

import (
	"cmp"
	"context"
	"slices"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/declared"
	"github.com/pgweir/pgweir/connectors/internal/option"
	"github.com/pgweir/pgweir/connectors/kafka/internal/avro"
	"github.com/pgweir/pgweir/connectors/kafka/internal/cluster"
	"github.com/pgweir/pgweir/connectors/sqlsource"
	"github.com/pgweir/pgweir/sql/plan"
)

// typeName is that of the catalog type.
const typeName = "kafka"

const (
	namespace = "public"
	// strictOption, of a catalog or a table, makes an undecodable record an error.
	strictOption = "strict"
)

// Type returns the catalog type KAFKA.
func Type() catalog.Type {
	options := slices.Concat(cluster.Options(), avro.Options(), []catalog.OptionSpec{{Key: strictOption}, {Key: sampleOption}, {Key: sqlsource.TTLOption}})
	return catalog.Type{Name: typeName, Options: options, New: func() catalog.Plugin { return &plugin{} }}
}

type plugin struct {
	name    string
	cluster *cluster.Cluster
	// registry is nil if the catalog has none.
	registry   *avro.Registry
	strict     bool
	sampleSize int
	ttl        time.Duration
	samples    *lru.Cache[string, *sample]
	committed  declared.Tables
}

func (p *plugin) Initialize(name string, options catalog.Options) (err error) {
	var ok bool
	if p.strict, ok = catalog.ParseSwitch(cmp.Or(options[strictOption], "false")); !ok {
		return option.Invalid(name, strictOption, "it must be true or false")
	}
	seconds, err := option.Int(name, options, sqlsource.TTLOption, 10, 0)
	if err != nil {
		return err
	}
	p.name, p.ttl = name, time.Duration(seconds)*time.Second
	if p.sampleSize, err = option.Int(name, options, sampleOption, 500, 1); err != nil {
		return err
	}
	if p.cluster, err = cluster.New(name, options); err != nil {
		return err
	}
	if p.registry, err = avro.NewRegistry(name, options); err != nil {
		return err
	}
	p.samples, err = lru.New[string, *sample](1000)
	return err
}

func (*plugin) DefaultNamespace() string { return namespace }

func (p *plugin) Keep(committed catalog.Kept) { p.committed = declared.Tables{Kept: committed} }

func (p *plugin) BeginKeeping(own catalog.Kept) catalog.Tx {
	return &transaction{plugin: p, declared: declared.Tables{Kept: own}}
}

func (p *plugin) Refresh() { p.samples.Purge() }

func (p *plugin) Close() error {
	if p.registry != nil {
		p.registry.Close()
	}
	return p.cluster.Close()
}

func (p *plugin) Ping(ctx context.Context) error {
	_, err := p.cluster.Topics(ctx)
	return err
}

// outside returns what is seen outside any transaction.
func (p *plugin) outside() catalog.View { return p.BeginKeeping(p.committed.Kept).View() }

func (*plugin) Namespaces(context.Context) ([]string, error) { return []string{namespace}, nil }

func (p *plugin) Tables(ctx context.Context, schema string) ([]string, error) {
	return p.outside().Tables(ctx, schema)
}

func (p *plugin) Table(ctx context.Context, schema, name string) (plan.Table, error) {
	return p.outside().Table(ctx, schema, name)
}
