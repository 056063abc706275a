// Package store keeps the gateway's durable state in one bbolt file, which one process holds at a time.
//
// An extension or a plugin needs only Entries, Draft and Edit, which it meets in extensions.State and catalog.Kept.
// The rest is for the gateway's own layers, and the buckets are theirs.
package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

const (
	// formatVersion goes up with every change that an older release would misread.
	formatVersion = 1
	formatBucket  = "format"
	versionKey    = "version"
	// lockWait lets a gateway that is just exiting release the file.
	lockWait = time.Second
)

// Store is an open data folder. It is safe for concurrent use.
type Store struct {
	db     *bbolt.DB
	state  state
	sealer sealer
}

// Open opens the store in a data folder, and makes both if need be. Only the owner can read them.
func Open(dir string) (*Store, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the data folder: %w", err)
	}
	path := filepath.Join(dir, FileName)
	db, err := bbolt.Open(path, 0o600, &bbolt.Options{Timeout: lockWait})
	if errors.Is(err, bolterrors.ErrTimeout) {
		return nil, fmt.Errorf("the data folder %s is in use by another gateway", dir)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", path, err)
	}
	s := &Store{db: db, sealer: sealer{file: filepath.Join(dir, KeyFileName)}}
	if err := errors.Join(os.Chmod(path, 0o600), s.Update(formatBucket, checkFormat), s.loadState()); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot open %s: %w", path, err), db.Close())
	}
	return s, nil
}

func checkFormat(b Bucket) error {
	want := strconv.Itoa(formatVersion)
	switch found := b.Get(versionKey); {
	case found == nil:
		return b.Put(versionKey, []byte(want))
	case string(found) != want:
		return fmt.Errorf("it has format version %s, and this release reads version %s", found, want)
	}
	return nil
}

// Close releases the data folder.
func (s *Store) Close() error { return s.db.Close() }

// Update changes a bucket, which it makes if need be. The change is atomic, and on disk when Update returns.
func (s *Store) Update(bucket string, change func(Bucket) error) error {
	return s.update(map[string]func(Bucket) error{bucket: change})
}

func (s *Store) update(changes map[string]func(Bucket) error) error {
	err := s.db.Update(func(tx *bbolt.Tx) error {
		for bucket, change := range changes {
			b, err := tx.CreateBucketIfNotExists([]byte(bucket))
			if err == nil {
				err = change(Bucket{b})
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	// bbolt keeps only the text of an error in growing its file.
	for _, full := range []syscall.Errno{syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG} {
		if err != nil && strings.HasSuffix(err.Error(), full.Error()) {
			return fmt.Errorf("write %s: %w", s.db.Path(), full)
		}
	}
	return err
}

// Each visits a bucket's entries in key order. A value is valid during the call.
func (s *Store) Each(bucket string, visit func(key string, value []byte) error) error {
	return s.db.View(func(tx *bbolt.Tx) error {
		b := tx.Bucket([]byte(bucket))
		if b == nil {
			return nil
		}
		return b.ForEach(func(key, value []byte) error { return visit(string(key), value) })
	})
}

// Bucket is a set of keys with values. It and its values are valid during one Update.
type Bucket struct{ bolt *bbolt.Bucket }

// Get returns a key's value, or nil.
func (b Bucket) Get(key string) []byte { return b.bolt.Get([]byte(key)) }

// Put sets a key's value.
func (b Bucket) Put(key string, value []byte) error { return b.bolt.Put([]byte(key), value) }

// Delete removes a key, if it is there.
func (b Bucket) Delete(key string) error { return b.bolt.Delete([]byte(key)) }
