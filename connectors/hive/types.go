package hive

import (
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/connectors/internal/tablefile"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

var scalarKinds = map[string]tablefile.Kind{
	"boolean": tablefile.Bool, "tinyint": tablefile.Int8, "smallint": tablefile.Int16, "int": tablefile.Int32, "integer": tablefile.Int32,
	"bigint": tablefile.Int64, "float": tablefile.Float32, "double": tablefile.Float64, "double precision": tablefile.Float64,
	"string": tablefile.String, "binary": tablefile.Binary, "date": tablefile.Date, "timestamp": tablefile.LocalTimestamp,
	"timestamp_ntz": tablefile.LocalTimestamp, "timestamp with local time zone": tablefile.Timestamp,
}

// maxDepth bounds the nesting of a type.
const maxDepth = 100

// parseType reads a type as the metastore spells it. It is not ok for one without a counterpart, such as a union.
func parseType(text string, depth int) (t tablefile.Type, ok bool) {
	text = strings.TrimSpace(text)
	outer, inner, nested := strings.Cut(strings.TrimSuffix(text, ">"), "<")
	if !nested {
		return parseScalar(strings.ToLower(text))
	}
	t.Kind = map[string]tablefile.Kind{"array": tablefile.List, "map": tablefile.Map, "struct": tablefile.Struct}[strings.ToLower(outer)]
	for _, part := range splitParts(inner) {
		var f tablefile.Field
		if t.Kind == tablefile.Struct {
			f.Name, part, _ = strings.Cut(part, ":")
			f.Name = strings.Trim(f.Name, " `")
		}
		if f.Type, ok = parseType(part, depth+1); !ok || depth == maxDepth {
			return t, false
		}
		t.Fields = append(t.Fields, f)
	}
	return t, t.Kind == tablefile.Struct || t.Kind == tablefile.List && len(t.Fields) == 1 || t.Kind == tablefile.Map && len(t.Fields) == 2
}

// splitParts splits at the commas outside brackets.
func splitParts(text string) (parts []string) {
	depth, start := 0, 0
	for i, c := range text {
		switch {
		case c == '<' || c == '(':
			depth++
		case c == '>' || c == ')':
			depth--
		case c == ',' && depth == 0:
			parts, start = append(parts, text[start:i]), i+1
		}
	}
	return append(parts, text[start:])
}

func parseScalar(text string) (t tablefile.Type, ok bool) {
	name, numbers, _ := strings.Cut(text, "(")
	first, second := 10, 0
	_, _ = fmt.Sscanf(strings.ReplaceAll(numbers, " ", ""), "%d,%d", &first, &second) // either may be left out
	switch name {
	case "decimal", "numeric":
		return tablefile.Type{Kind: tablefile.Decimal, Precision: first, Scale: second}, tablefile.IsDecimal(first, second)
	case "varchar", "char":
		oid := map[string]types.OID{"varchar": types.Varchar, "char": types.Bpchar}[name]
		return tablefile.Type{Kind: tablefile.String, As: types.WithLength(oid, first)}, first > 0 && first < 1<<16
	}
	return tablefile.Type{Kind: scalarKinds[name]}, scalarKinds[name] != 0
}

// The text forms that Hive reads. It makes NULL of any other, though PostgreSQL would read many.
var (
	decimalForm = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?$`)
	dateForm    = regexp.MustCompile(`^(\d{4}-\d\d?-\d\d?)(?:([ T](?:[01]?\d|2[0-3]):[0-5]?\d:[0-5]?\d)(?:(\.\d{1,6})\d{0,3})?)?$`)
)

// scalarOf reads a value of a text file or a partition as Hive does, and so returns NULL for one that is malformed.
func scalarOf(t *tablefile.Type, text string) any {
	var value any
	var err error
	switch t.Kind {
	case tablefile.String:
		if length, limited := t.As.Length(); limited && len(text) > length {
			return fmt.Sprintf("%.*s", length, text)
		}
		return text
	case tablefile.Bool:
		return map[string]any{"true": true, "false": false}[strings.ToLower(text)]
	case tablefile.Int8, tablefile.Int16, tablefile.Int32, tablefile.Int64:
		if whole, fraction, _ := strings.Cut(text, "."); strings.Trim(fraction, "0123456789") == "" {
			value, err = strconv.ParseInt(whole, 10, 8<<(t.Kind-tablefile.Int8))
		}
	case tablefile.Float32, tablefile.Float64:
		if text = strings.TrimSpace(text); text == "NaN" || strings.TrimLeft(text, "+-") == "Infinity" || decimalForm.MatchString(text) {
			if value, err = strconv.ParseFloat(text, 32<<(t.Kind-tablefile.Float32)); errors.Is(err, strconv.ErrRange) {
				err = nil
			}
		}
	case tablefile.Decimal:
		if text = strings.TrimSpace(text); decimalForm.MatchString(text) {
			if n, malformed := numeric.Parse(text); malformed == nil {
				value, err = n.Constrain(t.Precision, t.Scale)
			}
		}
	case tablefile.Binary:
		if value, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "=")); err != nil {
			return []byte(text)
		}
	default:
		if parts := dateForm.FindStringSubmatch(strings.TrimSpace(text)); parts != nil {
			value, err = t.Parse(parts[1] + parts[2] + parts[3])
		}
	}
	if err != nil {
		return nil
	}
	return value
}
