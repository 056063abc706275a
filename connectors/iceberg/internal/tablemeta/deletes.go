package tablemeta

import (
	"context"
	"fmt"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	ice "github.com/apache/iceberg-go"

	"github.com/pgweir/pgweir/connectors/internal/tablefile"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// deleteIndex has delete files by their scope.
type deleteIndex struct {
	byTarget, byPartition map[string][]*Entry
	// global are the equality deletes of unpartitioned specs.
	global []*Entry
}

func indexDeletes(entries []*Entry, specs map[int32]*ice.PartitionSpec) *deleteIndex {
	x := &deleteIndex{byTarget: map[string][]*Entry{}, byPartition: map[string][]*Entry{}}
	for _, e := range entries {
		switch {
		case e.isData():
		case e.target != "":
			x.byTarget[e.target] = append(x.byTarget[e.target], e)
		case e.isEquality() && specs[e.File.SpecID()].IsUnpartitioned():
			x.global = append(x.global, e)
		default:
			x.byPartition[e.partition] = append(x.byPartition[e.partition], e)
		}
	}
	return x
}

func (e *Entry) isEquality() bool { return e.File.ContentType() == ice.EntryContentEqDeletes }

// of returns the delete files that apply to a data file. Equality deletes spare the rows of their own commit.
func (x *deleteIndex) of(data *Entry) []*Entry {
	return slices.DeleteFunc(slices.Concat(x.byTarget[data.Key], x.byPartition[data.partition], x.global), func(e *Entry) bool {
		return e.sequence < data.sequence || e.sequence == data.sequence && e.isEquality()
	})
}

// Deleted returns the numbers of a file's rows that no longer count, or nil. The bitmap is shared.
func (s *Snapshot) Deleted(ctx context.Context, f *File) (*roaring64.Bitmap, error) {
	if len(f.Deletes) == 0 {
		return nil, nil
	}
	return f.deleted.get(func() (*roaring64.Bitmap, error) {
		gone, equalities := roaring64.New(), map[string][]*Entry{}
		hasVector := slices.ContainsFunc(f.Deletes, func(e *Entry) bool { return e.is(ice.PuffinFile) })
		for _, e := range f.Deletes {
			if e.isEquality() {
				ids := fmt.Sprint(e.File.EqualityFieldIDs())
				equalities[ids] = append(equalities[ids], e)
			} else if !hasVector || e.is(ice.PuffinFile) { // a vector stands for all position deletes
				positions, err := e.positions.get(func() (map[string]*roaring64.Bitmap, error) { return s.readPositions(ctx, e) })
				if err != nil {
					return nil, err
				} else if rows := positions[f.Key]; rows != nil {
					gone.Or(rows)
				}
			}
		}
		for _, alike := range equalities {
			if err := s.applyEqualities(ctx, f, alike, gone); err != nil {
				return nil, err
			}
		}
		return gone, nil
	})
}

func positionFields() []tablefile.Field {
	return []tablefile.Field{
		{Name: "file_path", ID: pathID, MatchID: true, Required: true, Type: tablefile.Type{Kind: tablefile.String}},
		{Name: "pos", ID: positionID, MatchID: true, Required: true, Type: tablefile.Type{Kind: tablefile.Int64}},
	}
}

func (s *Snapshot) each(ctx context.Context, e *Entry, fields []tablefile.Field, visit func([]any) error) error {
	file, err := s.Open(ctx, e)
	if err != nil {
		return err
	}
	defer file.Close()
	return file.Each(ctx, fields, visit)
}

func (s *Snapshot) readPositions(ctx context.Context, e *Entry) (map[string]*roaring64.Bitmap, error) {
	if e.is(ice.PuffinFile) {
		vector, err := s.readVector(ctx, e)
		return map[string]*roaring64.Bitmap{e.target: vector}, err
	}
	positions := map[string]*roaring64.Bitmap{}
	return positions, s.each(ctx, e, positionFields(), func(row []any) error {
		target, named := row[0].(string)
		position, numbered := row[1].(int64)
		if !named || !numbered || position < 0 {
			return corrupt(e.File.FilePath(), "a delete has no file or no position")
		} else if positions[target] == nil {
			positions[target] = roaring64.New()
		}
		positions[target].Add(uint64(position))
		return nil
	})
}

// rowKey is the columns by which equality deletes match.
type rowKey struct {
	fields []tablefile.Field
	routes []Route
}

// keyOf finds fields by their ids, also those that have been dropped since.
func (s *Snapshot) keyOf(e *Entry) (k rowKey, err error) {
	for _, id := range e.File.EqualityFieldIDs() {
		schema := s.Schema
		for older := s.State.history(); RouteTo(schema.Fields, id) == nil; older = older[1:] {
			if len(older) == 0 {
				return k, corrupt("of "+e.Key, fmt.Sprint("no schema has the field ", id))
			} else if schema, err = s.State.schemaOf(older[0]); err != nil {
				return k, err
			}
		}
		route := RouteTo(schema.Fields, id)
		if schema.nanos[id] || route.Field(schema.Fields).Type.Nested() {
			return k, sqlerr.Unsupported("the equality deletes %s, by a column of this type,", e.Key)
		}
		k.fields, k.routes = append(k.fields, schema.Fields[route[0]]), append(k.routes, append(Route{len(k.fields)}, route[1:]...))
	}
	if len(k.fields) == 0 {
		return k, corrupt("of "+e.Key, "it names no equality fields")
	}
	return k, nil
}

func (k rowKey) append(key []byte, row []any) []byte {
	for _, route := range k.routes {
		key = AppendKey(key, route.Value(row))
	}
	return key
}

// applyEqualities adds the rows that match delete files with the same key columns. NULL matches NULL.
func (s *Snapshot) applyEqualities(ctx context.Context, f *File, deletes []*Entry, gone *roaring64.Bitmap) error {
	k, err := s.keyOf(deletes[0])
	if err != nil {
		return err
	}
	sets := make([]map[string]bool, len(deletes))
	for i, e := range deletes {
		if sets[i], err = s.readKeys(ctx, e, k); err != nil {
			return err
		}
	}
	fields, err := f.Complete(k.fields)
	if err != nil {
		return err
	}
	var key []byte
	var number uint64
	return s.each(ctx, f.Entry, fields, func(row []any) error {
		key = k.append(key[:0], row)
		if slices.ContainsFunc(sets, func(set map[string]bool) bool { return set[string(key)] }) {
			gone.Add(number)
		}
		number++
		return nil
	})
}

func (s *Snapshot) readKeys(ctx context.Context, e *Entry, k rowKey) (map[string]bool, error) {
	spelling := tablefile.Type{Kind: tablefile.Struct, Fields: k.fields}.String()
	if known, ok := e.keys.Load(spelling); ok {
		return known.(map[string]bool), nil
	}
	fields, err := (&File{Entry: e, spec: s.State.PartitionSpecByID(int(e.File.SpecID()))}).Complete(k.fields)
	if err != nil {
		return nil, err
	}
	keys := map[string]bool{}
	err = s.each(ctx, e, fields, func(row []any) error {
		keys[string(k.append(nil, row))] = true
		return nil
	})
	if err == nil {
		e.keys.Store(spelling, keys)
	}
	return keys, err
}
