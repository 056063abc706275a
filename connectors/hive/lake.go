package hive

import (
	"cmp"
	"context"
	"strings"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	hms "github.com/beltran/gohive/hive_metastore"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/delta"
	"github.com/pgweir/pgweir/connectors/iceberg"
	"github.com/pgweir/pgweir/connectors/internal/metastore"
	"github.com/pgweir/pgweir/connectors/internal/opentable"
	"github.com/pgweir/pgweir/connectors/lake"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// formats read the tables of which the metastore has only the name and the place.
type formats struct{ iceberg, delta opentable.Reader }

func newFormats(stores *opentable.Stores) *formats {
	readerOf := func(kind catalog.Type) opentable.Reader { return kind.New().(opentable.Format).NewReader(stores) }
	return &formats{iceberg: readerOf(iceberg.Type()), delta: readerOf(delta.New("").Type())}
}

// lakeTable hides the methods that would change a Delta or an Iceberg table.
type lakeTable struct{ opentable.Table }

func (t lakeTable) SetProperties(context.Context, lake.Caller, map[string]string, []string) error {
	return sqlerr.Unsupported("changing %s through a catalog of type %s", t.Name(), typeName).WithHint("Mount it in a catalog of type ICEBERG or DELTA.")
}

func (t lakeTable) Deleted(ctx context.Context, file *plan.DataFile) (*roaring64.Bitmap, error) {
	return catalog.DeletedRows(ctx, t.Table, file)
}

// providerKey names the format of a table that Spark manages.
const providerKey = "spark.sql.sources.provider"

func (p *plugin) open(ctx context.Context, name plan.TableName, source *hms.Table) (plan.Table, error) {
	switch parameters := source.Parameters; {
	case metastore.IsIceberg(parameters) || strings.HasSuffix(parameters[handlerKey], ".HiveIcebergStorageHandler"):
		opened, err := p.formats.Load().iceberg.Open(ctx, name, parameters[metastore.MetadataLocation], locationOf(source))
		return lakeTable{opened}, err
	case strings.EqualFold(cmp.Or(parameters[providerKey], parameters[metastore.TableType]), "delta") ||
		strings.HasSuffix(parameters[handlerKey], ".DeltaStorageHandler"):
		opened, err := p.formats.Load().delta.Open(ctx, name, "", locationOf(source))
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
