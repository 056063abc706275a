package store

import (
	"errors"
	"io"
)

// The names of the store's files in a data folder.
const (
	FileName    = "gateway.db"
	KeyFileName = "secret.key"
)

// Snapshot writes a copy of the store's file. It first calls meanwhile, during which the copy is the current state:
// commits wait, and readers do not.
func (s *Store) Snapshot(to io.Writer, meanwhile func() error) error {
	writer, err := s.db.Begin(true)
	if err != nil {
		return err
	}
	reader, err := s.db.Begin(false)
	if err != nil {
		return errors.Join(err, writer.Rollback())
	}
	if err = errors.Join(meanwhile(), writer.Rollback()); err == nil {
		_, err = reader.WriteTo(to)
	}
	return errors.Join(err, reader.Rollback())
}
