package system

import (
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog/system/internal/stock"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// routineKind is functions or operators: things that share names, and differ in their arguments.
type routineKind struct {
	noun, relation, prefix string
	arguments              func(stock.Row) []types.Datum
}

var (
	procedures = routineKind{"function", "pg_proc", "pro", func(r stock.Row) []types.Datum { return r.List("proargtypes") }}
	operators  = routineKind{"operator", "pg_operator", "opr", func(r stock.Row) []types.Datum {
		return []types.Datum{int64(r.OID("oprleft")), int64(r.OID("oprright"))}
	}}
)

func (s *snapshot) routineNamed(kind routineKind, text string, withArguments bool) uint32 {
	written, arguments := text, []types.Datum{}
	if withArguments {
		written, arguments = s.signature(text)
	}
	name := splitName(written)
	found := slices.DeleteFunc(slices.Clone(stock.Of(kind.relation).Where(kind.prefix+"name", name[len(name)-1])), func(r stock.Row) bool {
		schema := r.OID(kind.prefix + "namespace")
		inSchema := len(name) == 1 && s.qualifier(schema) == "" || len(name) > 1 && name[len(name)-2] == systemSchemaName(schema)
		return !inSchema || withArguments && !slices.Equal(kind.arguments(r), arguments)
	})
	switch {
	case len(found) == 0:
		fail(sqlerr.UndefinedFunction, `%s "%s" does not exist`, kind.noun, text)
	case len(found) > 1:
		fail(sqlerr.AmbiguousFunction, `more than one %s named "%s"`, kind.noun, text)
	}
	return found[0].OID("oid")
}

// signature reads name(type, …).
func (s *snapshot) signature(text string) (name string, arguments []types.Datum) {
	name, list, opened := strings.Cut(strings.TrimSpace(text), "(")
	list, closed := strings.CutSuffix(list, ")")
	if !opened || !closed {
		fail(sqlerr.InvalidTextRepresentation, "expected a %s parenthesis", choose(opened, "right", "left"))
	}
	depth := 0
	for written := range strings.FieldsFuncSeq(list, func(r rune) bool {
		depth += choose(r == '(', 1, 0) - choose(r == ')', 1, 0)
		return r == ',' && depth == 0
	}) {
		if written = strings.TrimSpace(written); strings.EqualFold(written, "none") {
			arguments = append(arguments, int64(0))
		} else if written != "" {
			arguments = append(arguments, int64(s.typeNamed(written)))
		}
	}
	return name, arguments
}

func (s *snapshot) routineName(kind routineKind, oid uint32, withArguments bool) string {
	row, found := stock.Of(kind.relation).ByOID(oid)
	if !found {
		return ""
	}
	bare, schema := row.Text(kind.prefix+"name"), row.OID(kind.prefix+"namespace")
	name := choose(kind.noun == procedures.noun, parser.QuoteName(bare), bare)
	if !withArguments {
		overloaded := len(stock.Of(kind.relation).Where(kind.prefix+"name", bare)) > 1
		return choose(overloaded, systemSchemaName(schema)+".", s.qualifier(schema)) + name
	}
	var arguments []string
	for _, t := range kind.arguments(row) {
		arguments = append(arguments, choose(t == int64(0), "NONE", s.typeName(uint32(t.(int64)))))
	}
	return s.qualifier(schema) + name + "(" + strings.Join(arguments, ",") + ")"
}
