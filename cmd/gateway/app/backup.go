package app

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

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
		Contents: []string{warehouseFolder, extensions.FolderName}, Secrets: []string{store.KeyFileName, passwordFileName},
	}
}

// parseFileCommand reads the flags of a command that takes a data folder and one file, which flags may also follow.
func (p *program) parseFileCommand(command string, args []string, more func(*flag.FlagSet)) (dataDir, file string, err error) {
	flags := flag.NewFlagSet("gateway "+command+" [flags] FILE", flag.ContinueOnError)
	flags.SetOutput(p.stderr)
	flags.StringVar(&dataDir, "data-dir", defaultDataDir, "the gateway's data `folder`")
	more(flags)
	if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
		return "", "", err
	} else if err != nil {
		return "", "", errUsage
	}
	if file = flags.Arg(0); file == "" {
		fmt.Fprintln(p.stderr, "name the backup's file, or - for a pipe")
		flags.Usage()
		return "", "", errUsage
	}
	err = parseFlags(flags, flags.Args()[1:])
	return dataDir, file, err
}

func (p *program) backupCommand(ctx context.Context, args []string) error {
	var bare bool
	dataDir, file, err := p.parseFileCommand("backup", args, func(flags *flag.FlagSet) {
		flags.BoolVar(&bare, withoutSecrets, false, "leave out the files "+store.KeyFileName+" and "+passwordFileName)
	})
	if err != nil {
		return err
	}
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
	response, err := control.Get(ctx, dataDir, path)
	if err != nil {
		return backup.Summary{}, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		said, _ := io.ReadAll(response.Body) // a part of the reason is better than none
		return backup.Summary{}, errors.New(strings.TrimSpace(string(said)))
	}
	return save(response.Body)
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

func (p *program) restoreCommand(ctx context.Context, args []string) error {
	var checkOnly bool
	dataDir, file, err := p.parseFileCommand("restore", args, func(flags *flag.FlagSet) {
		flags.BoolVar(&checkOnly, "check", false, "only check that the backup is whole")
	})
	if err != nil {
		return err
	}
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
