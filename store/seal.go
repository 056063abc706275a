package store

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// shortestKey keeps out a password that could be guessed: the key is not stretched.
const shortestKey = 24

// sealer has the key of the secrets. Its file is made when the first one is sealed.
type sealer struct {
	mu   sync.Mutex
	file string
	aead cipher.AEAD
}

// UseKey takes the key of the secrets from text or, if that is empty, from a file. With neither it is one in the data folder.
func (s *Store) UseKey(text, file string) (err error) {
	s.sealer.mu.Lock()
	defer s.sealer.mu.Unlock()
	if text != "" {
		s.sealer.aead, err = cipherOf(text)
	} else if file != "" {
		s.sealer.aead, err = readKey(file)
	}
	return err
}

func cipherOf(text string) (cipher.AEAD, error) {
	if text = strings.TrimSpace(text); len(text) < shortestKey {
		return nil, fmt.Errorf("the secret key must have at least %d characters", shortestKey)
	}
	key, err := hkdf.Key(sha256.New, []byte(text), nil, "pgweir secrets", sha256.Size)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

func readKey(file string) (cipher.AEAD, error) {
	info, err := os.Stat(file)
	if err == nil && info.Mode().Perm()&0o077 != 0 {
		return nil, fmt.Errorf("others have access to the secret key %s; give it mode 0600", file)
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("cannot read the secret key: %w", err)
	}
	return cipherOf(string(text))
}

func (s *sealer) cipher(create bool) (_ cipher.AEAD, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.aead != nil {
		return s.aead, nil
	}
	if s.aead, err = readKey(s.file); create && errors.Is(err, fs.ErrNotExist) {
		if err = WritePrivately(s.file, []byte(rand.Text()+rand.Text()+"\n")); err == nil {
			s.aead, err = readKey(s.file)
		}
	}
	return s.aead, err
}

// Seal encrypts a secret. It opens only under the same label.
func (s *Store) Seal(secret []byte, label string) ([]byte, error) {
	aead, err := s.sealer.cipher(true)
	if err != nil {
		return nil, err
	}
	return aead.Seal(nil, nil, secret, []byte(label)), nil
}

// Unseal reverses Seal.
func (s *Store) Unseal(sealed []byte, label string) ([]byte, error) {
	aead, err := s.sealer.cipher(false)
	if err != nil {
		return nil, err
	}
	secret, err := aead.Open(nil, nil, sealed, []byte(label))
	if err != nil {
		return nil, errors.New("the secret key is not the one that sealed them")
	}
	return secret, nil
}

// WritePrivately writes a file that only its owner can read. A crash leaves all of it or none, and after the return all.
func WritePrivately(file string, content []byte) error {
	temporary, err := os.CreateTemp(filepath.Dir(file), filepath.Base(file)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	_, err = temporary.Write(content)
	if err = errors.Join(err, temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	if err := os.Rename(temporary.Name(), file); err != nil {
		return err
	}
	folder, err := os.Open(filepath.Dir(file))
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
