package hive

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	hms "github.com/beltran/gohive/hive_metastore"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/lakepath"
	"github.com/pgweir/pgweir/connectors/internal/tablefile"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/batch"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// table is a plain Hive table as one statement sees it. Each partition is one plan.DataFile, so that only the folders
// of those that pruning leaves are listed.
type table struct {
	plugin *plugin
	name   plan.TableName
	source *hms.Table
	schema *plan.Schema
	// fields has the stored columns, and then the partition keys. unknown has the types that keep some from being read.
	fields  []tablefile.Field
	stored  int
	unknown map[int]string

	mu    sync.Mutex
	files []*plan.DataFile
	// partitions has the names of all, and described those that have been asked for.
	partitions []string
	described  map[string]*hms.StorageDescriptor
}

// part is the Detail of a plan.DataFile: a partition, or a file of a table without partitions.
type part struct {
	index  int
	values []any
	file   *dataFile
}

type dataFile struct {
	path    storage.Path
	version string
}

const (
	handlerKey = "storage_handler"
	// nullPartition stands for NULL among a partition's values.
	nullPartition = "__HIVE_DEFAULT_PARTITION__"
)

func newTable(p *plugin, name plan.TableName, source *hms.Table) *table {
	if source.Sd == nil {
		source.Sd = &hms.StorageDescriptor{}
	}
	t := &table{
		plugin: p, name: name, source: source, schema: &plan.Schema{}, stored: len(source.Sd.Cols), unknown: map[int]string{},
		described: map[string]*hms.StorageDescriptor{},
	}
	for i, c := range slices.Concat(source.Sd.Cols, source.PartitionKeys) {
		kind, known := parseType(c.Type, 0)
		if !known || kind.Nested() && i >= t.stored {
			kind, t.unknown[i] = tablefile.Type{Kind: tablefile.String}, c.Type
		}
		t.fields = append(t.fields, tablefile.Field{Name: c.Name, Type: kind})
		t.schema.Columns = append(t.schema.Columns, plan.TableColumn{Name: c.Name, Type: kind.SQL()})
	}
	rows, _ := strconv.ParseInt(cmp.Or(source.Parameters["spark.sql.statistics.numRows"], source.Parameters["numRows"]), 10, 64) // it may be unknown
	if t.schema.Rows = float64(max(rows, 0)); source.TableType == "VIRTUAL_VIEW" {
		t.schema.Kind = "view"
	}
	return t
}

func (t *table) Name() plan.TableName { return t.name }
func (t *table) Schema() *plan.Schema { return t.schema }

func (t *table) Files(ctx context.Context) (_ []*plan.DataFile, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.check(); err != nil || t.files != nil {
		return t.files, err
	}
	files := []*plan.DataFile{}
	if len(t.source.PartitionKeys) == 0 {
		var all []dataFile
		all, err = t.list(ctx, locationOf(t.source))
		for _, f := range all {
			files = append(files, &plan.DataFile{Path: f.path.String(), Rows: -1, Detail: part{file: &f}})
		}
	} else {
		err = t.plugin.client.Read(ctx, func(m *hms.ThriftHiveMetastoreClient) (err error) {
			t.partitions, err = m.GetPartitionNames(ctx, t.name.Namespace, t.name.Table, -1)
			return err
		})
		for i := range t.partitions {
			files = append(files, t.partition(i))
		}
	}
	if err != nil {
		return nil, err
	}
	t.files = files
	return files, nil
}

// valuesIn reads a partition's name, such as day=2024-01-01/region=a%2Fb.
func valuesIn(name string) (values []string) {
	for pair := range strings.SplitSeq(name, "/") {
		_, value, _ := strings.Cut(pair, "=")
		if plain, err := url.PathUnescape(value); err == nil {
			value = plain
		}
		values = append(values, value)
	}
	return values
}

func (t *table) partition(index int) *plan.DataFile {
	p, bounds := part{index: index, values: make([]any, len(t.fields)-t.stored)}, make([]plan.Bounds, len(t.fields))
	for i, text := range valuesIn(t.partitions[index]) {
		if i >= len(p.values) {
			break
		}
		kind := &t.fields[t.stored+i].Type
		if text != nullPartition {
			p.values[i] = scalarOf(kind, text)
		}
		if value, err := kind.ToSQL(p.values[i]); err == nil {
			bounds[t.stored+i] = plan.Bounds{Min: value, Max: value, NoNulls: value != nil, OnlyNulls: value == nil}
		}
	}
	return &plan.DataFile{Path: t.partitions[index], Rows: -1, Bounds: bounds, Detail: p}
}

