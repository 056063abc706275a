package registry

import (
	"cmp"
	"context"
	"strings"

	"github.com/pgweir/pgweir/connectors/iceberg/internal/tablemeta"
	"github.com/pgweir/pgweir/connectors/internal/metastore"
	"github.com/pgweir/pgweir/connectors/internal/opentable"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Site is what a registry that runs on a server needs to reach its tables' files.
type Site struct {
	Catalog string
	Stores  *opentable.Stores
	Cache   *tablemeta.Cache
	// Warehouse is the folder for new namespaces, if the catalog names one.
	Warehouse string
}

// DefaultNamespace is Hive's, which the other servers have taken over.
func (Site) DefaultNamespace() string { return "default" }

// Open reads a table by its metadata file.
func (s Site) Open(ctx context.Context, name Name, file string) (*tablemeta.State, error) {
	if file == "" {
		return nil, sqlerr.New(sqlerr.DataCorrupted, "the Iceberg table %s has no %s", name, metastore.MetadataLocation)
	}
	return s.Cache.State(name.String(), file, "", func() (*tablemeta.State, error) {
		location, err := s.Stores.Resolve(file)
		if err != nil {
			return nil, err
		}
		m, err := tablemeta.Read(ctx, location)
		if err != nil {
			return nil, err
		}
		return s.Cache.Located(m, s.Stores)
	})
}

// folderOf returns where a new namespace goes, or nothing.
func (s Site) folderOf(namespace string) string {
	if s.Warehouse == "" {
		return ""
	}
	return strings.TrimSuffix(s.Warehouse, "/") + "/" + namespace + ".db"
}

// stage puts a table in its namespace's folder, unless it has a location.
func (s Site) stage(name Name, d Definition, folder string) (*tablemeta.State, error) {
	if folder = cmp.Or(folder, s.folderOf(name.Namespace)); folder == "" && d.Location == "" {
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "schema %q has no location for its tables", name.Namespace).
			WithHint("Give the catalog a WAREHOUSE, or create the table WITH (location = '...').")
	}
	m, err := d.metadata(cmp.Or(d.Location, strings.TrimSuffix(folder, "/")+"/"+name.Table))
	if err != nil {
		return nil, err
	}
	return s.Cache.Located(m, s.Stores)
}
