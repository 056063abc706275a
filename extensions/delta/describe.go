package delta

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
	"github.com/pgweir/pgweir/sql/types/jsonb"
)

func describeHistory(table target, limit int64) *statement {
	recorded := slices.Concat(
		columnsOf(types.Text, "userId", "userName", "operation"), columnsOf(types.JSONB, "operationParameters", "job", "notebook"),
		columnsOf(types.Text, "clusterId"), columnsOf(types.Int8, "readVersion"), columnsOf(types.Text, "isolationLevel"),
		columnsOf(types.Bool, "isBlindAppend"), columnsOf(types.JSONB, "operationMetrics"), columnsOf(types.Text, "userMetadata", "engineInfo"))
	columns := slices.Concat(columnsOf(types.Int8, "version"), columnsOf(types.Timestamptz, "timestamp"), recorded)
	return &statement{tag: "DESCRIBE", table: table, describes: true, columns: columns, run: func(c call) (history rows, _ error) {
		commits, err := c.described.History(c.ctx, limit)
		for _, commit := range commits {
			row := []types.Datum{commit.Version, timestampOf(&commit.Time)}
			for _, column := range recorded {
				row = append(row, recordedValue(commit.Info[column.Name], column.Type))
			}
			history = append(history, row)
		}
		return history, err
	}}
}

// recordedValue returns NULL for what is not of the usual type, since writers record what they like.
func recordedValue(recorded json.RawMessage, t types.Type) types.Datum {
	document, err := jsonb.Parse(validText(string(recorded)))
	if err != nil || document.Kind() == jsonb.Null {
		return nil
	}
	text := document.String()
	if document.Kind() == jsonb.String && t.OID != types.JSONB {
		text = document.Str()
	}
	value, err := t.Codec().Parse(text, nil)
	if err != nil {
		return nil
	}
	return value
}

func describeDetail(table target) *statement {
	list := types.Text.Array()
	columns := slices.Concat(
		columnsOf(types.Text, "format", "id", "name", "description", "location"), columnsOf(types.Timestamptz, "createdAt", "lastModified"),
		columnsOf(list, "partitionColumns", "clusteringColumns"), columnsOf(types.Int8, "numFiles", "sizeInBytes"), columnsOf(types.JSONB, "properties"),
		columnsOf(types.Int4, "minReaderVersion", "minWriterVersion"), columnsOf(list, "tableFeatures"))
	return &statement{tag: "DESCRIBE", table: table, describes: true, columns: columns, run: func(c call) (rows, error) {
		d, err := c.described.Detail(c.ctx)
		if err != nil {
			return nil, err
		}
		if table.path == "" {
			d.Name = new(c.described.Name().String())
		}
		return rows{{
			d.Format, validText(d.ID), textOf(d.Name), textOf(d.Description), c.described.Location(), timestampOf(d.Created), timestampOf(d.Modified),
			listOf(d.PartitionColumns), listOf(d.ClusteringColumns), d.Files, d.Bytes, jsonOf(d.Properties),
			int64(d.ReaderVersion), int64(d.WriterVersion), listOf(d.Features),
		}}, nil
	}}
}

// validText makes a value of text from what a file or its name holds.
func validText(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}

func textOf(text *string) types.Datum {
	if text == nil {
		return nil
	}
	return validText(*text)
}

func timestampOf(t *time.Time) types.Datum {
	if t == nil || t.Year() < 1 || t.Year() > 9999 {
		return nil
	}
	return datetime.FromTime(*t)
}

func listOf(texts []string) *types.Array {
	elems := make([]types.Datum, len(texts))
	for i, text := range texts {
		elems[i] = validText(text)
	}
	return types.NewArray(elems)
}

func jsonOf(value any) types.Datum {
	encoded, _ := json.Marshal(value) // maps of strings and numbers always encode
	return recordedValue(encoded, types.Of(types.JSONB))
}
