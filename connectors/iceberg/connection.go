package iceberg

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/iceberg/internal/registry"
	"github.com/pgweir/pgweir/connectors/iceberg/internal/tablemeta"
	"github.com/pgweir/pgweir/connectors/internal/awsauth"
	"github.com/pgweir/pgweir/connectors/internal/metastore"
	"github.com/pgweir/pgweir/connectors/internal/opentable"
	"github.com/pgweir/pgweir/connectors/internal/option"
	"github.com/pgweir/pgweir/connectors/lake/storage"
)

func optionSpecs() []catalog.OptionSpec {
	return append(opentable.StoreOptions(), []catalog.OptionSpec{
		{Key: "catalog_type"}, {Key: "address"}, {Key: "warehouse"}, {Key: "token", Secret: true}, {Key: "client_id"},
		{Key: "client_secret", Secret: true}, {Key: "oauth2_url"}, {Key: "scope"}, {Key: "thrift_protocol"}, {Key: "catalog_id"},
	}...)
}

// connection is a catalog's options on their way to a registry.
type connection struct {
	name    string
	options catalog.Options
	cache   *tablemeta.Cache
}

// kinds has each CATALOG_TYPE, with the options that only some take.
var kinds = map[string]struct {
	options []string
	open    func(connection, registry.Site) (registry.Registry, error)
}{
	"path": {[]string{"warehouse"}, connection.folders},
	"rest": {[]string{"address", "warehouse", "token", "client_id", "client_secret", "oauth2_url", "scope"}, connection.rest},
	"hive": {[]string{"address", "warehouse", "thrift_protocol"}, connection.hive},
	"glue": {[]string{"address", "warehouse", "catalog_id"}, connection.glue},
}

func (c connection) invalid(key, problem string) (registry.Registry, error) {
	return nil, option.Invalid(c.name, key, problem)
}

func (c connection) open() (registry.Registry, error) {
	name := cmp.Or(strings.ToLower(c.options["catalog_type"]), "path")
	kind, known := kinds[name]
	if !known {
		return c.invalid("catalog_type", "it must be rest, hive or glue, or be left out for a path")
	}
	for _, spec := range optionSpecs()[len(opentable.StoreOptions())+1:] {
		if c.options[spec.Key] != "" && !slices.Contains(kind.options, spec.Key) {
			return c.invalid(spec.Key, "it does not go with CATALOG_TYPE = "+name)
		}
	}
	stores, err := opentable.NewStores(c.name, c.options)
	if err != nil {
		return nil, err
	}
	return kind.open(c, registry.Site{Catalog: c.name, Stores: stores, Cache: c.cache, Warehouse: c.options["warehouse"]})
}

func (c connection) folders(site registry.Site) (registry.Registry, error) {
	if c.options["url"] = cmp.Or(c.options["url"], site.Warehouse); c.options["url"] == "" {
		return c.invalid("url", "it is needed unless there is a CATALOG_TYPE")
	}
	root, err := storage.Open(c.name, c.options)
	return registry.NewFolders(root, c.cache), err
}

// address is that of the server, for which URL may stand.
func (c connection) address() string { return cmp.Or(c.options["address"], c.options["url"]) }

const httpForm = "it must be http://host:port or https://host:port, with a path if need be"

func isHTTP(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && parsed.Host != "" && parsed.User == nil && (parsed.Scheme == "http" || parsed.Scheme == "https")
}

func (c connection) rest(site registry.Site) (registry.Registry, error) {
	o, address := c.options, strings.TrimSuffix(strings.TrimSuffix(c.address(), "/"), "/v1")
	tokens := cmp.Or(o["oauth2_url"], address+"/v1/oauth/tokens")
	switch {
	case !isHTTP(address):
		return c.invalid("address", httpForm)
	case !isHTTP(tokens):
		return c.invalid("oauth2_url", httpForm)
	case o["client_secret"] == "" && o["client_id"]+o["oauth2_url"]+o["scope"] != "":
		return c.invalid("client_secret", "OAuth2 needs it")
	case o["client_secret"] != "" && o["token"] != "":
		return c.invalid("token", "it stands in place of CLIENT_SECRET")
	}
	r := &registry.REST{Site: site, HTTP: registry.NewHTTPClient(), Address: address, Options: o, Token: o["token"]}
	if o["client_secret"] != "" {
		r.OAuth2 = &clientcredentials.Config{
			ClientID: o["client_id"], ClientSecret: o["client_secret"], TokenURL: tokens, Scopes: []string{cmp.Or(o["scope"], "catalog")},
			AuthStyle: oauth2.AuthStyleInParams,
		}
	}
	return r, nil
}

func (c connection) hive(site registry.Site) (registry.Registry, error) {
	address, ok := metastore.ParseAddress(c.address())
	if !ok {
		return c.invalid("address", "it must be host:port")
	}
	compact, ok := metastore.ParseProtocol(c.options["thrift_protocol"])
	if !ok {
		return c.invalid("thrift_protocol", "it must be BINARY or COMPACT")
	}
	return &registry.Hive{Site: site, Client: metastore.New(c.name, address, compact)}, nil
}

func (c connection) glue(site registry.Site) (registry.Registry, error) {
	if c.options["access_key_id"]+c.options["credentials"] == "" {
		return c.invalid("access_key_id", "Glue needs it, or CREDENTIALS = 'environment'")
	}
	credentials, region, err := awsauth.Credentials(c.options)
	if err != nil {
		return c.invalid("credentials", err.Error())
	}
	address := cmp.Or(c.address(), "https://glue."+region+".amazonaws.com")
	if !isHTTP(address) {
		return c.invalid("address", httpForm)
	}
	return &registry.Glue{
		Site: site, HTTP: registry.NewHTTPClient(), Endpoint: address, Region: region, CatalogID: c.options["catalog_id"], Credentials: credentials,
	}, nil
}
