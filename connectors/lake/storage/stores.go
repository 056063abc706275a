package storage

import (
	"maps"
	"path"
	"strings"
	"sync"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Stores reaches the disk and every bucket, for a catalog whose server says where each table lies.
type Stores struct {
	name    string
	options catalog.Options

	mu    sync.Mutex
	roots map[string]Path
}

// StoreOptions returns the catalog options that NewStores reads, and a URL that may be left out.
func StoreOptions() []catalog.OptionSpec {
	specs := Options()
	specs[0].Required = false
	return specs
}

// NewStores checks a catalog's options for S3. It contacts nothing.
func NewStores(catalogName string, options catalog.Options) (*Stores, error) {
	s := &Stores{name: catalogName, options: options, roots: map[string]Path{}}
	_, err := s.Resolve("s3://any/")
	return s, err
}

// Resolve follows a URL or an absolute path, neither of them percent-encoded.
func (s *Stores) Resolve(location string) (_ Path, err error) {
	origin, name := split(location)
	if origin == "" && path.IsAbs(name) {
		origin = "file://"
	}
	if origin != "file://" && !strings.HasPrefix(origin, "s3://") {
		return Path{}, sqlerr.Unsupported("the location %q", location).WithDetail("Files must lie on the gateway's disk or in S3.")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	root, known := s.roots[origin]
	if !known {
		options := maps.Clone(s.options)
		options["url"] = origin + "/"
		if root, err = Open(s.name, options); err != nil {
			return Path{}, err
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

// Canonical spells a location so that file:/a, file:///a and /a are the same, as are s3:// and s3a://.
func Canonical(location string) string {
	origin, name := split(location)
	return strings.TrimPrefix(origin, "file://") + strings.TrimSuffix(path.Clean(name), "/")
}
