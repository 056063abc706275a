package index

import (
	"context"
	"slices"
	"sync"
)

// maxCached is the number of indexes whose directories stay in memory.
const maxCached = 128

// Cache spares each look-up the reading of directories. The zero value is ready.
type Cache struct {
	mu      sync.Mutex
	indexes map[cacheKey]*Index
}

// cacheKey holds no storage.Path, which would keep a dropped catalog alive. The listing tells buckets of one name apart.
type cacheKey struct{ folder, column string }

// Open returns an index as it is now, at the cost of one listing if it has not changed.
func (c *Cache) Open(ctx context.Context, place Place) (*Index, error) {
	listing, err := list(ctx, place.Folder)
	if err != nil {
		return nil, err
	}
	key := cacheKey{place.Folder.String(), place.Column}
	c.mu.Lock()
	x := c.indexes[key]
	c.mu.Unlock()
	if x == nil {
		x = place.load(ctx, listing, nil, false)
	} else if len(x.Problems) > 0 || !slices.EqualFunc(x.listing, listing, sameFile) {
		x = place.load(ctx, listing, x.parts, false)
	}
	c.keep(key, x)
	return x, nil
}

func (c *Cache) keep(key cacheKey, x *Index) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.indexes == nil {
		c.indexes = map[cacheKey]*Index{}
	}
	c.indexes[key] = x
	for other := range c.indexes { // a map's order is random, and so is what goes
		if len(c.indexes) <= maxCached {
			break
		} else if other != key {
			delete(c.indexes, other)
		}
	}
}
