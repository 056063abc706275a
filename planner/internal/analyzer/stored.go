package analyzer

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v5"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/planner/internal/construct"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// recording collects what has to be kept with SQL that is stored, for it to mean the same later.
type recording struct {
	// literals has a new text for the string constants at some locations.
	literals  map[int32]string
	sequences []uint32
	relations map[int32]*recordedRelation
	// read has the columns that a name or a star has stood for, and inRows those of whole rows.
	read, inRows plan.ColumnSet
	// opensRecord says that the fields of some record are read.
	opensRecord bool
	// temporary says that a temporary object is among those.
	temporary bool
}

type recordedRelation struct {
	ddl.Reference
	columns []plan.Column
}

// record runs bind, and returns what it has used.
func (b *Binder) record(bind func()) *recording {
	b.recording = &recording{literals: map[int32]string{}, relations: map[int32]*recordedRelation{}, read: plan.ColumnSet{}, inRows: plan.ColumnSet{}}
	defer func() { b.recording = nil }()
	bind()
	return b.recording
}

// freeze records the value of a literal such as 'now' or '1/2/2020', whose text may be read otherwise another time.
func (b *Binder) freeze(literal *plan.Const, value types.Datum, t types.Type) {
	if b.recording == nil || literal.Position == 0 {
		return
	}
	if oid, ok := value.(int64); ok && t.OID == types.RegClass {
		if stored, err := b.Catalogs.ByOID(b.Context, uint32(oid)); err == nil {
			b.recording.sequences = append(b.recording.sequences, stored.OID())
			b.recording.temporary = b.recording.temporary || catalog.IsTemporary(stored.Name())
		}
	}
	// The default format prints a relation as its oid, which follows a rename.
	if category := t.Scalar().OID.Category(); category == types.CategoryDateTime || category == types.CategoryTimespan || t.Scalar().OID == types.RegClass {
		b.recording.literals[int32(literal.Position-1)] = string(t.Codec().AppendText(nil, value, types.DefaultFormat()))
	}
}

// rowScope returns a scope whose only item has these columns.
func (s *scope) rowScope(table string, columns []plan.Column) *scope {
	inner := s.nested()
	inner.items = inner.relationOf(&plan.Values{Cols: columns}, table, nil).items
	return inner
}

// BindStored resolves the SQL of a ddl.Expression. Unless t is the zero Type, it converts the value as an assignment does.
func (b *Binder) BindStored(sql string, columns []plan.Column, t types.Type) (bound plan.Expr, err error) {
	err = b.binding(sql, func(root *scope) {
		node := parseExpression(sql)
		if node == nil {
			fail(nil, sqlerr.DataCorrupted, "the stored expression %q is not valid", sql)
		}
		b.names = *plan.NamerAfter(&plan.Values{Cols: columns})
		s := root.rowScope("", columns)
		if bound = s.expr(node); t.OID == 0 {
			bound = s.known(bound)
		} else {
			bound = s.assignTo(bound, plan.Column{Type: t}, "expression", nil)
		}
	})
	if err != nil {
		return nil, unplaced(err)
	}
	return bound, nil
}

// unplaced drops a position that is in stored text, and not in the user's.
func unplaced(err error) *sqlerr.Error {
	bare := *sqlerr.From(err)
	bare.Position = 0
	return &bare
}

// usage is a place where an expression is stored.
type usage struct {
	// clause and one name the place in errors, in the plural and the singular.
	clause, one string
	// immutable, unless empty, is the error for an expression whose value may change.
	immutable string
}

// storable binds an expression that may read the columns of a table. convert gives it its type.
func (s *scope) storable(node *pg.Node, table plan.TableName, columns []plan.Column, use usage, convert func(*scope, plan.Expr) plan.Expr) *ddl.Expression {
	replacements := s.checkStorable(node, table.Table, columns, use)
	inner, e := s.rowScope(table.Table, columns), &ddl.Expression{Over: columns}
	inner.items[0].table = &table
	defer inner.within(use.clause)()
	untyped := false
	recorded := s.record(func() {
		bound := inner.expr(node)
		untyped, e.Bound = bound.Type().OID == types.Unknown, convert(inner, bound)
	})
	if use.immutable != "" && plan.Contains(e.Bound, isMutable) {
		fail(nil, sqlerr.InvalidObjectDefinition, "%s", use.immutable)
	}
	for location, text := range recorded.literals {
		replacements[location] = parser.QuoteString(text)
	}
	start, end := s.spanOf(node)
	if e.SQL, e.Sequences = s.edited(start, end, replacements), recorded.sequences; untyped {
		e.SQL += "::" + typeSQL(e.Bound.Type()) // it keeps this type if its column gets another
	}
	plan.WalkExpr(e.Bound, func(part plan.Expr) {
		ref, ok := part.(*plan.ColumnRef)
		if i := slices.IndexFunc(columns, func(c plan.Column) bool { return ok && c.ID == ref.ID }); i >= 0 && !slices.Contains(e.Reads, columns[i].Name) {
			e.Reads = append(e.Reads, columns[i].Name)
		}
	})
	return e
}

