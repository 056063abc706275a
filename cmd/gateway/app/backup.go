package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/pgweir/pgweir/cmd/gateway/app/internal/backup"
	"github.com/pgweir/pgweir/cmd/gateway/app/internal/control"
	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/store"
)

// standardStream stands for standard input or output in the place of a file.
const standardStream = "-"

func backupSource(dataDir string, state *store.Store, pauses []extensions.Pause) backup.Source {
	return backup.Source{
		Dir: dataDir, Store: state, Pauses: pauses, Scratch: control.Folder(dataDir),
		Contents: []string{warehouseFolder, extensionsFolder}, Secrets: []string{store.KeyFileName, passwordFileName},
	}
}

func oneFile(command *cobra.Command, args []string) error {
	if len(args) == 0 || args[0] == "" {
		return errors.New("name the backup's file, or - for a pipe")
	}
	return noArguments(command, args[1:])
}

func (p *program) backupCommand() *cobra.Command {
	o, bare := defaultOptions(), false
	command := &cobra.Command{
		Use: "backup FILE", Short: "Copy the state of a gateway, running or not, to a new file", Args: oneFile,
		Example: "  gateway backup --data-dir /var/lib/pgweir state.tar\n  gateway backup - | gzip > state.tar.gz",
		RunE:    p.action(func(ctx context.Context, args []string) error { return p.backUp(ctx, o.dataDir, args[0], bare) }),
	}
	o.addTo(command, "data-dir")
	command.Flags().BoolVar(&bare, withoutSecrets, false, "leave out the files "+store.KeyFileName+" and "+passwordFileName)
	return command
}

func (p *program) backUp(ctx context.Context, dataDir, file string, bare bool) error {
	save := func(archive io.Reader) (backup.Summary, error) {
		if file == standardStream {
			return backup.Check(io.TeeReader(archive, p.stdout))
		}
		return backup.Save(archive, file)
	}
	summary, err := backUpRunning(ctx, dataDir, bare, save)
	if errors.Is(err, control.ErrNotRunning) {
		summary, err = backUpStopped(ctx, dataDir, bare, save)
	}
	if err != nil {
		return fmt.Errorf("no backup was made: %w", err)
	}
	fmt.Fprintf(p.stderr, "Backed up %d files of %s, with %d bytes.\n", summary.Files, dataDir, summary.Bytes)
	if summary.HasKey {
		fmt.Fprintln(p.stderr, "The backup has the secret key, so whoever reads it can read the passwords of the sources.")
	} else {
		fmt.Fprintln(p.stderr, noKeyNote)
	}
	return nil
}

const noKeyNote = "The backup has no secret key. Any catalogs that CREATE CATALOG made will need the key that sealed them."

// saver takes a backup.
type saver func(archive io.Reader) (backup.Summary, error)

func backUpRunning(ctx context.Context, dataDir string, bare bool, save saver) (backup.Summary, error) {
	path := backupPath
	if bare {
		path += "?" + withoutSecrets
	}
	archive, err := control.Get(ctx, dataDir, path)
	if err != nil {
		return backup.Summary{}, err
	}
	defer archive.Close()
	return save(archive)
}

func backUpStopped(ctx context.Context, dataDir string, bare bool, save saver) (none backup.Summary, err error) {
	if _, err := os.Stat(filepath.Join(dataDir, store.FileName)); err != nil {
		return none, fmt.Errorf("%s is not a data folder: %w", dataDir, err)
	}
	state, err := openStore(dataDir)
	if err != nil {
		return none, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(control.Folder(dataDir)), state.Close()) }()
	if err := control.Prepare(dataDir); err != nil {
		return none, err
	}
	snapshot, err := backupSource(dataDir, state, nil).Snapshot(!bare)
	if err != nil {
		return none, err
	}
	archive, feed := io.Pipe()
	defer archive.Close()
	go func() { feed.CloseWithError(snapshot.Write(feed)) }()
	return save(interruptible{ctx, archive})
}

func (p *program) restoreCommand() *cobra.Command {
	o, checkOnly := defaultOptions(), false
	command := &cobra.Command{
		Use: "restore FILE", Short: "Unpack a backup into an empty data folder", Args: oneFile,
		Example: "  gateway restore --check state.tar\n  gateway restore --data-dir /var/lib/pgweir state.tar",
		RunE:    p.action(func(ctx context.Context, args []string) error { return p.restore(ctx, o.dataDir, args[0], checkOnly) }),
	}
	o.addTo(command, "data-dir")
	command.Flags().BoolVar(&checkOnly, "check", false, "only check that the backup is whole")
	return command
}

func (p *program) restore(ctx context.Context, dataDir, file string, checkOnly bool) (err error) {
	archive := os.Stdin
	if file != standardStream {
		if archive, err = os.Open(file); err != nil {
			return err
		}
		defer archive.Close()
	}
	var summary backup.Summary
	if checkOnly {
		if summary, err = backup.Check(interruptible{ctx, archive}); err != nil {
			return err
		}
		fmt.Fprintf(p.stderr, "The backup is whole. It has %d files, with %d bytes.\n", summary.Files, summary.Bytes)
	} else {
		if summary, err = backup.Restore(interruptible{ctx, archive}, dataDir); err != nil {
			return fmt.Errorf("cannot restore %s: %w", file, err)
		}
		fmt.Fprintf(p.stderr, "Restored %d files into %s, with %d bytes.\n", summary.Files, dataDir, summary.Bytes)
	}
	if !summary.HasKey {
		fmt.Fprintln(p.stderr, noKeyNote)
	}
	return nil
}

// interruptible is a reader that fails once a signal has come.
type interruptible struct {
	ctx context.Context
	io.Reader
}

func (r interruptible) Read(to []byte) (int, error) {
	if err := context.Cause(r.ctx); err != nil {
		return 0, err
	}
	return r.Reader.Read(to)
}
