package trino

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// fullPrecision is that of PostgreSQL's times.
const fullPrecision = 6

var plainTypes = map[string]types.OID{
	"boolean": types.Bool, "tinyint": types.Int2, "smallint": types.Int2, "integer": types.Int4, "bigint": types.Int8,
	"real": types.Float4, "double": types.Float8, "varchar": types.Text, "varbinary": types.Bytea, "uuid": types.UUID, "json": types.JSONB,
	"date": types.Date, "time": types.Time, "timestamp": types.Timestamp, "timestamp with time zone": types.Timestamptz,
}

var (
	// scalarType matches, for example, decimal(10,2) and timestamp(3) with time zone.
	scalarType = regexp.MustCompile(`^([\w ]+)(?:\((\d+)(?:, ?(\d+))?\)([a-z ]*))?$`)
	// listedType matches the arrays whose elements arrive as PostgreSQL's text.
	listedType = regexp.MustCompile(`^array\((boolean|\w*int|integer|real|double|uuid|date|varchar(\(\d+\))?|decimal\([\d, ]+\))\)$`)
	// notInJSON finds the types that Trino does not cast to JSON.
	notInJSON = regexp.MustCompile(`\b(time|varbinary|uuid|ipaddress|interval|char|Geometry)\b|map\((date|timestamp|array|row)`)
)

// describe says how to read a column. A type that PostgreSQL lacks is read as text, and a nested one as jsonb.
func describe(name, declared string) plan.TableColumn {
	c := plan.TableColumn{Name: name, Type: types.Of(types.Text)}
	if listed := listedType.FindStringSubmatch(declared); listed != nil {
		c.Type = describe(name, listed[1]).Type.Array()
		return c
	}
	parts := scalarType.FindStringSubmatch(declared)
	if parts == nil {
		if c.Type = types.Of(types.JSONB); !notInJSON.MatchString(declared) {
			c.Read = "CAST($1 AS JSON)"
		}
		return c
	}
	size, _ := strconv.Atoi(parts[2]) // most types have none
	scale, _ := strconv.Atoi(parts[3])
	const longestVarchar = 10 << 20
	switch kind := parts[1] + parts[4]; {
	case kind == "decimal":
		c.Type = types.NumericOf(size, scale)
	case kind == "char" && size > 0: // Trino compares one as if it were padded, and its releases differ in how it meets a varchar
		c.Type, c.Read = types.WithLength(types.Bpchar, size), "rtrim(CAST($1 AS VARCHAR), ' ')"
	case kind == "varchar" && size > 0 && size <= longestVarchar:
		c.Type = types.WithLength(types.Varchar, size)
	case plainTypes[kind] == 0:
		c.Read = "CAST($1 AS VARCHAR)"
	default:
		if c.Type = types.Of(plainTypes[kind]); !strings.HasPrefix(kind, "time") {
			break
		}
		if size < fullPrecision {
			c.Type.Mod = int32(size)
		} else if size > fullPrecision {
			c.Read = "CAST($1 AS " + parts[1] + "(6)" + parts[4] + ")"
		}
	}
	return c
}