func isMutable(e plan.Expr) bool {
	call, ok := e.(*plan.Call)
	if !ok || call.Func.Volatility == function.Immutable {
		return false
	}
	// PostgreSQL looks inside text || anything, and finds a cast.
	return call.Func.Name != "||" || slices.ContainsFunc(call.Args, func(arg plan.Expr) bool { return !construct.TextIsFixed(arg.Type()) })
}

// typeSQL spells a type so that it has no modifier, which "character" would have.
func typeSQL(t types.Type) string {
	if t.IsArray() {
		return typeSQL(t.Elem()) + "[]"
	}
	if t.OID == types.Bpchar {
		return t.OID.Name()
	}
	return t.OID.String()
}

// checkStorable refuses what no stored expression may hold, and returns the edits that leave column names bare.
func (s *scope) checkStorable(node *pg.Node, table string, columns []plan.Column, use usage) map[int32]string {
	replacements := map[int32]string{}
	eachMessage(node.ProtoReflect(), func(m protoreflect.Message) {
		switch n := m.Interface().(type) {
		case *pg.SubLink:
			fail(n.Location, sqlerr.FeatureNotSupported, "cannot use subquery in %s", use.one)
		case *pg.ParamRef:
			fail(n.Location, sqlerr.UndefinedParameter, "there is no parameter $%d", n.Number)
		case *pg.ColumnRef:
			if columns == nil {
				fail(n.Location, sqlerr.FeatureNotSupported, "cannot use column reference in %s", use.one)
			}
			name := words(n.Fields)[len(n.Fields)-1]
			if !slices.ContainsFunc(columns, func(c plan.Column) bool { return c.Name == name }) {
				if name == table || n.Fields[len(n.Fields)-1].GetAStar() != nil {
					refuse(n.Location, "a whole row in %s", use.clause)
				}
				if len(n.Fields) > 1 {
					fail(n.Location, sqlerr.UndefinedColumn, "column %s.%s does not exist", words(n.Fields)[0], name)
				}
				fail(n.Location, sqlerr.UndefinedColumn, "column %q does not exist", name)
			}
			for _, qualifier := range s.tokens()[s.tokenAt(n.Location):][:2*(len(n.Fields)-1)] {
				replacements[qualifier.Start] = ""
			}
			if len(n.Fields) > 1 && s.text[n.Location] == '"' { // a keyword may touch the quote
				replacements[n.Location] = " "
			}
		}
	})
	return replacements
}

// assigning is storable's conversion for a column's value, which errors call what.
func assigning(column string, t types.Type, what string) func(*scope, plan.Expr) plan.Expr {
	return func(s *scope, e plan.Expr) plan.Expr {
		return s.assignTo(e, plan.Column{Name: column, Type: t}, what, nil)
	}
}

func (s *scope) defaultValue(node *pg.Node, column ddl.Column) *ddl.Expression {
	if node.GetAConst().GetIsnull() {
		return nil // it is no default, and so does not tie the column to its type
	}
	return s.storable(node, plan.TableName{}, nil, usage{clause: "DEFAULT expressions", one: "DEFAULT expression"}, assigning(column.Name, column.Type, "default expression"))
}

func (s *scope) generatedValue(node *pg.Node, table plan.TableName, columns []plan.Column, column ddl.Column) *ddl.Expression {
	use := usage{"column generation expressions", "column generation expression", "generation expression is not immutable"}
	return s.storable(node, table, columns, use, assigning(column.Name, column.Type, "default expression"))
}

func (s *scope) storedCondition(node *pg.Node, table plan.TableName, columns []plan.Column, use usage, construct string) *ddl.Expression {
	return s.storable(node, table, columns, use, func(s *scope, e plan.Expr) plan.Expr { return s.condition(e, construct, node) })
}
