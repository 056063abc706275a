package iceberg

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	ice "github.com/apache/iceberg-go"

	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// partitionTerm is one item of partitioned_by, with the comma after it: a column, or a transform of one with the
// number before or after it.
var partitionTerm = func() *regexp.Regexp {
	const name = `("(?:[^"]|"")+"|[^\s,()"]+)`
	return regexp.MustCompile(`^\s*(?:(\w+)\s*\(\s*(?:(\d+)\s*,\s*)?` + name + `\s*(?:,\s*(\d+)\s*)?\)|` + name + `)\s*(?:,|$)`)
}()

// transformSuffixes has the transforms, with what each adds to the name of its column.
var transformSuffixes = map[string]string{
	"identity": "", "bucket": "_bucket", "truncate": "_trunc", "year": "_year", "month": "_month", "day": "_day", "hour": "_hour",
}

// parseSpec reads a list such as 'region, day(at), bucket(16, id)'. The ids of its fields follow lastID.
func parseSpec(text string, columns []ice.NestedField, lastID int) (spec ice.PartitionSpec, _ error) {
	invalid := sqlerr.New(sqlerr.InvalidParameterValue, "invalid value %q of %s", text, partitionOption).
		WithHint("It lists columns and transforms of them: year, month, day, hour, bucket(n, column) and truncate(n, column).")
	var fields []ice.PartitionField
	for rest := text; strings.TrimSpace(rest) != ""; {
		term := partitionTerm.FindStringSubmatch(rest)
		if term == nil || term[2] != "" && term[4] != "" {
			return spec, invalid
		}
		rest = rest[len(term[0]):]
		kind := strings.TrimSuffix(strings.ToLower(cmp.Or(term[1], "identity")), "s")
		suffix, known := transformSuffixes[kind]
		if number := term[2] + term[4]; number != "" {
			kind += "[" + number + "]"
		}
		transform, err := ice.ParseTransform(kind)
		names, ok := parser.SplitNames(term[3] + term[5])
		if _, unknown := transform.(ice.UnknownTransform); err != nil || unknown || !known || !ok || len(names) != 1 {
			return spec, invalid
		}
		i := indexOf(columns, names[0])
		if i < 0 {
			return spec, sqlerr.New(sqlerr.UndefinedColumn, "column %q named in %s does not exist", names[0], partitionOption)
		} else if _, nested := columns[i].Type.(ice.NestedType); nested || !transform.CanTransform(columns[i].Type) {
			return spec, sqlerr.New(sqlerr.DatatypeMismatch, "cannot partition by %s, since the column's Iceberg type is %s", spellTransform(transform, names[0]), columns[i].Type)
		}
		f := ice.PartitionField{SourceIDs: []int{columns[i].ID}, FieldID: lastID + len(fields) + 1, Name: columns[i].Name + suffix, Transform: transform}
		if slices.ContainsFunc(fields, func(other ice.PartitionField) bool { return other.Name == f.Name }) {
			return spec, sqlerr.New(sqlerr.DuplicateColumn, "column %q appears twice in %s", names[0], partitionOption)
		}
		fields = append(fields, f)
	}
	return ice.NewPartitionSpec(fields...), nil
}

// indexOf finds a column as SQL would, or returns -1.
func indexOf(columns []ice.NestedField, name string) int {
	if i := slices.IndexFunc(columns, func(c ice.NestedField) bool { return c.Name == name }); i >= 0 {
		return i
	}
	return slices.IndexFunc(columns, func(c ice.NestedField) bool { return strings.ToLower(c.Name) == name })
}

// spellTransform is the reverse of parseSpec, for one field.
func spellTransform(transform ice.Transform, column string) string {
	kind, number, numbered := strings.Cut(strings.TrimSuffix(transform.String(), "]"), "[")
	if kind == "identity" {
		return column
	} else if numbered {
		column = number + ", " + column
	}
	return kind + "(" + column + ")"
}
