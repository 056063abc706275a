package delta

import (
	"context"
	"path"
	"slices"

	"github.com/pgweir/pgweir/connectors/delta/internal/deltalog"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// GenerateManifests lists the data files of each partition under _symlink_format_manifest, for engines that do not
// know Delta. No rollback undoes that.
func (t *openTable) GenerateManifests(ctx context.Context) error {
	if err := t.requireCommitted(); err != nil {
		return err
	}
	return writeManifests(ctx, t.committed)
}

func writeManifests(ctx context.Context, s *deltalog.Snapshot) error {
	const fileName = "manifest"
	schema, err := s.Schema()
	switch {
	case err != nil:
		return err
	case schema.Mapping != "":
		return sqlerr.Unsupported("a manifest of a table with column mapping").WithDetail("Its files do not have the columns' names.")
	case slices.ContainsFunc(s.Files, func(f *deltalog.Add) bool { return f.Vector != nil }):
		return sqlerr.Unsupported("a manifest of a table with deletion vectors").WithHint("OPTIMIZE rewrites the files that have one.")
	}
	manifests, folder := map[string][]byte{}, s.Root.Join("_symlink_format_manifest")
	if len(schema.Partition) == 0 {
		manifests[fileName] = nil
	}
	for _, f := range s.Files {
		located, err := f.Locate(s.Root)
		if err != nil {
			return err
		}
		name := path.Join(schema.HiveFolder(&f.File), fileName)
		manifests[name] = append(manifests[name], located.String()+"\n"...)
	}
	for name, content := range manifests {
		if err := folder.Join(name).Put(ctx, content); err != nil {
			return err
		}
	}
	entries, err := folder.Walk(ctx)
	for _, e := range slices.Backward(entries) {
		if _, current := manifests[e.Name]; e.Folder {
			folder.Join(e.Name).RemoveIfEmpty(ctx)
		} else if !current && path.Base(e.Name) == fileName && err == nil {
			err = folder.Join(e.Name).Remove(ctx)
		}
	}
	return err
}
