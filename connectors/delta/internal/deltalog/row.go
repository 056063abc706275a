package deltalog

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/pgweir/pgweir/connectors/internal/tablefile"
	"github.com/pgweir/pgweir/sql/types/jsonb"
)

// parsedStats is the field of a checkpoint that has a file's statistics in the table's own types.
const parsedStats = "stats_parsed"

func group(kind tablefile.Kind, fields ...tablefile.Field) tablefile.Type {
	return tablefile.Type{Kind: kind, Fields: fields}
}

// named returns fields of one type.
func named(t tablefile.Type, names ...string) (fields []tablefile.Field) {
	for _, name := range names {
		fields = append(fields, tablefile.Field{Name: name, Type: t})
	}
	return fields
}

// checkpointRow returns the type of a checkpoint's rows, with add first. Its last two fields are for V2 checkpoints.
func checkpointRow() tablefile.Type {
	text, integer, long, boolean := group(tablefile.String), group(tablefile.Int32), group(tablefile.Int64), group(tablefile.Bool)
	list, pairs := group(tablefile.List, named(text, "element")...), group(tablefile.Map, named(text, "key", "value")...)
	record := func(name string, fields ...[]tablefile.Field) []tablefile.Field {
		return named(group(tablefile.Struct, slices.Concat(fields...)...), name)
	}
	file := slices.Concat(named(text, "path"), named(pairs, "partitionValues"), named(long, "size"), named(boolean, "dataChange"), named(pairs, "tags"),
		record("deletionVector", named(text, "storageType", "pathOrInlineDv"), named(integer, "offset", "sizeInBytes"), named(long, "cardinality")))
	return group(tablefile.Struct, slices.Concat(
		record("add", file, named(long, "modificationTime"), named(text, "stats")),
		record("remove", file, named(long, "deletionTimestamp"), named(boolean, "extendedFileMetadata")),
		record("metaData", named(text, "id", "name", "description"), record("format", named(text, "provider"), named(pairs, "options")),
			named(text, "schemaString"), named(list, "partitionColumns"), named(pairs, "configuration"), named(long, "createdTime")),
		record("protocol", named(integer, "minReaderVersion", "minWriterVersion"), named(list, "readerFeatures", "writerFeatures")),
		record("txn", named(text, "appId"), named(long, "version", "lastUpdated")),
		record("domainMetadata", named(text, "domain", "configuration"), named(boolean, "removed")),
		record("sidecar", named(text, "path"), named(long, "sizeInBytes", "modificationTime")),
		record("checkpointMetadata", named(long, "version")),
	)...)
}

// actionOf reads a checkpoint's row by way of its JSON, for which it reuses text.
func actionOf(row *tablefile.Type, values []any, text *[]byte) (action Action, _ error) {
	*text = appendJSON((*text)[:0], row, values)
	err := json.Unmarshal(*text, &action)
	return action, errors.Join(err, action.check())
}

func appendJSON(out []byte, t *tablefile.Type, stored any) []byte {
	parts, nested := stored.([]any)
	if text, ok := stored.(string); ok {
		return jsonb.AppendQuoted(out, text)
	} else if stored == nil {
		return append(out, "null"...)
	} else if !nested {
		return fmt.Append(out, stored)
	}
	brackets := "{}"
	if t.Kind == tablefile.List {
		brackets = "[]"
	}
	out = append(out, brackets[0])
	for i, part := range parts {
		switch {
		case t.Kind == tablefile.List:
			out = appendJSON(out, &t.Fields[0].Type, part)
		case t.Kind == tablefile.Map:
			out = append(appendJSON(out, &t.Fields[0].Type, part.([]any)[0]), ':')
			out = appendJSON(out, &t.Fields[1].Type, part.([]any)[1])
		case part == nil:
			continue
		case t.Fields[i].Name == parsedStats:
			document, err := t.Fields[i].Type.ToSQL(part)
			if statistics, ok := document.(jsonb.Value); ok && err == nil {
				out = statistics.AppendText(append(out, `"`+parsedStats+`":`...))
			} else {
				continue
			}
		default:
			out = appendJSON(append(strconv.AppendQuote(out, t.Fields[i].Name), ':'), &t.Fields[i].Type, part)
		}
		out = append(out, ',')
	}
	return append(bytes.TrimSuffix(out, []byte(",")), brackets[1])
}

// rowOf undoes actionOf.
func rowOf(row *tablefile.Type, action Action) ([]any, error) {
	var document any
	decoder := json.NewDecoder(bytes.NewReader(JSON(action)))
	decoder.UseNumber()
	if err := decoder.Decode(&document); err != nil {
		return nil, err
	}
	return storedOf(row, document).([]any), nil
}

func storedOf(t *tablefile.Type, document any) any {
	parts := []any{}
	switch v := document.(type) {
	case json.Number:
		n, _ := v.Int64() // it was encoded from one
		return n
	case []any:
		return v // of strings
	case map[string]any:
		if t.Kind == tablefile.Map {
			for key, value := range v {
				parts = append(parts, []any{key, value})
			}
			return parts
		}
		for i := range t.Fields {
			parts = append(parts, storedOf(&t.Fields[i].Type, v[t.Fields[i].Name]))
		}
		return parts
	}
	return document
}
