package files

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/pgweir/pgweir/connectors/internal/cell"
	"github.com/pgweir/pgweir/connectors/internal/jsonrow"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// format is a kind of file.
type format interface {
	// study reads a sample of a file.
	study(ctx context.Context, f *dataFile, s settings) (*profile, error)
	// merge returns the columns that hold the values of several files.
	merge(profiles []*profile) ([]column, error)
	// open reads columns of the table that are not given by the file's folders. wanted is that of ReadParts.
	open(ctx context.Context, t *table, f *dataFile, ordinals []int, wanted func([]plan.Bounds) bool) (batch.Reader, error)
}

// formats goes by a file's extension.
var formats = map[string]format{
	".parquet": parquetFormat{}, ".parq": parquetFormat{}, ".csv": csvFormat{}, ".tsv": csvFormat{}, ".tab": csvFormat{},
	".jsonl": jsonFormat{}, ".ndjson": jsonFormat{}, ".json": jsonFormat{},
}

// profile is what a sample shows of one file. It is shared, so never change it.
type profile struct {
	path storage.Path
	rows float64
	// fault says why the file's columns cannot be inferred. They may still be declared.
	fault error
	// keys names the columns of a Parquet or a CSV file. types is the former's, and csv the latter's.
	keys  []string
	types []types.Type
	csv   csvProfile
	json  jsonrow.Sample
	// orders has those in which the file's dates may be written.
	orders cell.Shape
}

type profileKey struct {
	path    storage.Path
	version string
	settings
}

func (t *table) profileOf(ctx context.Context, f *dataFile) (p *profile, err error) {
	defer sqlerr.Recover(&err, "sampling a file")
	key := profileKey{f.path, f.Version, t.settings}
	if p, known := t.profiles.Get(key); known {
		return p, nil
	}
	if p, err = f.format.study(ctx, f, t.settings); err == nil {
		t.profiles.Add(key, p)
	}
	return p, err
}

// sample studies the first file, the last and some evenly between. It also estimates the table's rows.
func (t *table) sample(ctx context.Context, most int) (profiles []*profile, rows float64, _ error) {
	count := min(len(t.files), most)
	profiles = make([]*profile, count)
	readers, ctx := errgroup.WithContext(ctx)
	readers.SetLimit(4)
	var sampled, all float64
	for i := range profiles {
		f := t.files[i*(len(t.files)-1)/max(count-1, 1)]
		sampled += float64(f.Size)
		readers.Go(func() (err error) {
			profiles[i], err = t.profileOf(ctx, f)
			return err
		})
	}
	if err := readers.Wait(); err != nil {
		return nil, 0, err
	}
	for _, f := range t.files {
		all += float64(f.Size)
	}
	for _, p := range profiles {
		rows += p.rows * all / sampled
	}
	return profiles, rows, nil
}

// unite matches the columns of files by name. add accounts for one of a file in that of the table.
func unite(profiles []*profile, add func(c *column, isNew bool, p *profile, i int) error) (columns []column, _ error) {
	for _, p := range profiles {
		if p.fault != nil {
			return nil, p.fault
		}
		known, shared := keysOf(columns), false
		for i, key := range p.keys {
			if key == "" {
				continue
			}
			at := find(known, key, p.keys)
			if shared = shared || at >= 0; at < 0 {
				at, columns = len(columns), append(columns, column{key: key})
			}
			if err := add(&columns[at], at >= len(known), p, i); err != nil {
				return nil, err
			}
		}
		if !shared && len(known) > 0 && len(columns) > len(known) {
			return nil, sqlerr.New(sqlerr.DatatypeMismatch, "%s has no column in common with the table's other files", p.path).
				WithHint("A folder in the root is also a schema, in which each file is a table.")
		}
	}
	return columns, nil
}
