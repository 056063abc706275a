package registry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	ice "github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"
	"github.com/google/uuid"

	"github.com/pgweir/pgweir/connectors/iceberg/internal/tablemeta"
	"github.com/pgweir/pgweir/connectors/internal/metastore"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// commitByPointer writes the next metadata file under a name of its own, and has swap point the catalog to it.
func commitByPointer(ctx context.Context, base *tablemeta.State, updates []icetable.Update, swap func(next *tablemeta.State, file string) error) error {
	next, err := successorOf(base, updates)
	if err != nil {
		return err
	}
	file := base.Folder.Join(fmt.Sprintf("metadata/%05d-%s%s", next.version, uuid.NewString(), next.suffix))
	if err := file.Put(ctx, next.data); err != nil {
		return err
	}
	if err = swap(next.state, base.Record(file)); errors.Is(err, ErrLost) {
		_ = file.Remove(ctx) // at worst it stays an orphan
	}
	return err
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
