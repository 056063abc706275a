package system

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/value"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

func formatType(_ *function.Call, args []types.Datum) (types.Datum, error) {
	if args[0] == nil {
		return nil, nil
	}
	t := types.Of(types.OID(args[0].(int64)))
	mod, given := args[1].(int64)
	if given && mod >= 0 {
		t.Mod = int32(mod)
	}
	scalar, suffix := t, ""
	if t.OID.Elem().Array() == t.OID {
		scalar, suffix = t.Elem(), "[]"
	}
	switch {
	case t.OID == 0:
		return "-", nil
	case t.OID.Name() == "":
		return "???", nil
	case given && mod < 0 && scalar.OID == types.Bpchar: // "character" alone would mean character(1)
		return "bpchar" + suffix, nil
	case t.Mod == types.NoMod:
		return t.OID.String(), nil
	}
	switch scalar.OID {
	case types.Bool, types.Int2, types.Int4, types.Int8, types.Float4, types.Float8:
		return t.OID.String(), nil
	case types.Numeric, types.Varchar, types.Bpchar, types.Time, types.Timestamp, types.Timestamptz, types.Interval:
		return t.String(), nil
	}
	return nil, sqlerr.Unsupported("format_type of %s with a modifier", t.OID)
}

var (
	typeNamePattern = regexp.MustCompile(`^(?:pg_catalog\.)?("char"|[a-z][a-z0-9 ]*)(?:\( ?(\d+) ?(?:, ?(-?\d+) ?)?\))?([a-z ]*)((?:\[\d*\])*)$`)
	sqlTypeNames    = map[string]types.OID{
		"boolean": types.Bool, "smallint": types.Int2, "int": types.Int4, "integer": types.Int4, "bigint": types.Int8,
		"real": types.Float4, "float": types.Float8, "double precision": types.Float8, "decimal": types.Numeric,
		`"char"`: types.Char, "char": types.Bpchar, "character": types.Bpchar, "character varying": types.Varchar,
		"time without time zone": types.Time, "timestamp without time zone": types.Timestamp,
		"timestamp with time zone": types.Timestamptz,
	}
)

// parseType reads the common spellings of the supported types. The grammar lies above this package.
func parseType(text string) (types.Type, error) {
	refusal := sqlerr.Unsupported(`checking input for type "%s"`, text)
	parts := typeNamePattern.FindStringSubmatch(strings.Join(strings.Fields(value.Lower(text)), " "))
	if parts == nil {
		return types.Type{}, refusal
	}
	name, isArray := strings.Join(strings.Fields(parts[1]+" "+parts[4]), " "), parts[5] != ""
	oid, known := sqlTypeNames[name]
	if !known {
		oid, _ = types.ByName(name)
	}
	var modifiers []int
	for _, digits := range parts[2:4] {
		if n, err := strconv.Atoi(digits); err == nil {
			modifiers = append(modifiers, n)
		}
	}
	if known && oid == types.Bpchar && modifiers == nil {
		modifiers = []int{1}
	}
	t, err := types.Of(oid), error(nil)
	if !t.Supported() || oid.Category() == types.CategoryPseudo || modifiers != nil && (oid == types.Interval || name == "float") {
		return t, refusal
	}
	if modifiers != nil {
		t, err = types.WithModifiers(oid, modifiers)
	}
	if isArray {
		t = t.Array()
	}
	return t, err
}

// inputError returns why args[0] is no value of the type named by args[1], or nil if it is one.
func inputError(c *function.Call, args []types.Datum) (*sqlerr.Error, error) {
	t, err := parseType(args[1].(string))
	if err != nil {
		return nil, err
	}
	_, err = t.Codec().Parse(args[0].(string), c.Env.Format())
	if err == nil || sqlerr.Is(err, sqlerr.FeatureNotSupported) || sqlerr.Is(err, sqlerr.StatementTooComplex) {
		return nil, err
	}
	return sqlerr.From(err), nil
}

func inputIsValid(c *function.Call, args []types.Datum) (types.Datum, error) {
	cause, err := inputError(c, args)
	return cause == nil, err
}

func inputErrorInfo(c *function.Call, args []types.Datum) (types.Datum, error) {
	row := make(types.Row, 4)
	cause, err := inputError(c, args)
	if cause != nil {
		for i, text := range []string{cause.Message, cause.Detail, cause.Hint, string(cause.Code)} {
			if text != "" {
				row[i] = text
			}
		}
	}
	return row, err
}
