package app

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/pgwire"
	"github.com/pgweir/pgweir/store"
)

const passwordFileName = "password"

func passwordFile(o *options) string { return filepath.Join(o.dataDir, passwordFileName) }

// loadAuth reads the superuser's password and the key of the salts, and makes each if it is missing.
func (p *program) loadAuth(o *options, state *store.Store) (pgwire.Auth, error) {
	encryption, err := loadTLS(o)
	auth := pgwire.Auth{Trust: o.trust, TLS: encryption, RequireTLS: o.requireTLS}
	if o.trust || err != nil {
		return auth, err
	}
	file := passwordFile(o)
	content, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		content = []byte(rand.Text() + "\n")
		if err = store.WritePrivately(file, content); err == nil {
			p.log.Info("made a password for the superuser", "user", pgwire.Superuser, "file", file)
		}
	}
	if err != nil {
		return auth, fmt.Errorf("the password file: %w", err)
	}
	if auth.Password = strings.TrimRight(string(content), "\r\n"); auth.Password == "" {
		return auth, fmt.Errorf("%s is empty; write a password in it, or remove it to get a random one", file)
	}
	err = state.Update("auth", func(b store.Bucket) error {
		const key = "salt key"
		if auth.SaltKey = slices.Clone(b.Get(key)); auth.SaltKey != nil {
			return nil
		}
		auth.SaltKey = []byte(rand.Text())
		return b.Put(key, auth.SaltKey)
	})
	return auth, err
}
