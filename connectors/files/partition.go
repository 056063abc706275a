package files

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/connectors/internal/cell"
	"github.com/pgweir/pgweir/connectors/internal/textfile"
	"github.com/pgweir/pgweir/sql/plan"
)

// nullFolder stands for NULL among a partition's values.
const nullFolder = "__HIVE_DEFAULT_PARTITION__"

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// addPartitions reads the key=value folders of all files, and has them give the columns of those names.
func (t *table) addPartitions() {
	var keys []string
	shapes := map[string]cell.Shape{}
	for _, f := range t.files {
		f.partition = map[string][]byte{}
		for folder := range strings.SplitSeq(path.Dir(f.Name), "/") {
			key, value, isPair := strings.Cut(folder, "=")
			if key = unescape(key); !isPair || key == "" {
				continue
			} else if i := find(keys, key, nil); i >= 0 {
				key = keys[i]
			} else {
				keys, shapes[key] = append(keys, key), cell.Unseen
			}
			if f.partition[key] = nil; value != "" && value != nullFolder {
				f.partition[key] = []byte(unescape(value))
				shapes[key] &= partitionShape(f.partition[key])
			}
		}
	}
	for _, key := range keys {
		i := find(keysOf(t.columns), key, nil)
		if i < 0 && t.inferred {
			i, t.columns = len(t.columns), append(t.columns, column{key: key, typ: shapes[key].Type()})
		}
		if i >= 0 {
			t.columns[i].partition = key
		}
	}
}

// partitionShape knows only the forms that programs write. 1.1 and 1.10 are different folders, and so stay text.
func partitionShape(value []byte) cell.Shape {
	return cell.ShapeOf(value)&(cell.Bool|cell.Integer) | cell.ISOShapeOf(value)
}

// gives reports whether the file's folders have a column's value.
func (f *dataFile) gives(c column) bool {
	_, given := f.partition[c.partition]
	return given
}

// boundsOf returns the values that a file's folders give.
func (t *table) boundsOf(f *dataFile) ([]plan.Bounds, error) {
	if !slices.ContainsFunc(t.columns, f.gives) {
		return nil, nil
	}
	bounds := make([]plan.Bounds, len(t.columns))
	for i, c := range t.columns {
		text := f.partition[c.partition]
		if bounds[i].OnlyNulls = text == nil && f.gives(c); text == nil {
			continue
		}
		wire, err := cell.NewReader(cell.Column{Type: c.typ, Style: t.orders}).Read(text)
		if err == nil {
			bounds[i].Min, err = c.typ.Codec().Decode(wire)
		}
		if bounds[i].Max, bounds[i].NoNulls = bounds[i].Min, true; err != nil {
			return nil, textfile.Failure(f.path, inColumn(c, err))
		}
	}
	return bounds, nil
}
