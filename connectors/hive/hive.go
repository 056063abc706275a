// Package hive reads the tables of a Hive metastore. docs/hive.md has the rules.
package hive

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/metastore"
	"github.com/pgweir/pgweir/connectors/internal/opentable"
	"github.com/pgweir/pgweir/connectors/internal/option"
	"github.com/pgweir/pgweir/sql/plan"
)

const typeName = "hive"

// Type returns the catalog type HIVE.
func Type() catalog.Type {
	synonyms := []catalog.OptionSpec{{Key: "metastore_address"}, {Key: "meta_store_address"}, {Key: "thrift_protocol"}, {Key: "protocol"}}
	return catalog.Type{Name: typeName, Options: append(opentable.StoreOptions(), synonyms...), New: func() catalog.Plugin { return &plugin{} }}
}

type plugin struct {
	name    string
	client  *metastore.Client
	stores  *opentable.Stores
	formats atomic.Pointer[formats]
}

func (p *plugin) Initialize(name string, options catalog.Options) error {
	addressKey, err := oneOf(name, options, "url", "metastore_address", "meta_store_address")
	if err != nil {
		return err
	}
	protocolKey, err := oneOf(name, options, "thrift_protocol", "protocol")
	if err != nil {
		return err
	}
	address, ok := metastore.ParseAddress(options[addressKey])
	if !ok {
		return option.Invalid(name, addressKey, "it must be the metastore's host:port")
	}
	compact, ok := metastore.ParseProtocol(options[protocolKey])
	if !ok {
		return option.Invalid(name, protocolKey, "it must be BINARY or COMPACT")
	}
	if p.stores, err = opentable.NewStores(name, options); err != nil {
		return err
	}
	p.name, p.client = name, metastore.New(name, address, compact)
	p.Refresh()
	return nil
}

// oneOf returns the one of some synonyms that is given, or else the first.
func oneOf(name string, options catalog.Options, keys ...string) (string, error) {
	given := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return options[key] == "" })
	if len(given) > 1 {
		return "", option.Invalid(name, given[1], "it means the same as "+strings.ToUpper(given[0]))
	}
	return append(given, keys[0])[0], nil
}

func (*plugin) DefaultNamespace() string { return "default" }

func (p *plugin) Refresh() { p.formats.Store(newFormats(p.stores)) }

func (p *plugin) Close() error {
	p.client.Close()
	p.stores.Close()
	return nil
}

func (p *plugin) Ping(ctx context.Context) error {
	_, err := p.client.Databases(ctx)
	return err
}

func (p *plugin) Namespaces(ctx context.Context) ([]string, error) { return p.client.Databases(ctx) }

func (p *plugin) Tables(ctx context.Context, namespace string) ([]string, error) {
	return p.client.Tables(ctx, namespace)
}

func (p *plugin) Table(ctx context.Context, namespace, name string) (plan.Table, error) {
	source, err := p.client.Table(ctx, namespace, name)
	if source == nil {
		return nil, err
	}
	full := plan.TableName{Catalog: p.name, Namespace: namespace, Table: name}
	opened, err := p.open(ctx, full, source)
	if err != nil {
		return nil, catalog.Unreadable(full, err)
	}
	return opened, nil
}
