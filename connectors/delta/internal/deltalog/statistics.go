package deltalog

import (
	"context"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"github.com/pgweir/pgweir/connectors/internal/tablefile"
	"github.com/pgweir/pgweir/connectors/lake/storage"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types/datetime"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

type statistics struct {
	NumRecords  *int64                     `json:"numRecords,omitempty"`
	MinValues   map[string]json.RawMessage `json:"minValues,omitempty"`
	MaxValues   map[string]json.RawMessage `json:"maxValues,omitempty"`
	NullCount   map[string]json.RawMessage `json:"nullCount,omitempty"`
	TightBounds *bool                      `json:"tightBounds,omitempty"`
}

// statistics returns none if they do not parse.
func (a *Add) statistics() (s statistics) {
	if json.Unmarshal([]byte(a.Stats), &s) != nil {
		return statistics{}
	}
	return s
}

// description is what a file's action says under one schema.
type description struct {
	schema *Schema
	// partition has the stored value of each partition column.
	partition []any
	file      plan.DataFile
	err       error
	// whole is file with its deleted rows.
	whole atomic.Pointer[plan.DataFile]
}

func (s *Schema) describe(a *Add) *description {
	if d := a.described.Load(); d != nil && d.schema == s {
		return d
	}
	stats := a.statistics()
	d := &description{schema: s, file: plan.DataFile{Path: a.Path, Rows: -1, Bounds: make([]plan.Bounds, len(s.Fields)), Detail: a}}
	if stats.NumRecords != nil {
		d.file.Rows = *stats.NumRecords
	}
	for i := range s.Fields {
		if s.miscounted[s.Fields[i].StoredName()] {
			delete(stats.NullCount, s.Fields[i].StoredName())
		}
		d.file.Bounds[i] = stats.bounds(&s.Fields[i])
	}
	for _, i := range s.Partition {
		t := &s.Fields[i].Type
		stored, err := ParsePartition(t, a.partitionText(&s.Fields[i]))
		var value any
		if err == nil {
			value, err = t.ToSQL(stored)
		}
		if d.partition = append(d.partition, stored); err != nil {
			d.err = err
		}
		d.file.Bounds[i] = plan.Bounds{Min: value, Max: value, NoNulls: value != nil, OnlyNulls: value == nil}
	}
	a.described.Store(d)
	return d
}

// Rows returns a file's rows, or -1. It reads nothing.
func (s *Schema) Rows(a *Add) int64 { return s.describe(a).file.Rows }

// DataFile returns a file as the planner sees it. Its Detail is the action.
func (s *Schema) DataFile(ctx context.Context, root storage.Path, a *Add) (_ *plan.DataFile, err error) {
	d := s.describe(a)
	if d.err != nil {
		return nil, corrupt(root.Join(Folder), "a partition value of %s: %v", a.Path, d.err)
	} else if a.Vector == nil {
		return &d.file, nil
	} else if whole := d.whole.Load(); whole != nil {
		return whole, nil
	}
	whole := d.file
	if whole.Deleted, err = a.Vector.read(ctx, root); err != nil {
		return nil, err
	}
	d.whole.Store(&whole)
	return &whole, nil
}

// FieldsIn returns the fields for reading a file, with its partition values.
func (s *Schema) FieldsIn(a *Add) []tablefile.Field {
	fields := slices.Clone(s.Fields)
	for i, value := range s.describe(a).partition {
		fields[s.Partition[i]].Constant, fields[s.Partition[i]].Missing = true, value
	}
	return fields
}

// noteMiscounted notes the names whose counts of NULLs prove nothing. delta-rs counts those inside a list or a map, and
// files the number under the name of that column or of one of its parts, in place of the count of any column so named.
func (s *Schema) noteMiscounted(fields []tablefile.Field, inside bool) {
	for i := range fields {
		f := &fields[i]
		repeated := inside || f.Type.Kind == tablefile.List || f.Type.Kind == tablefile.Map
		if repeated {
			for _, name := range []string{f.StoredName(), "item", "list", "keys", "values", "entries", "key_value"} {
				s.miscounted[name] = true
			}
		}
		s.noteMiscounted(f.Type.Fields, repeated)
	}
}

func (s *statistics) bounds(f *tablefile.Field) (b plan.Bounds) {
	name := f.StoredName()
	if nulls, err := strconv.ParseInt(string(s.NullCount[name]), 10, 64); err == nil {
		b.NoNulls, b.OnlyNulls = nulls == 0, s.NumRecords != nil && nulls == *s.NumRecords
	}
	if f.Type.Ranged() && f.Type.Kind != tablefile.Binary {
		b.Min, b.Max = bound(&f.Type, s.MinValues[name], -1), bound(&f.Type, s.MaxValues[name], 1)
	}
	return b
}

// bound reads the least (side -1) or greatest (1) value, and moves it outwards by as much as a writer may have lost.
func bound(t *tablefile.Type, spelled json.RawMessage, side int) any {
	text := string(spelled)
	if text == "" || text == "null" || text[0] == '"' && json.Unmarshal(spelled, &text) != nil {
		return nil
	}
	switch t.Kind {
	case tablefile.String: // cut off, perhaps inside a character or with a mark at its end
		if text = strings.TrimRight(text, "\x7f\uFFFD\U0010FFFF"); side > 0 {
			text += "\xff"
		}
		return text
	case tablefile.Decimal: // some writers pass it through a float, or an integer that saturates
		f, err := strconv.ParseFloat(text, 64)
		if err != nil || !(math.Abs(f) < 9e18) {
			return nil
		}
		value, _ := numeric.Parse(strconv.FormatFloat(f+float64(side)*math.Abs(f)*1e-14, 'e', -1, 64)) // a finite float parses
		return value
	}
	value, err := ParsePartition(t, text)
	if err != nil {
		return nil
	}
	if instant, ok := value.(datetime.Timestamp); ok { // cut to milliseconds
		if instant.Time().Year() <= 1972 { // until then a zone's offset could have seconds, which Spark leaves out
			instant += datetime.Timestamp(side * 60_000_000)
		}
		return instant + datetime.Timestamp(side*999)
	}
	return value
}

// StatisticsOf spells what a writer has seen of the fields.
func StatisticsOf(fields []tablefile.Field, rows int64, columns []tablefile.Summary) string {
	s := statistics{NumRecords: &rows, MinValues: map[string]json.RawMessage{}, MaxValues: map[string]json.RawMessage{}, NullCount: map[string]json.RawMessage{}}
	for i, c := range columns {
		f := &fields[i]
		if f.Type.Nested() {
			continue
		}
		if c.Nulls >= 0 {
			s.NullCount[f.StoredName()] = JSON(c.Nulls)
		}
		if low, high := spellBound(&f.Type, c.Min, false), spellBound(&f.Type, c.Max, true); low != nil && high != nil {
			s.MinValues[f.StoredName()], s.MaxValues[f.StoredName()] = low, high
		}
	}
	return string(JSON(s))
}

func spellBound(t *tablefile.Type, stored any, upper bool) json.RawMessage {
	switch v := stored.(type) {
	case string:
		if text, ok := prefixBound(v, upper); ok {
			return JSON(text)
		}
	case int64, numeric.Value:
		return json.RawMessage(t.Text(v))
	case float64:
		if !math.IsInf(v, 0) {
			return JSON(v)
		}
	case datetime.Date, datetime.Timestamp:
		if instant, ok := v.(datetime.Timestamp); ok && upper {
			v = instant + 999 // not every reader allows for the cut
		}
		if text, ok := calendarText(t.Kind, v, ".000"); ok {
			return JSON(text)
		}
	}
	return nil
}

// prefixBound shortens a long text to one that still bounds it.
func prefixBound(text string, upper bool) (string, bool) {
	const kept = 32
	if !utf8.ValidString(text) {
		return "", false
	}
	count := 0
	for i, r := range text {
		if count++; count > kept && !upper {
			return text[:i], true
		} else if count > kept && r < utf8.MaxRune {
			return text[:i] + string(utf8.MaxRune), true
		}
	}
	return text, true
}

// WithVector returns the action for a file of so many rows with other rows deleted.
func (a *Add) WithVector(v *Vector, rows int64) *Add {
	changed, stats := a.Copy(), a.statistics()
	stats.NumRecords, stats.TightBounds = &rows, new(false)
	changed.Vector, changed.Stats = v, string(JSON(stats))
	return changed
}
