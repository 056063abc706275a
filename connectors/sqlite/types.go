package sqlite

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/connectors/internal/sqldb"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// storedColumn is a column as the file declares it.
type storedColumn struct {
	table, name, declared string
	// enforced says that SQLite lets in no value of another type, and keyed that an index may have the column.
	enforced, keyed bool
	// collated says that it may have a collation, and oddlyCollated that this may be one that we lack.
	collated, oddlyCollated bool
}

// wellFormed has for each type a test that a value is as the dialect spells it. Any other goes through pgweir_read.
var wellFormed = map[types.OID]string{
	types.Int8: "typeof($1) IN ('integer', 'null')", types.Float8: "typeof($1) IN ('real', 'null')",
	types.Text: "typeof($1) IN ('text', 'null')", types.Bytea: "typeof($1) IN ('blob', 'text', 'null')",
	types.Bool: "coalesce($1 IN (0, 1), 1)", types.Date: "date($1, '+0 days') IS $1",
	types.Timestamp: "datetime($1, '+0 days') IS $1", types.Timestamptz: "datetime($1, '+0 days') IS $1",
}

func (s storedColumn) describe() plan.TableColumn {
	t, cast := columnType(s.declared)
	c := plan.TableColumn{Name: s.name, Type: t}
	switch {
	case cast:
		c.Read = "CAST($1 AS TEXT) COLLATE BINARY"
		return c
	case t.OID == types.Numeric:
		c.Forms.Store = fmt.Sprintf("pgweir_numeric($1, %d)", t.Mod)
		return c
	case s.enforced && (!s.collated || t.OID != types.Text):
		return c
	}
	c.Forms.Exact = fmt.Sprintf("iif(%s, $1, pgweir_read($1, %d, '%s'))", wellFormed[t.OID], t.OID, sqldb.Label(s.table, s.name))
	switch t.OID {
	case types.Bytea:
		c.Forms.Exact = "CAST(" + c.Forms.Exact + " AS BLOB) COLLATE BINARY"
	case types.Int8, types.Float8, types.Text:
		if t.OID == types.Text && s.collated {
			c.Collation = "unknown"
		}
		if t.OID != types.Text || !s.oddlyCollated {
			c.Forms.Lookup, c.Forms.Keyed = "$1", s.keyed
		}
	default: // The driver guesses at a value that comes straight from a column declared as a boolean or a date.
		c.Forms.Fetch = "+$1"
	}
	return c
}

var (
	integerType = regexp.MustCompile(`\b(TINY|SMALL|MEDIUM|BIG|U)?INT(EGER|\d+)?\b`)
	decimalType = regexp.MustCompile(`^(?:DECIMAL|NUMERIC)\s*(?:\(\s*(\d+)\s*(?:,\s*(\d+)\s*)?\))?$`)
)

// columnType maps a declared type, and says whether only a cast makes the column text.
func columnType(declared string) (t types.Type, cast bool) {
	declared = strings.ToUpper(declared)
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(declared, part) })
	}
	switch name, _, _ := strings.Cut(declared, "("); strings.TrimSpace(name) {
	case "BOOL", "BOOLEAN":
		return types.Of(types.Bool), false
	case "DATE":
		return types.Of(types.Date), false
	case "DATETIME", "TIMESTAMP", "TIMESTAMP WITHOUT TIME ZONE":
		return types.Of(types.Timestamp), false
	case "TIMESTAMPTZ", "TIMESTAMP WITH TIME ZONE":
		return types.Of(types.Timestamptz), false
	}
	switch digits := decimalType.FindStringSubmatch(declared); {
	case digits != nil:
		precision, _ := strconv.Atoi(digits[1])
		scale, _ := strconv.Atoi(digits[2])
		if t, err := types.WithModifiers(types.Numeric, []int{precision, scale}); err == nil {
			return t, false
		}
		return types.Of(types.Numeric), false
	case integerType.MatchString(declared):
		return types.Of(types.Int8), false
	case has("INT"): // SQLite gives POINT and INTERVAL the affinity of integers, so they need the cast.
	case has("CHAR", "CLOB", "TEXT"):
		return types.Of(types.Text), false
	case has("BLOB", "BINARY", "BYTEA"):
		return types.Of(types.Bytea), false
	case has("REAL", "FLOA", "DOUB"): //nolint:misspell // SQLite looks for these four letters
		return types.Of(types.Float8), false
	}
	return types.Of(types.Text), true
}
