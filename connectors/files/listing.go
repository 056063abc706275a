package files

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/connectors/internal/lakepath"
	"github.com/pgweir/pgweir/connectors/internal/textfile"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// dataFile is a file or a folder. Below a table's folder, Name is relative to that.
type dataFile struct {
	storage.Entry
	path   storage.Path
	format format
	// partition has the values of the key=value folders above the file. A NULL one is nil.
	partition map[string][]byte
}

func extensionOf(name string) string { return strings.ToLower(path.Ext(textfile.PlainName(name))) }

// tableName returns the name of the table that an entry is, or nothing.
func tableName(e storage.Entry) string {
	switch plain := textfile.PlainName(e.Name); {
	case isHidden(e.Name) || e.Folder && strings.Contains(e.Name, "="):
		return ""
	case e.Folder:
		return e.Name
	case formats[extensionOf(e.Name)] != nil:
		return strings.TrimSuffix(plain, path.Ext(plain))
	}
	return ""
}

// isHidden also knows the lock files of Office.
func isHidden(name string) bool {
	return lakepath.IsHidden(name) && !strings.Contains(name, "=") || strings.HasPrefix(name, "~$")
}

var (
	noData = regexp.MustCompile(`(?i)(^|/)(readme[^/]*|license|thumbs\.db|desktop\.ini)$|\.(md|crc|tmp)$`)
	// managed matches the files of formats in which not every data file counts.
	managed = regexp.MustCompile(`(^|/)(_delta_log|\.hoodie|_spark_metadata)(/|$)|\.metadata\.json$`)
)

// gather returns a table's files.
func (m *mount) gather(ctx context.Context, top *dataFile, s settings) (files []*dataFile, err error) {
	if err := m.requireInside(top.path); err != nil {
		return nil, err
	}
	entries := []storage.Entry{top.Entry}
	if top.Folder && top.path.OnDisk() {
		entries, err = m.walk(ctx, top.path, "")
	} else if top.Folder {
		entries, err = top.path.Walk(ctx)
	}
	for _, e := range entries {
		f := &dataFile{Entry: e, path: top.path, format: formats[s.format]}
		if top.Folder {
			if managed.MatchString(e.Name) {
				return nil, sqlerr.Unsupported("reading %s as plain files", top.path).
					WithDetail("It holds %s, so not every file may count.", e.Name).WithHint("Mount a Delta or an Iceberg table in a catalog of its own type.")
			}
			matches, _ := path.Match(s.pattern, path.Base(e.Name)) // the pattern has been checked
			if e.Folder || slices.ContainsFunc(strings.Split(e.Name, "/"), isHidden) || !matches && (s.pattern != "" || noData.MatchString(e.Name)) {
				continue
			}
			f.path = top.path.Join(e.Name)
		}
		if e.Size == 0 {
			continue
		} else if f.format == nil {
			f.format = formats[extensionOf(e.Name)]
		}
		if f.format == nil || len(files) > 0 && f.format != files[0].format {
			return nil, sqlerr.New(sqlerr.WrongObjectType, "the format of %s is unknown, or not that of the table's other files", f.path).
				WithHint("Name the format in the option FORMAT, or choose the files by PATTERN.")
		}
		files = append(files, f)
	}
	return files, err
}

// walk is storage's Walk that follows the symbolic links which stay inside the root, and does not enter hidden folders.
func (m *mount) walk(ctx context.Context, top storage.Path, below string) (all []storage.Entry, _ error) {
	const maxDepth = 32
	if strings.Count(below, "/") > maxDepth {
		return nil, sqlerr.New(sqlerr.ProgramLimitExceeded, "the folders at %s are nested too deeply", top)
	}
	entries, err := top.Join(below).List(ctx, "")
	for i := 0; i < len(entries) && err == nil; i++ {
		e, hidden := entries[i], isHidden(entries[i].Name)
		e.Name = path.Join(below, e.Name)
		if all = append(all, e); hidden {
			continue
		} else if info, _ := os.Lstat(localName(top.Join(e.Name))); info == nil || info.Mode()&os.ModeSymlink != 0 {
			err = m.requireInside(top.Join(e.Name))
		}
		if e.Folder && err == nil {
			var inner []storage.Entry
			inner, err = m.walk(ctx, top, e.Name)
			all = append(all, inner...)
		}
	}
	if err == nil {
		err = context.Cause(ctx)
	}
	return all, err
}

func localName(p storage.Path) string { return strings.TrimPrefix(p.String(), "file://") }

// requireInside refuses a path that a symbolic link leads out of the root.
func (m *mount) requireInside(p storage.Path) error {
	if !p.OnDisk() {
		return nil
	}
	root, rootErr := filepath.EvalSymlinks(localName(m.root))
	target, err := filepath.EvalSymlinks(localName(p))
	if err != nil || rootErr != nil {
		return sqlerr.New(sqlerr.UndefinedFile, "there is no file or folder %s", p)
	} else if _, inside := storage.Disk().Join(target).Below(storage.Disk().Join(root)); !inside {
		return sqlerr.New(sqlerr.InsufficientPrivilege, "%s is a link that leads outside %s", p, m.root)
	}
	return nil
}

func requireFolder(root storage.Path) error {
	if info, err := os.Stat(localName(root)); err != nil || !info.IsDir() {
		return sqlerr.New(sqlerr.UndefinedFile, "%s is no folder", root).WithHint("A catalog's URL names the folder that holds its files.")
	}
	return nil
}
