package storage

import (
	"io"
	"os"
	"slices"
	"sync"
)

// maxCachedFiles bounds the descriptors that a cache holds.
const maxCachedFiles = 512

// cache keeps the remote files that were read last. They have no names on disk, so that a crash leaves nothing behind.
type cache struct {
	limit int64

	mu sync.Mutex
	// entries has the one that was used last at its end.
	entries []*cached
	bytes   int64
}

type cached struct {
	key  string
	file *os.File
	size int64
	// users counts the readers, and the cache while it lists the entry. cache.mu guards it.
	users int
}

func namelessFile() (*os.File, error) {
	file, err := os.CreateTemp("", "pgweir-")
	if err == nil {
		_ = os.Remove(file.Name()) // at worst the file outlives the process
	}
	return file, err
}

func (c *cache) open(key string, download func(io.Writer) error) (File, error) {
	if file := c.use(key, nil); file != nil {
		return file, nil
	}
	file, err := namelessFile()
	if err != nil {
		return nil, err
	}
	fresh := &cached{key: key, file: file, users: 1}
	if err = download(file); err == nil {
		fresh.size, err = file.Seek(0, io.SeekEnd)
	}
	if err != nil {
		fresh.release()
		return nil, err
	}
	return c.use(key, fresh), nil
}

// use opens the entry of a key. If there is none, fresh becomes it, unless that is nil too.
func (c *cache) use(key string, fresh *cached) File {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry := fresh
	switch i := slices.IndexFunc(c.entries, func(e *cached) bool { return e.key == key }); {
	case i >= 0:
		entry = c.entries[i]
		if c.entries = slices.Delete(c.entries, i, i+1); fresh != nil {
			fresh.release() // another reader was quicker
		}
	case fresh == nil:
		return nil
	default:
		c.bytes += fresh.size
	}
	entry.users++
	c.entries = append(c.entries, entry)
	for c.bytes > c.limit || len(c.entries) > maxCachedFiles {
		c.evict()
	}
	return cachedFile{io.NewSectionReader(entry.file, 0, entry.size), sync.OnceFunc(func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		entry.release()
	})}
}

func (c *cache) evict() {
	c.bytes -= c.entries[0].size
	c.entries[0].release()
	c.entries = slices.Delete(c.entries, 0, 1)
}

func (c *cache) empty() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for len(c.entries) > 0 {
		c.evict()
	}
}

func (e *cached) release() {
	if e.users--; e.users == 0 {
		_ = e.file.Close() // it is only a copy
	}
}

type cachedFile struct {
	*io.SectionReader
	release func()
}

func (f cachedFile) Close() error {
	f.release()
	return nil
}
