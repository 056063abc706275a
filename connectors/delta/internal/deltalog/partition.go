package deltalog

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pgweir/pgweir/connectors/internal/tablefile"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types/datetime"
)

// nullFolder stands for NULL in the name of a partition's folder.
const nullFolder = "__HIVE_DEFAULT_PARTITION__"

// partitionText returns a file's value for a partition column, which is empty for NULL.
func (f *File) partitionText(field *tablefile.Field) string {
	text, found := f.PartitionValues[field.StoredName()]
	for name, other := range f.PartitionValues {
		if !found && strings.EqualFold(name, field.StoredName()) {
			text = other
		}
	}
	if text == nil {
		return ""
	}
	return *text
}

// ParsePartition reads a partition value as a stored one.
func ParsePartition(t *tablefile.Type, text string) (any, error) {
	switch {
	case text == "":
		return nil, nil
	case t.Kind == tablefile.Binary:
		return binaryOf(text), nil
	case t.Kind != tablefile.String && text == nullFolder:
		return nil, nil
	case t.Kind == tablefile.Date || t.Kind == tablefile.Timestamp || t.Kind == tablefile.LocalTimestamp:
		if text = strings.TrimPrefix(text, "+"); text == "" || text[0] < '0' || text[0] > '9' { // PostgreSQL would take "today"
			return nil, sqlerr.New(sqlerr.InvalidDatetimeFormat, "invalid input syntax for type %s: %q", t, text)
		}
	}
	return t.Parse(text)
}

// binaryOf takes text for its bytes, as Spark does, unless each is spelled out as delta-rs does.
func binaryOf(text string) (data []byte) {
	const width = len(`\u00ff`)
	for rest := text; rest != ""; rest = rest[width:] {
		if len(rest) < width || !strings.HasPrefix(rest, `\u00`) {
			return []byte(text)
		}
		b, err := strconv.ParseUint(rest[4:width], 16, 8)
		if err != nil {
			return []byte(text)
		}
		data = append(data, byte(b))
	}
	return data
}

// FormatPartition spells a stored value, and NULL as an empty string. One that would not read back is an error.
func FormatPartition(f *tablefile.Field, stored any) (text string, _ error) {
	ok := true
	switch v := stored.(type) {
	case nil:
		return "", nil
	case string:
		text = v
	case bool:
		text = strconv.FormatBool(v)
	case []byte:
		text = string(v)
		ok = utf8.Valid(v) && string(binaryOf(text)) == text && !strings.Contains(text, "\x00")
	case datetime.Date, datetime.Timestamp:
		text, ok = calendarText(f.Type.Kind, v, ".000000")
		if f.Type.Kind == tablefile.LocalTimestamp {
			text = strings.Replace(text, "T", " ", 1)
		}
	default:
		text = f.Type.Text(v)
	}
	if !ok || text == "" {
		return "", sqlerr.New(sqlerr.InvalidParameterValue, "the partition column %q cannot hold the value %.80q", f.Name, f.Type.Text(stored)).
			WithDetail("Delta reads an empty partition value as NULL, and has no spelling for bytes that are not text, or for years outside 1 to 9999.")
	}
	return text, nil
}

// calendarText spells a date or a timestamp in ISO 8601, if its year has four digits.
func calendarText(kind tablefile.Kind, stored any, fraction string) (string, bool) {
	layout := "2006-01-02T15:04:05" + fraction
	instant, _ := stored.(datetime.Timestamp)
	if day, ok := stored.(datetime.Date); ok {
		const farAway = 4_000_000
		instant, layout = datetime.Timestamp(min(day, farAway))*datetime.MicrosPerDay, "2006-01-02"
	} else if kind == tablefile.Timestamp {
		layout += "Z"
	}
	t := instant.Time()
	return t.Format(layout), t.Year() >= 1 && t.Year() <= 9999
}

// HiveFolder returns the folder of a file's partition as Hive names it.
func (s *Schema) HiveFolder(f *File) string { return s.folder(f, "\"#%'*/:=?\\{[]^") }

// DataFolder returns the folder for a new file. It escapes all punctuation that has two spellings in a URI, since
// delta-rs removes a file under its own spelling, and then fails to match that with another writer's.
func (s *Schema) DataFolder(f *File) string { return s.folder(f, " !\"#$%&'()*+,/:;<=>?@[\\]^`{|}~") }

func (s *Schema) folder(f *File, special string) string {
	var folders []string
	for _, i := range s.Partition {
		value := escapeFolder(f.partitionText(&s.Fields[i]), special)
		if value == "" {
			value = nullFolder
		}
		folders = append(folders, escapeFolder(s.Fields[i].StoredName(), special)+"="+value)
	}
	return strings.Join(folders, "/")
}

func escapeFolder(text, special string) string {
	var escaped []byte
	for _, c := range []byte(text) {
		if c < ' ' || c == 0x7f || strings.IndexByte(special, c) >= 0 {
			escaped = fmt.Appendf(escaped, "%%%02X", c)
		} else {
			escaped = append(escaped, c)
		}
	}
	return string(escaped)
}

// ParseFolder reads the name of a partition's folder. The value is empty for NULL.
func ParseFolder(name string) (column, value string, ok bool) {
	if column, value, ok = strings.Cut(name, "="); value == nullFolder {
		value = ""
	}
	return Unescape(column), Unescape(value), ok
}
