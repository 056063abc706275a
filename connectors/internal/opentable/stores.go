package opentable

import (
	"maps"
	"path"
	"strings"
	"sync"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/lakepath"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Stores reaches the disk and every bucket, for a catalog whose server says where each table lies.
type Stores struct {
	name    string
	options catalog.Options

	mu    sync.Mutex
	roots map[string]storage.Path
}

// StoreOptions returns the catalog options that NewStores reads, and a URL that may be left out.
func StoreOptions() []catalog.OptionSpec {
	specs := storage.Options()
	specs[0].Required = false
	return specs
}

// NewStores checks a catalog's options for S3. It contacts nothing.
func NewStores(catalogName string, options catalog.Options) (*Stores, error) {
	s := &Stores{name: catalogName, options: options, roots: map[string]storage.Path{}}
	_, err := s.Resolve("s3://any/")
	return s, err
}

// Resolve follows a URL or an absolute path, neither of them percent-encoded.
func (s *Stores) Resolve(location string) (_ storage.Path, err error) {
	origin, name := lakepath.Split(location)
	if origin == "" && path.IsAbs(name) {
		origin = "file://"
	}
	if origin != "file://" && !strings.HasPrefix(origin, "s3://") {
		return storage.Path{}, sqlerr.Unsupported("the location %q", location).WithDetail("Files must lie on the gateway's disk or in S3.")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	root, known := s.roots[origin]
	if !known {
		options := maps.Clone(s.options)
		options["url"] = origin + "/"
		if root, err = storage.Open(s.name, options); err != nil {
			return storage.Path{}, err
		}
		s.roots[origin] = root
	}
	return root.Join(name), nil
}

// Close frees the caches.
func (s *Stores) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, root := range s.roots {
		root.Close()
	}
}