// describe asks where a partition lies, along with those that follow it.
func (t *table) describe(ctx context.Context, index int) (*hms.StorageDescriptor, error) {
	const together = 100
	t.mu.Lock()
	defer t.mu.Unlock()
	key := strings.Join(valuesIn(t.partitions[index]), "\x00")
	if t.described[key] != nil {
		return t.described[key], nil
	}
	err := t.plugin.client.Read(ctx, func(m *hms.ThriftHiveMetastoreClient) error {
		found, err := m.GetPartitionsByNames(ctx, t.name.Namespace, t.name.Table, t.partitions[index:min(index+together, len(t.partitions))])
		for _, p := range found {
			t.described[strings.Join(p.Values, "\x00")] = p.Sd
		}
		return err
	})
	if err == nil && t.described[key] == nil {
		err = sqlerr.New(sqlerr.TRSerializationFailure, "the partition %s of %s has been dropped during the query", t.partitions[index], t.name)
	}
	return t.described[key], err
}

// list returns the data files at a location, also those in its folders.
func (t *table) list(ctx context.Context, location string) ([]dataFile, error) {
	folder, err := t.plugin.stores.Resolve(location)
	if err != nil {
		return nil, err
	}
	files, err := listFolder(ctx, folder, 0)
	if len(files) > 0 || err != nil {
		return files, err
	}
	// The location may be a file. S3 has no empty folders, but one that the disk lacks is likely on another machine's.
	name, _ := folder.Below(folder.Parent())
	siblings, err := folder.Parent().List(ctx, name[:max(len(name)-1, 0)])
	switch i := slices.IndexFunc(siblings, func(e storage.Entry) bool { return e.Name == name }); {
	case errors.Is(err, fs.ErrPermission):
		return nil, nil
	case i >= 0 && !siblings[i].Folder && siblings[i].Size > 0:
		return []dataFile{{folder, siblings[i].Version}}, nil
	case i < 0 && err == nil && folder.OnDisk():
		return nil, sqlerr.New(sqlerr.UndefinedFile, "the location %s of the Hive table %s does not exist", folder, t.name)
	}
	return nil, err
}

func listFolder(ctx context.Context, folder storage.Path, depth int) (files []dataFile, _ error) {
	entries, err := folder.List(ctx, "")
	for i := 0; i < len(entries) && err == nil; i++ {
		switch e := entries[i]; {
		case lakepath.IsHidden(e.Name):
		case e.Folder && depth == maxDepth:
			err = sqlerr.New(sqlerr.ProgramLimitExceeded, "the folders at %s are nested too deeply", folder)
		case e.Folder:
			var inner []dataFile
			inner, err = listFolder(ctx, folder.Join(e.Name), depth+1)
			files = append(files, inner...)
		case e.Size > 0:
			files = append(files, dataFile{folder.Join(e.Name), e.Version})
		}
	}
	return files, err
}

func (t *table) ReadFile(ctx context.Context, file *plan.DataFile, ordinals []int) (batch.Reader, error) {
	return t.ReadParts(ctx, file, ordinals, nil)
}

func (t *table) ReadParts(ctx context.Context, file *plan.DataFile, ordinals []int, wanted func([]plan.Bounds) bool) (_ catalog.PartReader, err error) {
	for _, i := range ordinals {
		if t.unknown[i] != "" {
			return nil, sqlerr.Unsupported("reading column %q of the Hive type %s", t.fields[i].Name, t.unknown[i])
		}
	}
	p, sd, fields, r := file.Detail.(part), t.source.Sd, slices.Clone(t.fields), &chain{}
	if p.file != nil {
		r.files = []dataFile{*p.file}
	} else if sd, err = t.describe(ctx, p.index); err != nil {
		return nil, err
	} else if r.files, err = t.list(ctx, sd.Location); err != nil {
		return nil, err
	}
	for i, value := range p.values {
		fields[t.stored+i].Missing, fields[t.stored+i].Constant = value, true
	}
	open, err := t.formatOf(sd)
	r.open = func(f dataFile) (batch.Reader, error) { return open(ctx, f, fields, ordinals, wanted) }
	return r, err
}
