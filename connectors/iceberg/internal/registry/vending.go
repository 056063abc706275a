package registry

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/pgweir/pgweir/connectors/internal/opentable"
)

// vendedOptions are the options for which a REST server may give values.
var vendedOptions = map[string]string{
	"s3.access-key-id": "access_key_id", "s3.secret-access-key": "secret_access_key", "s3.session-token": "session_token",
	"s3.endpoint": "endpoint_url", "s3.region": "region", "client.region": "region",
}

// vending has the stores for the credentials that a server has handed out last.
type vending struct {
	mu     sync.Mutex
	stores *lru.Cache[string, *opentable.Stores]
}

func (v *vending) close() {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.stores != nil {
		v.stores.Purge()
	}
}

func (r *REST) hasKeys() bool { return r.Options["access_key_id"]+r.Options["credentials"] != "" }

// storesFor reaches a table's files. The catalog's own keys go to its own endpoint alone; without any, the server's count.
func (r *REST) storesFor(ctx context.Context, answer loaded) (*opentable.Stores, error) {
	config, err := r.settings(ctx)
	if err != nil || r.hasKeys() {
		return r.Stores, err
	}
	sources, longest := []map[string]string{config, answer.Config, nil}, -1
	for _, c := range answer.Credentials {
		if len(c.Prefix) > longest && (answer.File == "" || strings.HasPrefix(answer.File, c.Prefix)) {
			sources[2], longest = c.Config, len(c.Prefix)
		}
	}
	options := maps.Clone(r.Options)
	for _, source := range sources {
		for _, key := range slices.Sorted(maps.Keys(vendedOptions)) {
			options[vendedOptions[key]] = cmp.Or(r.Options[vendedOptions[key]], source[key], options[vendedOptions[key]])
		}
	}
	v := &r.vending
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.stores == nil {
		v.stores, _ = lru.NewWithEvict(8, func(_ string, s *opentable.Stores) { s.Close() }) // the size is valid
	}
	stores, known := v.stores.Get(fmt.Sprint(options))
	if !known {
		if stores, err = opentable.NewStores(r.Catalog, options); err != nil {
			return nil, err
		}
		v.stores.Add(fmt.Sprint(options), stores)
	}
	return stores, nil
}
