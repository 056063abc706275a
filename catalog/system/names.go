package system

import (
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/catalog/system/internal/stock"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

func (st *statement) Find(t types.OID, name string) (oid uint32, err error) {
	err = st.read(func(s *snapshot) { oid = s.find(t, name) })
	return oid, err
}

// Name has no way to fail, so an object whose source is down prints as its number.
func (st *statement) Name(t types.OID, oid uint32) (name string) {
	_ = st.read(func(s *snapshot) { name = s.nameOf(t, oid) })
	return name
}

func splitName(text string) []string {
	parts, ok := parser.SplitQualifiedName(text)
	if !ok {
		fail(sqlerr.InvalidName, "invalid name syntax")
	}
	return parts
}

func singleName(text string) string {
	parts := splitName(text)
	if len(parts) > 1 {
		fail(sqlerr.InvalidName, "invalid name syntax")
	}
	return parts[0]
}

func (s *snapshot) find(t types.OID, text string) uint32 {
	switch t {
	case types.RegClass:
		return s.classNamed(text).classOID
	case types.RegType:
		return s.typeNamed(text)
	case types.RegNamespace:
		return s.spaceNamed(singleName(text)).oid
	case types.RegRole:
		return s.roleNamed(singleName(text)).OID
	case types.RegCollation:
		parts := splitName(text)
		return builtinNamed("pg_collation", "collname", "collation", parts[len(parts)-1])
	case types.RegProc, types.RegProcedure:
		return s.routineNamed(procedures, text, t == types.RegProcedure)
	}
	return s.routineNamed(operators, text, t == types.RegOperator)
}

func (s *snapshot) nameOf(t types.OID, oid uint32) string {
	switch t {
	case types.RegClass:
		if c := s.class(oid); c != nil {
			return s.shortName(c)
		}
	case types.RegType:
		return s.typeName(oid)
	case types.RegNamespace:
		if n := s.spaceOf(oid); n != nil {
			return parser.QuoteName(n.nameIn(s.current()))
		}
	case types.RegRole:
		if role, found := s.roleOf(oid); found {
			return parser.QuoteName(role.Name)
		}
	case types.RegCollation:
		if name := builtinName("pg_collation", "collname", oid); name != "" {
			return parser.QuoteName(name)
		}
	case types.RegProc, types.RegProcedure:
		return s.routineName(procedures, oid, t == types.RegProcedure)
	default:
		return s.routineName(operators, oid, t == types.RegOperator)
	}
	return ""
}

func builtinNamed(relation, column, kind, name string) uint32 {
	rows := stock.Of(relation).Where(column, name)
	if rows == nil {
		fail(sqlerr.UndefinedObject, `%s "%s" does not exist`, kind, name)
	}
	return rows[0].OID("oid")
}

func builtinName(relation, column string, oid uint32) string {
	row, _ := stock.Of(relation).ByOID(oid)
	return row.Text(column)
}

func (s *snapshot) spaceNamed(name string) *space {
	found := s.searched([]string{name})
	// A catalog's name stands for its default namespace only before a table's.
	if len(found) == 0 || !strings.EqualFold(found[0].nameIn(s.current()), name) && !found[0].isTemporary() {
		fail(sqlerr.InvalidSchemaName, `schema "%s" does not exist`, name)
	}
	return found[0]
}

// seek returns the relation or the index that a name means, or nil.
func (s *snapshot) seek(name []string) *class {
	qualifier, last := name[:len(name)-1], name[len(name)-1]
	if len(qualifier) == 0 && strings.HasPrefix(last, "pg_") && !slices.Contains(s.session.SearchPath(), catalog.PGCatalog) {
		if c := s.systemSource().space(catalog.PGCatalog).member(last); c != nil {
			return c
		}
	}
	if len(qualifier) > 0 {
		if _, err := s.session.Scope().Namespace(s.ctx, qualifier); sqlerr.Is(err, sqlerr.InvalidSchemaName) {
			return nil
		}
	}
	for _, n := range s.searched(qualifier) {
		if c := n.member(last); c != nil {
			return c
		}
	}
	// A source's table may answer to its name in lower case.
	if table, err := s.session.Scope().Table(s.ctx, name); err == nil {
		return s.class(s.OID(s.ctx, s.session.Scope(), table))
	}
	return nil
}

func (s *snapshot) classNamed(text string) *class {
	name := splitName(text)
	c := s.seek(name)
	if c == nil {
		fail(sqlerr.UndefinedTable, `relation "%s" does not exist`, strings.Join(name, "."))
	}
	return c
}

func (s *snapshot) fullName(c *class) string {
	schema := choose(c.space.isTemporary(), "pg_temp", c.space.nameIn(s.current()))
	return parser.QuoteName(schema) + "." + parser.QuoteName(c.className)
}

// shortName leaves out the schema if the search path finds the class.
func (s *snapshot) shortName(c *class) string {
	if s.isVisible(c) {
		return parser.QuoteName(c.className)
	}
	return s.fullName(c)
}

func (s *snapshot) typeNamed(text string) uint32 {
	name, isArray, err := parser.TypeName(text)
	last := must(name, err)[len(name)-1]
	schema := catalog.PGCatalog
	if len(name) > 1 {
		schema = name[len(name)-2]
	}
	for _, row := range stock.Of("pg_type").Where("typname", last) {
		if oid := row.OID(choose(isArray, "typarray", "oid")); oid != 0 && systemSchemaName(row.OID("typnamespace")) == schema {
			return oid
		}
	}
	c := s.seek(name)
	if c == nil || c.rowType() == 0 || isArray {
		fail(sqlerr.UndefinedObject, `type "%s%s" does not exist`, strings.Join(name, "."), choose(isArray, "[]", ""))
	}
	return c.rowType()
}

func (s *snapshot) typeName(oid uint32) string {
	if types.OID(oid).Name() != "" {
		return types.OID(oid).String()
	}
	if row, builtin := stock.Of("pg_type").ByOID(oid); builtin && row.OID("typelem") != 0 {
		return s.typeName(row.OID("typelem")) + "[]"
	} else if builtin {
		return s.qualifier(row.OID("typnamespace")) + row.Text("typname")
	}
	if c := s.classOfType(oid); c != nil {
		return s.shortName(c)
	}
	return ""
}

// classOfType returns the relation whose row type has an oid, or nil.
func (s *snapshot) classOfType(oid uint32) *class {
	if oid > derived {
		if c := s.class(oid - derived); c != nil && c.rowType() == oid {
			return c
		}
	}
	return nil
}

// qualifier returns what must precede the name of a built-in object of a system schema.
func (s *snapshot) qualifier(schema uint32) string {
	visible := schema == pgCatalogOID || slices.Contains(s.session.SearchPath(), catalog.InformationSchema)
	return choose(visible, "", catalog.InformationSchema+".")
}
