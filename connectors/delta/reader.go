package delta

import (
	"context"

	"github.com/pgweir/pgweir/connectors/internal/opentable"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

var _ opentable.Format = (*plugin)(nil)

// reader opens tables that another catalog names.
type reader struct {
	stores *opentable.Stores
	area   area
}

func (*plugin) NewReader(stores *opentable.Stores) opentable.Reader { return &reader{stores: stores} }

func (r *reader) Open(ctx context.Context, name plan.TableName, _, location string) (opentable.Table, error) {
	root, err := r.stores.Resolve(location)
	if err != nil {
		return nil, err
	}
	table, err := (&transaction{area: &r.area}).open(ctx, name, root)
	if err == nil && !table.Exists() {
		err = sqlerr.New(sqlerr.UndefinedFile, "there is no Delta table at %s, where the metastore has %s", root, name)
	}
	return table, err
}
