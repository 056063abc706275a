package backup

import (
	"archive/tar"
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/pgweir/pgweir/store"
)

// A backup is a tar archive. Its first entry has the format's version, and its last a hash of all the bytes before that hash.
const (
	versionEntry  = "pgweir-backup"
	version       = "1\n"
	checksumEntry = "pgweir-backup.sha256"

	blockSize  = 512
	bufferSize = 256 << 10
)

var (
	errNoBackup = errors.New("this is not a backup of a gateway, or is a compressed one")
	errCutOff   = errors.New("the backup is cut off")
	errDamaged  = errors.New("the backup is damaged")
)

// Write writes the snapshot as a backup.
func (snap *Snapshot) Write(to io.Writer) error {
	hash, buffered := sha256.New(), bufio.NewWriterSize(to, bufferSize)
	archive := tar.NewWriter(io.MultiWriter(hash, buffered))
	begin := func(f file) error {
		// PAX keeps fractions of a second. Time travel in a Delta table goes by the times of its files.
		return archive.WriteHeader(&tar.Header{Name: filepath.ToSlash(f.name), Size: f.size, ModTime: f.modified, Mode: 0o600, Format: tar.FormatPAX})
	}
	err := begin(file{versionEntry, int64(len(version)), time.Now()})
	if err == nil {
		_, err = io.WriteString(archive, version)
	}
	for i := 0; i < len(snap.files) && err == nil; i++ {
		if err = begin(snap.files[i]); err == nil {
			err = snap.copy(archive, snap.files[i])
		}
	}
	if err == nil {
		err = begin(file{checksumEntry, 2 * sha256.Size, time.Now()})
	}
	if err == nil {
		_, err = io.WriteString(archive, hex.EncodeToString(hash.Sum(nil)))
	}
	if err != nil {
		return err
	}
	return errors.Join(archive.Close(), buffered.Flush())
}

func (snap *Snapshot) copy(to io.Writer, f file) error {
	content, err := os.Open(filepath.Join(snap.dir, f.name))
	if err != nil {
		return err
	}
	defer content.Close()
	if _, err = io.CopyN(to, content, f.size); errors.Is(err, io.EOF) {
		return fmt.Errorf("%s has shrunk during the backup", f.name)
	}
	return err
}

// Summary says what a backup holds.
type Summary struct {
	Files int
	Bytes int64
	// HasKey says that the key of the secrets is among the files.
	HasKey bool
}

// Check reads a backup to its end, and fails unless it is whole.
func Check(from io.Reader) (Summary, error) {
	return read(from, func(file, io.Reader) error { return nil })
}

// read visits each file of a backup. Whether those were sound is known only when it returns.
func read(from io.Reader, visit func(file, io.Reader) error) (summary Summary, _ error) {
	hash := sha256.New()
	from = io.TeeReader(bufio.NewReaderSize(from, bufferSize), hash)
	archive := tar.NewReader(from)
	if err := readVersion(archive); err != nil {
		return summary, err
	}
	for seen := map[string]bool{}; ; {
		header, err := archive.Next()
		if err != nil {
			return summary, explain(err)
		}
		name := filepath.FromSlash(header.Name)
		if name == checksumEntry {
			if summary.HasKey = seen[store.KeyFileName]; !seen[store.FileName] {
				return summary, fmt.Errorf("%w: it lacks %s", errDamaged, store.FileName)
			}
			return summary, readEnd(from, hex.EncodeToString(hash.Sum(nil)))
		}
		if header.Typeflag != tar.TypeReg || !filepath.IsLocal(name) || seen[name] {
			return summary, fmt.Errorf("%w: it has the entry %q", errDamaged, header.Name)
		}
		if err := visit(file{name, header.Size, header.ModTime}, archive); err != nil {
			return summary, explain(err)
		}
		seen[name], summary.Files, summary.Bytes = true, summary.Files+1, summary.Bytes+header.Size
	}
}

func readVersion(archive *tar.Reader) error {
	header, err := archive.Next()
	if errors.Is(err, tar.ErrHeader) || err == nil && header.Name != versionEntry {
		return errNoBackup
	} else if err != nil {
		return explain(err)
	}
	found, err := io.ReadAll(io.LimitReader(archive, blockSize))
	if err == nil && string(found) != version {
		return fmt.Errorf("the backup has the format %q, which this release does not read", bytes.TrimSpace(found))
	}
	return explain(err)
}

// readEnd reads past package tar, which takes an archive without its last blocks for a whole one.
func readEnd(from io.Reader, checksum string) error {
	want := make([]byte, 3*blockSize) // the checksum's block, and the two that end an archive
	copy(want, checksum)
	found, err := io.ReadAll(io.LimitReader(from, int64(len(want))+1))
	switch {
	case err != nil:
		return explain(err)
	case len(found) < len(want):
		return errCutOff
	case !bytes.Equal(found, want):
		return fmt.Errorf("%w: its checksum does not match", errDamaged)
	}
	return nil
}

func explain(err error) error {
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errCutOff
	case errors.Is(err, tar.ErrHeader), errors.Is(err, tar.ErrFieldTooLong), errors.Is(err, tar.ErrInsecurePath):
		return fmt.Errorf("%w: the header of an entry is not valid", errDamaged)
	}
	return err
}
