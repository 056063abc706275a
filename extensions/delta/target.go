package delta

import (
	"context"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/delta"
	"github.com/pgweir/pgweir/connectors/lake"
	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// target is a table's name, or else a path.
type target struct {
	name []string
	path string
}

// open returns a table that exists.
func (t target) open(ctx context.Context, s extensions.Session) (delta.Table, error) {
	if t.path != "" {
		table, err := openFolder(ctx, s, t.path)
		if err == nil && !table.Exists() {
			return nil, sqlerr.New(sqlerr.UndefinedTable, "there is no Delta table at %s", table.Location())
		}
		return table, err
	}
	found, err := s.Table(ctx, t.name)
	table, ok := found.(delta.Table)
	if err == nil && !ok {
		err = sqlerr.New(sqlerr.WrongObjectType, "%q is not a Delta table", strings.Join(t.name, "."))
	}
	return table, err
}

// describe returns a table of any format that has a history.
func (t target) describe(ctx context.Context, s extensions.Session) (lake.Described, error) {
	if t.path != "" {
		return t.open(ctx, s)
	}
	found, err := s.Table(ctx, t.name)
	table, ok := found.(lake.Described)
	if err == nil && !ok {
		err = sqlerr.New(sqlerr.WrongObjectType, "%q is not a Delta table or an Iceberg table", strings.Join(t.name, "."))
	}
	return table, err
}

func allowPaths(s extensions.Session) error {
	if superuser, _ := s.Setting("is_superuser"); superuser != "on" {
		return sqlerr.New(sqlerr.InsufficientPrivilege, "must be superuser to name a table by its path")
	}
	return nil
}

func isLocal(path string) bool {
	return strings.HasPrefix(path, "/") || strings.HasPrefix(path, "file:")
}

// openFolder reaches the local disk through the default catalog, and S3 through the Delta catalog whose root holds
// the folder, since that has the credentials.
func openFolder(ctx context.Context, s extensions.Session, path string) (delta.Table, error) {
	if err := allowPaths(s); err != nil {
		return nil, err
	}
	name := ""
	for _, d := range s.Catalogs().List() {
		if name == "" && d.Type == formatName && strings.HasPrefix(path+"/", strings.TrimSuffix(d.Options["url"], "/")+"/") {
			name = d.Name
		}
	}
	if isLocal(path) {
		name = catalog.BuiltinName
	} else if name == "" {
		return nil, sqlerr.New(sqlerr.UndefinedTable, "no Delta catalog holds %s", path).WithHint("Mount its bucket with CREATE CATALOG.")
	}
	c, err := s.Scope().Catalog(name)
	if err != nil {
		return nil, err
	}
	return delta.AtPath(ctx, c, path)
}
