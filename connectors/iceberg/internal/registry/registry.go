// Package registry has the kinds of Iceberg catalog: what maps a table's name to its metadata, and swaps that atomically.
package registry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"strconv"
	"strings"

	ice "github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"
	"github.com/google/uuid"

	"github.com/pgweir/pgweir/connectors/iceberg/internal/tablemeta"
	"github.com/pgweir/pgweir/connectors/internal/metastore"
	"github.com/pgweir/pgweir/connectors/internal/opentable"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Name is a table's name. A nested namespace has dots between its levels.
type Name struct{ Namespace, Table string }

func (n Name) String() string { return n.Namespace + "." + n.Table }

// ErrLost says that another writer has committed first.
var ErrLost = errors.New("another writer was first")

// Registry is safe for concurrent use.
type Registry interface {
	DefaultNamespace() string
	Namespaces(ctx context.Context) ([]string, error)
	// Tables lists nothing if there is no such namespace.
	Tables(ctx context.Context, namespace string) ([]string, error)
	// Load returns nil if there is no such table.
	Load(ctx context.Context, name Name) (*tablemeta.State, error)

	// CheckName says why a namespace or a table cannot have a name.
	CheckName(name string) error
	CreateNamespace(ctx context.Context, namespace string) error
	// DropNamespace drops one that has no tables.
	DropNamespace(ctx context.Context, namespace string) error
	// Stage returns a new table that nobody sees before its first Commit.
	Stage(ctx context.Context, name Name, d Definition) (*tablemeta.State, error)
	// Commit applies updates to the latest state, or to a staged one, or else returns ErrLost.
	Commit(ctx context.Context, name Name, base *tablemeta.State, updates []icetable.Update) error
	Drop(ctx context.Context, name Name) error
	Close()
}

// Definition declares a table. An empty Location is for the registry to choose.
type Definition struct {
	Schema     *ice.Schema
	Spec       ice.PartitionSpec
	Location   string
	Properties ice.Properties
}

func (d Definition) metadata(location string) (icetable.Metadata, error) {
	m, err := icetable.NewMetadata(d.Schema, &d.Spec, icetable.UnsortedSortOrder, location, d.Properties)
	if err != nil {
		return nil, sqlerr.New(sqlerr.InvalidTableDefinition, "invalid Iceberg table: %v", err)
	}
	return m, nil
}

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

// commitByPointer writes the next metadata file under a name of its own, and has swap point the catalog to it.
func commitByPointer(ctx context.Context, base *tablemeta.State, updates []icetable.Update, swap func(next *tablemeta.State, file string) error) error {
	next, err := base.With(updates)
	if err != nil {
		return err
	}
	data, suffix, err := tablemeta.Encode(next.Metadata)
	if err != nil {
		return err
	}
	previous, _ := versionOf(path.Base(base.File))
	file := base.Folder.Join(fmt.Sprintf("metadata/%05d-%s%s", previous+1, uuid.NewString(), suffix))
	if err := file.Put(ctx, data); err != nil {
		return err
	}
	if err = swap(next, base.Record(file)); errors.Is(err, ErrLost) {
		_ = file.Remove(ctx) // at worst it stays an orphan
	}
	return err
}

var metadataName = regexp.MustCompile(`^(?:(v)(\d{1,18})|(\d{1,18})-.*?)(?:\.gz\.metadata\.json|\.metadata\.json(?:\.gz)?)$`)

// versionOf reads a name such as v3.metadata.json, which is sequential, or 00003-UUID.metadata.json. Any other is -1.
func versionOf(file string) (version int64, sequential bool) {
	parts := metadataName.FindStringSubmatch(file)
	if parts == nil {
		return -1, false
	}
	version, _ = strconv.ParseInt(parts[2]+parts[3], 10, 64) // it has few enough digits
	return version, parts[1] != ""
}

// pointTo returns the parameters of a metastore's or Glue's table that point to a metadata file.
func pointTo(file string, parameters map[string]string) map[string]string {
	next := map[string]string{"EXTERNAL": "TRUE"}
	maps.Copy(next, parameters)
	if previous := next[metastore.MetadataLocation]; previous != "" {
		next["previous_metadata_location"] = previous
	}
	next[metastore.TableType], next[metastore.MetadataLocation] = "ICEBERG", file
	return next
}

// hiveType spells a type for the columns that a metastore or Glue shows. No reader of the table relies on them.
func hiveType(t ice.Type) string {
	var parts []string
	if nested, ok := t.(ice.NestedType); ok {
		for _, f := range nested.Fields() {
			if parts = append(parts, hiveType(f.Type)); t.Type() == "struct" {
				parts[len(parts)-1] = f.Name + ":" + parts[len(parts)-1]
			}
		}
		return strings.Replace(t.Type(), "list", "array", 1) + "<" + strings.Join(parts, ",") + ">"
	}
	name := strings.ReplaceAll(t.String(), " ", "")
	if strings.HasPrefix(name, "fixed") {
		return "binary"
	}
	return cmp.Or(map[string]string{"long": "bigint", "time": "string", "uuid": "string", "timestamptz": "timestamp"}[name], name)
}

// checkLowerCase is CheckName for servers that fold names.
func checkLowerCase(name string) error {
	if strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_") != "" {
		return sqlerr.New(sqlerr.InvalidName, "%q cannot be a name in this catalog", name).
			WithDetail("Its names have only lower-case letters, digits and underscores.")
	}
	return nil
}

// DropChecker is a Registry whose namespaces may hold more than its tables.
type DropChecker interface {
	// CheckDropNamespace says why a namespace could not go even without its tables.
	CheckDropNamespace(ctx context.Context, namespace string) error
}
