// Package files reads Parquet, CSV and JSON Lines files, on disk or in S3, as tables. docs/files.md has the rules.
package files

import (
	"context"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/declared"
	"github.com/pgweir/pgweir/connectors/internal/option"
	"github.com/pgweir/pgweir/connectors/lake/storage"
)

// typeName is that of the catalog type.
const typeName = "files"

// rootNamespace holds what lies directly in the root.
const rootNamespace = "public"

// Type returns the catalog type FILES.
func Type() catalog.Type {
	specs := storage.Options()
	for _, o := range readOptions {
		specs = append(specs, catalog.OptionSpec{Key: o.key})
	}
	return catalog.Type{Name: typeName, Options: specs, New: func() catalog.Plugin { return &plugin{} }}
}

// plugin is also the view outside any transaction.
type plugin struct{ view }

// mount is what the views of a catalog share.
type mount struct {
	name string
	root storage.Path
	// defaults are the settings of a table without options.
	defaults settings
	profiles *lru.Cache[profileKey, *profile]
}

func (p *plugin) Initialize(name string, options catalog.Options) (err error) {
	p.mount = &mount{name: name}
	invalid := func(key, problem string) error { return option.Invalid(name, key, problem) }
	if p.defaults, err = defaultSettings().with(options, invalid); err != nil {
		return err
	}
	if p.profiles, err = lru.New[profileKey, *profile](4096); err == nil {
		p.root, err = storage.Open(name, options)
	}
	return err
}

func (*plugin) DefaultNamespace() string { return rootNamespace }

func (p *plugin) Keep(committed catalog.Kept) { p.declared = declared.Tables{Kept: committed} }

func (p *plugin) BeginKeeping(own catalog.Kept) catalog.Tx {
	return transaction{view{p.mount, declared.Tables{Kept: own}}}
}

func (p *plugin) Refresh() { p.profiles.Purge() }

func (p *plugin) Close() error {
	p.root.Close()
	return nil
}

func (p *plugin) Ping(ctx context.Context) error {
	_, err := p.Namespaces(ctx)
	return err
}

// transaction has nothing to commit, since the store itself looks after declarations.
type transaction struct{ view }

func (transaction) Savepoint(context.Context, int) error  { return nil }
func (transaction) RollbackTo(context.Context, int) error { return nil }
func (transaction) Release(context.Context, int) error    { return nil }
func (transaction) End(context.Context, bool) error       { return nil }
func (t transaction) View() catalog.View                  { return t }
func (transaction) Close()                                {}
