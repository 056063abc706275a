package types

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

var (
	typeNamePattern = regexp.MustCompile(`^(?:pg_catalog\.)?("char"|[a-z_][a-z0-9_ ]*)(?:\( ?(\d+) ?(?:, ?(-?\d+) ?)?\))?([a-z ]*)((?:\[\d*\])*)$`)
	sqlTypeNames    = map[string]string{
		"boolean": "bool", "smallint": "int2", "int": "int4", "integer": "int4", "bigint": "int8",
		"real": "float4", "float": "float8", "double precision": "float8", "decimal": "numeric",
		`"char"`: "char", "char": "bpchar", "character": "bpchar", "character varying": "varchar", "bit varying": "varbit",
		"time without time zone": "time", "time with time zone": "timetz",
		"timestamp without time zone": "timestamp", "timestamp with time zone": "timestamptz",
	}
)

// ParseName reads the common spellings of the built-in types, such as "character varying(3)[]", and refuses any other text.
func ParseName(text string) (Type, error) {
	refusal := sqlerr.Unsupported(`the type name "%s" as a value`, text)
	parts := typeNamePattern.FindStringSubmatch(strings.Join(strings.Fields(strings.ToLower(text)), " "))
	if parts == nil {
		return Type{}, refusal
	}
	written := strings.Join(strings.Fields(parts[1]+" "+parts[4]), " ")
	name, isKeyword := sqlTypeNames[written]
	if !isKeyword {
		name = written
	}
	var modifiers []int
	for _, digits := range parts[2:4] {
		if n, err := strconv.Atoi(digits); err == nil {
			modifiers = append(modifiers, n)
		}
	}
	oid, found := ByName(name)
	if isKeyword && oid == Bpchar && modifiers == nil {
		modifiers = []int{1}
	}
	t, err := Of(oid), error(nil)
	if !found || modifiers != nil && (!t.Supported() || oid == Interval || written == "float") {
		return t, refusal
	}
	if modifiers != nil {
		t, err = WithModifiers(oid, modifiers)
	}
	if parts[5] != "" {
		if t = t.Array(); t.OID == 0 && err == nil {
			return t, refusal
		}
	}
	return t, err
}
