package registry

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"

	icetable "github.com/apache/iceberg-go/table"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
	"golang.org/x/sync/errgroup"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/iceberg/internal/tablemeta"
	"github.com/pgweir/pgweir/connectors/internal/lakepath"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// REST is a catalog that speaks Iceberg's REST protocol. It has a client of its own, since the library's opens files
// with the machine's AWS identity, and withholds the credentials that a server hands out.
type REST struct {
	Site
	HTTP    *http.Client
	Address string
	// Options are the catalog's, for the files of tables that come with credentials.
	Options catalog.Options
	// Token is a fixed bearer token. Without one, OAuth2 fetches tokens unless it is nil.
	Token  string
	OAuth2 *clientcredentials.Config

	granted atomic.Pointer[oauth2.Token]
	config  atomic.Pointer[map[string]string]
	vending vending
}

func (r *REST) Close() {
	r.HTTP.CloseIdleConnections()
	r.Stores.Close()
	r.vending.close()
}

func (*REST) CheckName(name string) error {
	if !lakepath.IsName(name) || strings.ContainsRune(name, '\x1f') {
		return sqlerr.New(sqlerr.InvalidName, "%q cannot be a name in a REST catalog", name)
	}
	return nil
}

// list returns the namespaces or the tables of every page. route ends where a parameter may follow.
func (r *REST) list(ctx context.Context, route string) (names []string, _ error) {
	for next := route[:len(route)-1]; ; {
		var page struct {
			Namespaces  [][]string
			Identifiers []struct{ Name string }
			Token       string `json:"next-page-token"`
		}
		if err := r.call(ctx, http.MethodGet, next, nil, &page); refused(err).status == http.StatusNotFound && route != "?" {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		for _, namespace := range page.Namespaces {
			names = append(names, strings.Join(namespace, "."))
		}
		for _, table := range page.Identifiers {
			names = append(names, table.Name)
		}
		if next = route + "pageToken=" + escape(page.Token); page.Token == "" {
			return names, nil
		}
	}
}

func (r *REST) Namespaces(ctx context.Context) ([]string, error) {
	all, err := r.list(ctx, "?")
	for level := all; len(level) > 0 && err == nil; {
		below := make([][]string, len(level))
		var requests errgroup.Group
		requests.SetLimit(8)
		for i, parent := range level {
			requests.Go(func() error {
				children, err := r.list(ctx, "?parent="+namespaceRoute(parent)[1:]+"&")
				// A server without nested namespaces may ignore the parent, or refuse it.
				if below[i] = slices.DeleteFunc(children, func(child string) bool { return !strings.HasPrefix(child, parent+".") }); refused(err).status/100 == 4 {
					return nil
				}
				return err
			})
		}
		err = requests.Wait()
		level = slices.Concat(below...)
		all = append(all, level...)
	}
	return all, err
}

func (r *REST) Tables(ctx context.Context, namespace string) ([]string, error) {
	if r.CheckName(namespace) != nil {
		return nil, nil
	}
	return r.list(ctx, namespaceRoute(namespace)+"/tables?")
}

// loaded is the protocol's LoadTableResult.
type loaded struct {
	File        string `json:"metadata-location"`
	Metadata    json.RawMessage
	Config      map[string]string
	Credentials []struct {
		Prefix string
		Config map[string]string
	} `json:"storage-credentials"`
}

func (r *REST) state(ctx context.Context, name Name, answer loaded) (*tablemeta.State, error) {
	m, err := tablemeta.Parse("of "+name.String(), answer.Metadata)
	if err != nil {
		return nil, err
	}
	stores, err := r.storesFor(ctx, answer)
	if err != nil {
		return nil, err
	}
	return r.Cache.Located(m, stores)
}

func (r *REST) Load(ctx context.Context, name Name) (*tablemeta.State, error) {
	if r.CheckName(name.Namespace) != nil || r.CheckName(name.Table) != nil {
		return nil, nil
	}
	var answer loaded
	if err := r.call(ctx, http.MethodGet, tableRoute(name), nil, &answer); refused(err).status == http.StatusNotFound {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	// The stamp covers the credentials, and a server that changes metadata without a new file.
	stamp := fmt.Sprintf("%x", sha256.Sum256(fmt.Append(slices.Clip(answer.Metadata), answer.Config, answer.Credentials)))
	return r.Cache.State(name.String(), cmp.Or(answer.File, name.String()), stamp, func() (*tablemeta.State, error) { return r.state(ctx, name, answer) })
}

func (r *REST) CreateNamespace(ctx context.Context, namespace string) error {
	return r.call(ctx, http.MethodPost, "", object{"namespace": strings.Split(namespace, "."), "properties": object{}}, nil)
}

func (r *REST) DropNamespace(ctx context.Context, namespace string) error {
	return r.call(ctx, http.MethodDelete, namespaceRoute(namespace), nil, nil)
}

func (r *REST) Stage(ctx context.Context, name Name, d Definition) (*tablemeta.State, error) {
	input := object{"name": name.Table, "schema": d.Schema, "partition-spec": d.Spec, "properties": d.Properties, "stage-create": true}
	if d.Location != "" {
		input["location"] = d.Location
	}
	var answer loaded
	if err := r.call(ctx, http.MethodPost, namespaceRoute(name.Namespace)+"/tables", input, &answer); refused(err).status == http.StatusConflict {
		return nil, sqlerr.New(sqlerr.DuplicateTable, "relation %q already exists", name.Table)
	} else if err != nil {
		return nil, err
	}
	return r.state(ctx, name, answer)
}

func (r *REST) Commit(ctx context.Context, name Name, base *tablemeta.State, updates []icetable.Update) error {
	var head *int64
	if current := base.CurrentSnapshot(); current != nil {
		head = &current.SnapshotID
	}
	requirements := []icetable.Requirement{
		icetable.AssertTableUUID(base.TableUUID()), icetable.AssertRefSnapshotID(icetable.MainBranch, head),
		icetable.AssertCurrentSchemaID(base.CurrentSchema().ID), icetable.AssertLastAssignedFieldID(base.LastColumnID()),
		icetable.AssertDefaultSpecID(base.DefaultPartitionSpec()),
	}
	if base.File == "" {
		requirements, updates = []icetable.Requirement{icetable.AssertCreate()}, append([]icetable.Update{
			icetable.NewAssignUUIDUpdate(base.TableUUID()), icetable.NewUpgradeFormatVersionUpdate(base.Version()),
			icetable.NewAddSchemaUpdate(base.CurrentSchema()), icetable.NewSetCurrentSchemaUpdate(-1),
			icetable.NewAddPartitionSpecUpdate(new(base.PartitionSpec()), true), icetable.NewSetDefaultSpecUpdate(-1),
			icetable.NewAddSortOrderUpdate(new(base.SortOrder())), icetable.NewSetDefaultSortOrderUpdate(-1),
			icetable.NewSetLocationUpdate(base.Location()), icetable.NewSetPropertiesUpdate(tablemeta.PropertiesOf(base)),
		}, updates...)
	}
	err := r.call(ctx, http.MethodPost, tableRoute(name), object{
		"identifier": object{"namespace": strings.Split(name.Namespace, "."), "name": name.Table}, "requirements": requirements, "updates": updates,
	}, nil)
	if refused(err).status == http.StatusConflict {
		return ErrLost
	}
	return err
}

func (r *REST) Drop(ctx context.Context, name Name) error {
	return r.call(ctx, http.MethodDelete, tableRoute(name), nil, nil)
}
