package iceberg

import (
	"context"

	"github.com/pgweir/pgweir/connectors/iceberg/internal/registry"
	"github.com/pgweir/pgweir/connectors/iceberg/internal/tablemeta"
	"github.com/pgweir/pgweir/connectors/internal/opentable"
	"github.com/pgweir/pgweir/sql/plan"
)

var _ opentable.Format = (*plugin)(nil)

// reader opens tables that another catalog names.
type reader struct{ site registry.Site }

func (*plugin) NewReader(stores *opentable.Stores) opentable.Reader {
	return reader{registry.Site{Stores: stores, Cache: tablemeta.NewCache()}}
}

func (r reader) Open(ctx context.Context, name plan.TableName, metadataFile, location string) (_ opentable.Table, err error) {
	var state *tablemeta.State
	if metadataFile != "" {
		state, err = r.site.Open(ctx, nameOf(name), metadataFile)
	} else {
		state, err = r.site.OpenFolder(ctx, location)
	}
	if err != nil {
		return nil, err
	}
	snapshot, err := state.Current()
	if err != nil {
		return nil, err
	}
	return (&openTable{name: name, committed: state}).showing(snapshot), nil
}
