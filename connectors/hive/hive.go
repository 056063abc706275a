// Package hive reads the tables of a Hive metastore. docs/hive.md has the rules.
package hive

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	hms "github.com/beltran/gohive/hive_metastore"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/delta"
	"github.com/pgweir/pgweir/connectors/iceberg"
	"github.com/pgweir/pgweir/connectors/internal/metastore"
	"github.com/pgweir/pgweir/connectors/lake"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// TypeName is that of the catalog type.
const TypeName = "hive"

// Type returns the catalog type HIVE.
func Type() catalog.Type {
	synonyms := []catalog.OptionSpec{{Key: "metastore_address"}, {Key: "meta_store_address"}, {Key: "thrift_protocol"}, {Key: "protocol"}}
	return catalog.Type{Name: TypeName, Options: append(storage.StoreOptions(), synonyms...), New: func() catalog.Plugin { return &plugin{} }}
}

type plugin struct {
	name    string
	client  *metastore.Client
	stores  *storage.Stores
	iceberg *iceberg.Reader
	delta   atomic.Pointer[delta.Reader]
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
		return storage.InvalidOption(name, addressKey, "it must be the metastore's host:port")
	}
	compact, ok := metastore.ParseProtocol(options[protocolKey])
	if !ok {
		return storage.InvalidOption(name, protocolKey, "it must be BINARY or COMPACT")
	}
	if p.stores, err = storage.NewStores(name, options); err != nil {
		return err
	}
	p.name, p.client, p.iceberg = name, metastore.New(name, address, compact), iceberg.NewReader(p.stores)
	p.Refresh()
	return nil
}

// oneOf returns the one of some synonyms that is given, or else the first.
func oneOf(name string, options catalog.Options, keys ...string) (string, error) {
	given := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return options[key] == "" })
	if len(given) > 1 {
		return "", storage.InvalidOption(name, given[1], "it means the same as "+strings.ToUpper(given[0]))
	}
	return append(given, keys[0])[0], nil
}

func (*plugin) DefaultNamespace() string { return "default" }

func (p *plugin) Refresh() {
	p.iceberg.Refresh()
	p.delta.Store(&delta.Reader{})
}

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

// lakeTable hides the methods that would change a Delta or an Iceberg table.
type lakeTable struct{ lake.Versioned }

func (t lakeTable) SetProperties(context.Context, lake.Caller, map[string]string, []string) error {
	return sqlerr.Unsupported("changing %s through a catalog of type %s", t.Name(), TypeName).WithHint("Mount it in a catalog of type ICEBERG or DELTA.")
}

func (t lakeTable) Deleted(ctx context.Context, file *plan.DataFile) (*roaring64.Bitmap, error) {
	return catalog.DeletedRows(ctx, t.Versioned, file)
}

// providerKey names the format of a table that Spark manages.
const providerKey = "spark.sql.sources.provider"

func (p *plugin) open(ctx context.Context, name plan.TableName, source *hms.Table) (plan.Table, error) {
	switch parameters := source.Parameters; {
	case metastore.IsIceberg(parameters) || strings.HasSuffix(parameters[handlerKey], ".HiveIcebergStorageHandler"):
		opened, err := p.iceberg.Open(ctx, name, parameters[metastore.MetadataLocation], locationOf(source))
		return lakeTable{opened}, err
	case strings.EqualFold(cmp.Or(parameters[providerKey], parameters[metastore.TableType]), delta.TypeName) ||
		strings.HasSuffix(parameters[handlerKey], ".DeltaStorageHandler"):
		root, err := p.stores.Resolve(locationOf(source))
		if err != nil {
			return nil, err
		}
		opened, err := p.delta.Load().Open(ctx, name, root)
		if err == nil && !opened.Exists() {
			err = sqlerr.New(sqlerr.UndefinedFile, "there is no Delta table at %s, where the metastore has %s", root, name)
		}
		return lakeTable{opened}, err
	}
	return newTable(p, name, source), nil
}

// locationOf prefers the path that Spark records for a table of its own, whose location may be a placeholder.
func locationOf(t *hms.Table) string {
	if t.Sd == nil {
		return ""
	} else if t.Sd.SerdeInfo != nil && t.Parameters[providerKey] != "" {
		return cmp.Or(t.Sd.SerdeInfo.Parameters["path"], t.Sd.Location)
	}
	return t.Sd.Location
}
