package registry

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"time"

	icetable "github.com/apache/iceberg-go/table"
	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"

	"github.com/pgweir/pgweir/connectors/iceberg/internal/tablemeta"
	"github.com/pgweir/pgweir/connectors/internal/metastore"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Glue is a catalog in AWS Glue. It speaks the few calls that it needs, since Glue's SDK is very large.
type Glue struct {
	Site
	HTTP *http.Client
	// CatalogID is another account's, or empty.
	Endpoint, Region, CatalogID string
	Credentials                 aws.CredentialsProvider
}

type object = map[string]any

func (g *Glue) Close() {
	g.HTTP.CloseIdleConnections()
	g.Stores.Close()
}

func (*Glue) CheckName(name string) error { return checkLowerCase(name) }

func (g *Glue) call(ctx context.Context, action string, input object, result any) error {
	if g.CatalogID != "" {
		input["CatalogId"] = g.CatalogID
	}
	body, err := json.Marshal(input)
	if err != nil {
		return err
	}
	for attempt := 0; ; attempt++ {
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, g.Endpoint, bytes.NewReader(body))
		if err != nil {
			return err
		}
		request.Header.Set("Content-Type", "application/x-amz-json-1.1")
		request.Header.Set("X-Amz-Target", "AWSGlue."+action)
		identity, err := g.Credentials.Retrieve(ctx)
		if err != nil {
			return sqlerr.New(sqlerr.InvalidAuthorizationSpecification, "catalog %q has no credentials for Glue: %v", g.Catalog, err)
		}
		if err := v4.NewSigner().SignHTTP(ctx, identity, request, fmt.Sprintf("%x", sha256.Sum256(body)), "glue", g.Region, time.Now()); err != nil {
			return err
		}
		if err = g.exchange(g.HTTP, request, result); !says(err, "Throttling") || attempt == 5 {
			return err
		}
		time.Sleep(rand.N(100 * time.Millisecond << attempt))
	}
}

func says(err error, kind string) bool { return strings.Contains(refused(err).kind, kind) }

type glueTable struct {
	Name, VersionID string
	Parameters      map[string]string
}

// list returns every page of GetDatabases or GetTables.
func (g *Glue) list(ctx context.Context, action string, input object, wanted func(glueTable) bool) (names []string, _ error) {
	for {
		var page struct {
			DatabaseList, TableList []glueTable
			NextToken               string
		}
		if err := g.call(ctx, action, input, &page); says(err, "EntityNotFound") {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		for _, item := range slices.Concat(page.DatabaseList, page.TableList) {
			if wanted(item) {
				names = append(names, item.Name)
			}
		}
		if input["NextToken"] = page.NextToken; page.NextToken == "" {
			return names, nil
		}
	}
}

func (g *Glue) Namespaces(ctx context.Context) ([]string, error) {
	return g.list(ctx, "GetDatabases", object{}, func(glueTable) bool { return true })
}

func (g *Glue) Tables(ctx context.Context, namespace string) ([]string, error) {
	return g.list(ctx, "GetTables", object{"DatabaseName": namespace}, func(t glueTable) bool { return metastore.IsIceberg(t.Parameters) })
}

// table returns the zero value if there is no Iceberg table of exactly this name.
func (g *Glue) table(ctx context.Context, name Name) (t glueTable, whole object, _ error) {
	var answer struct{ Table json.RawMessage }
	err := g.call(ctx, "GetTable", object{"DatabaseName": name.Namespace, "Name": name.Table}, &answer)
	if says(err, "EntityNotFound") {
		return t, nil, nil
	} else if err == nil {
		err = errors.Join(json.Unmarshal(answer.Table, &t), json.Unmarshal(answer.Table, &whole))
	}
	if t.Name != name.Table || !metastore.IsIceberg(t.Parameters) {
		return glueTable{}, nil, err
	}
	return t, whole, err
}

func (g *Glue) Load(ctx context.Context, name Name) (*tablemeta.State, error) {
	t, whole, err := g.table(ctx, name)
	if whole == nil || err != nil {
		return nil, err
	}
	return g.Open(ctx, name, t.Parameters[metastore.MetadataLocation])
}

func (g *Glue) CreateNamespace(ctx context.Context, namespace string) error {
	database := object{"Name": namespace}
	if g.Warehouse != "" {
		database["LocationUri"] = g.folderOf(namespace)
	}
	return g.call(ctx, "CreateDatabase", object{"DatabaseInput": database}, nil)
}

// CheckDropNamespace is needed since Glue would drop a database with all its tables.
func (g *Glue) CheckDropNamespace(ctx context.Context, namespace string) error {
	return g.refuseIfUsed(ctx, namespace, func(t glueTable) bool { return !metastore.IsIceberg(t.Parameters) })
}

func (g *Glue) refuseIfUsed(ctx context.Context, namespace string, counts func(glueTable) bool) error {
	tables, err := g.list(ctx, "GetTables", object{"DatabaseName": namespace}, counts)
	if len(tables) > 0 {
		return sqlerr.New(sqlerr.DependentObjectsStillExist, "cannot drop schema %s because other objects depend on it", namespace).
			WithDetail("Glue has the table %s in it.", tables[0])
	}
	return err
}

func (g *Glue) DropNamespace(ctx context.Context, namespace string) error {
	if err := g.refuseIfUsed(ctx, namespace, func(glueTable) bool { return true }); err != nil {
		return err
	}
	return g.call(ctx, "DeleteDatabase", object{"Name": namespace}, nil)
}

func (g *Glue) Stage(ctx context.Context, name Name, d Definition) (*tablemeta.State, error) {
	var answer struct{ Database struct{ LocationURI string } }
	if err := g.call(ctx, "GetDatabase", object{"Name": name.Namespace}, &answer); err != nil {
		return nil, err
	}
	return g.stage(name, d, answer.Database.LocationURI)
}

func (g *Glue) Commit(ctx context.Context, name Name, base *tablemeta.State, updates []icetable.Update) error {
	return commitByPointer(ctx, base, updates, func(next *tablemeta.State, file string) error {
		var columns []object
		for _, f := range next.CurrentSchema().Fields() {
			columns = append(columns, object{"Name": f.Name, "Type": hiveType(f.Type)})
		}
		table := object{
			"Name": name.Table, "TableType": "EXTERNAL_TABLE", "Parameters": pointTo(file, nil),
			"StorageDescriptor": object{"Location": next.Location(), "Columns": columns},
		}
		action, input := "CreateTable", object{"DatabaseName": name.Namespace, "TableInput": table}
		if base.File != "" {
			current, whole, err := g.table(ctx, name)
			if err != nil {
				return err
			} else if current.Parameters[metastore.MetadataLocation] != base.File {
				return ErrLost
			}
			for _, kept := range []string{"Description", "Owner"} {
				if whole[kept] != nil {
					table[kept] = whole[kept]
				}
			}
			action, input["VersionId"], input["SkipArchive"], table["Parameters"] = "UpdateTable", current.VersionID, true, pointTo(file, current.Parameters)
		}
		err := g.call(ctx, action, input, nil)
		if says(err, "ConcurrentModification") || says(err, "AlreadyExists") {
			return ErrLost
		}
		return err
	})
}

func (g *Glue) Drop(ctx context.Context, name Name) error {
	return g.call(ctx, "DeleteTable", object{"DatabaseName": name.Namespace, "Name": name.Table}, nil)
}
