package registry

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	icetable "github.com/apache/iceberg-go/table"
	"golang.org/x/sync/errgroup"

	"github.com/pgweir/pgweir/connectors/iceberg/internal/tablemeta"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// listing is the metadata files of a table without a catalog.
type listing struct {
	folder storage.Path
	// versions are in the order of their numbers.
	versions []version
	hinted   bool
}

type version struct {
	storage.Entry
	number     int64
	sequential bool
}

func versionsIn(entries []storage.Entry) (versions []version) {
	for _, e := range entries {
		if number, sequential := versionOf(e.Name); number >= 0 && !e.Folder {
			versions = append(versions, version{e, number, sequential})
		}
	}
	slices.SortStableFunc(versions, func(a, b version) int { return cmp.Compare(a.number, b.number) })
	return versions
}

// list skips the manifests, which are most of the folder, where it can.
func list(ctx context.Context, folder storage.Path) (listing, error) {
	entries, err := folder.List(ctx, "v")
	if err != nil {
		return listing{}, err
	}
	others := len(versionsIn(entries)) == 0
	if !others {
		others, err = folder.Holds(ctx, "000")
	}
	if others {
		entries, err = folder.List(ctx, "")
	}
	return listing{folder, versionsIn(entries), slices.ContainsFunc(entries, func(e storage.Entry) bool { return e.Name == hintFile })}, err
}

// owned reports whether a catalog elsewhere has committed to the table.
func (l listing) owned() bool {
	return slices.ContainsFunc(l.versions, func(v version) bool { return !v.sequential })
}

func (l listing) readOnly() error {
	refusal := sqlerr.New(sqlerr.FeatureNotSupported, "cannot change the Iceberg table %s through its path", l.folder.Parent()).
		WithHint("Mount the catalog that owns it, with CATALOG_TYPE = rest, hive or glue.")
	if l.owned() {
		return refusal.WithDetail("Its metadata files are named NNNNN-UUID.metadata.json, so a catalog owns it, which would not see the change.")
	} else if !l.hinted {
		return refusal.WithDetail("It has no metadata/%s, so a catalog may own it, which would not see the change.", hintFile)
	}
	return nil
}

// latest returns the highest version, or the one that the hint gives by name.
func (l listing) latest(ctx context.Context) (version, error) {
	if l.hinted && l.owned() {
		hint, err := l.folder.Join(hintFile).Read(ctx)
		if err != nil {
			return version{}, err
		}
		name := strings.TrimSpace(string(hint))
		for _, v := range l.versions {
			if !v.sequential && (v.Name == name || strings.HasPrefix(v.Name, name+".")) {
				return v, nil
			}
		}
	}
	versions := l.versions
	repeats := len(slices.CompactFunc(slices.Clone(versions), func(a, b version) bool { return a.number == b.number })) < len(versions)
	if repeats || l.owned() && slices.ContainsFunc(versions, func(v version) bool { return v.sequential }) {
		return l.untangle(ctx)
	}
	return versions[len(versions)-1], nil
}

// untangle reads the files where their numbers do not order them: after a lost race, a change of catalog, or a table
// that was dropped and made again. It follows the newest table to the version that nothing else follows.
func (l listing) untangle(ctx context.Context) (version, error) {
	all := make([]icetable.Metadata, len(l.versions))
	var reads errgroup.Group
	reads.SetLimit(16)
	for i, v := range l.versions {
		reads.Go(func() (err error) {
			all[i], err = tablemeta.Read(ctx, l.folder.Join(v.Name))
			return err
		})
	}
	if err := reads.Wait(); err != nil {
		return version{}, err
	}
	newest := slices.MaxFunc(all, func(a, b icetable.Metadata) int { return cmp.Compare(a.LastUpdatedMillis(), b.LastUpdatedMillis()) })
	followed := map[string]bool{}
	for _, m := range all {
		for previous := range m.PreviousFiles() {
			followed[path.Base(previous.MetadataFile)] = true
		}
	}
	var heads []version
	for i, v := range l.versions {
		if all[i].TableUUID() == newest.TableUUID() && !followed[v.Name] {
			heads = append(heads, v)
		}
	}
	if len(heads) == 0 {
		heads = l.versions
	}
	if last := len(heads) - 1; last > 0 && heads[last].number == heads[last-1].number {
		return version{}, sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, "cannot tell whether %s or %s is current in %s", heads[last-1].Name, heads[last].Name, l.folder).
			WithHint("Mount the catalog that owns the table, or put the file's name in %s.", hintFile)
	}
	return heads[len(heads)-1], nil
}

func (l listing) load(ctx context.Context, cache *tablemeta.Cache) (*tablemeta.State, error) {
	latest, err := l.latest(ctx)
	if err != nil {
		return nil, err
	}
	folder, file := l.folder.Parent(), l.folder.Join(latest.Name)
	return cache.State(folder.String(), file.String(), fmt.Sprint(latest.Version, l.hinted, l.owned()), func() (*tablemeta.State, error) {
		m, err := tablemeta.Read(ctx, file)
		if err != nil {
			return nil, err
		}
		state := cache.Found(m, folder)
		state.ReadOnly = l.readOnly()
		return state, nil
	})
}
