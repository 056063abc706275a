package analyzer

import (
	"cmp"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// declaring is a table whose definition a statement makes or changes.
type declaring struct {
	*scope
	name    plan.TableName
	columns []ddl.Column
	// generated names the generated columns, whose expressions may not be bound yet.
	generated []string
	// retyped names the columns whose type the statement has changed so far.
	retyped []string
}

// row returns the columns for an expression to read.
func (d *declaring) row() []plan.Column {
	columns := make([]plan.Column, len(d.columns))
	for i, c := range d.columns {
		columns[i] = d.names.Column(c.Name, c.Type)
	}
	return columns
}

func (d *declaring) ordinal(name string) int {
	return slices.IndexFunc(d.columns, func(c ddl.Column) bool { return c.Name == name })
}

// altering starts from a table as it is.
func (s *scope) altering(table plan.Table) *declaring {
	d := &declaring{scope: s, name: table.Name()}
	for _, c := range table.Schema().Columns {
		if d.columns = append(d.columns, ddl.Column{Name: c.Name, Type: c.Type}); c.Generated {
			d.generated = append(d.generated, c.Name)
		}
	}
	return d
}

func (s *scope) createTable(stmt *pg.CreateStmt) *ddl.Command {
	switch {
	case stmt.Partspec != nil || stmt.Partbound != nil:
		refuse(nil, "table partitioning")
	case len(stmt.InhRelations) > 0:
		refuse(nil, "table inheritance")
	case stmt.OfTypename != nil:
		refuse(nil, "a typed table")
	}
	d, c := &declaring{scope: s, name: s.place(stmt.Relation, false)}, &ddl.Command{Tag: "CREATE TABLE"}
	if s.skipsExisting(c, d.name, stmt.IfNotExists) {
		return c
	}
	table := &ddl.CreateTable{
		Target: ddl.Target{Name: d.name}, OnCommit: onCommit(stmt.Oncommit, d.name), Using: stmt.AccessMethod, Options: storageOptions(stmt.Options),
	}
	// Every column comes first, since an expression may read a later one.
	for _, element := range stmt.TableElts {
		if def := element.GetColumnDef(); def != nil {
			d.declare(def)
		} else if like := element.GetTableLikeClause(); like != nil {
			d.like(like, table)
		}
	}
	for _, element := range stmt.TableElts {
		if def := element.GetColumnDef(); def != nil {
			table.Constraints = append(table.Constraints, d.columnConstraints(def)...)
		} else if constraint := element.GetConstraint(); constraint != nil {
			table.Constraints = append(table.Constraints, d.constraint(constraint, nil))
		}
	}
	table.Columns, c.Statement = d.columns, table
	return c
}

func onCommit(action pg.OnCommitAction, table plan.TableName) string {
	if action > pg.OnCommitAction_ONCOMMIT_NOOP && !catalog.IsTemporary(table) {
		fail(nil, sqlerr.InvalidTableDefinition, "ON COMMIT can only be used on temporary tables")
	}
	return map[pg.OnCommitAction]string{pg.OnCommitAction_ONCOMMIT_DELETE_ROWS: "DELETE ROWS", pg.OnCommitAction_ONCOMMIT_DROP: "DROP"}[action]
}

func appendColumn(columns []ddl.Column, c ddl.Column) []ddl.Column {
	checkColumnType(c)
	if slices.ContainsFunc(columns, func(other ddl.Column) bool { return other.Name == c.Name }) {
		fail(nil, sqlerr.DuplicateColumn, "column %q specified more than once", c.Name)
	}
	checkColumnName(c.Name)
	return append(columns, c)
}

func checkColumnName(name string) {
	if slices.Contains([]string{"tableoid", "ctid", "xmin", "cmin", "xmax", "cmax"}, name) {
		fail(nil, sqlerr.DuplicateColumn, "column name %q conflicts with a system column name", name)
	}
}

func checkColumnType(c ddl.Column) {
	switch scalar := c.Type.Scalar().OID; {
	case scalar == types.Record:
		raise(nil, sqlerr.Unsupported("storing column %q of a row type", c.Name).WithHint("Store its fields, or to_jsonb of it."))
	case scalar.Category() == types.CategoryPseudo || scalar == types.Unknown:
		fail(nil, sqlerr.InvalidTableDefinition, "column %q has pseudo-type %s", c.Name, c.Type.OID)
	case !c.Type.HasValues():
		refuse(nil, "a column of type %s", c.Type.OID)
	}
}

// declare adds a column's name and type.
func (d *declaring) declare(def *pg.ColumnDef) {
	c, name := ddl.Column{Name: def.Colname}, words(def.TypeName.Names)
	serial, isSerial := map[string]types.OID{
		"smallserial": types.Int2, "serial2": types.Int2, "serial": types.Int4, "serial4": types.Int4, "bigserial": types.Int8, "serial8": types.Int8,
	}[name[0]]
	switch {
	case !isSerial || len(name) > 1:
		c.Type = d.typeNamed(def.TypeName)
	case len(def.TypeName.ArrayBounds) > 0:
		fail(def.TypeName.Location, sqlerr.FeatureNotSupported, "array of serial is not implemented")
	default:
		c.Type, c.Numbering, c.NotNull = types.Of(serial), ddl.Serial, true
	}
	checkByteOrder(def.CollClause.GetCollname(), def.CollClause.GetLocation())
	if slices.ContainsFunc(def.Constraints, func(n *pg.Node) bool { return n.GetConstraint().Contype == pg.ConstrType_CONSTR_GENERATED }) {
		d.generated = append(d.generated, c.Name)
	}
	if d.columns = appendColumn(d.columns, c); len(d.columns) > maxTableColumns {
		fail(nil, sqlerr.TooManyColumns, "tables can have at most %d columns", maxTableColumns)
	}
}

// checkByteOrder refuses a collation that would order text otherwise than the gateway does.
func checkByteOrder(collation []*pg.Node, at place) {
	if len(collation) == 0 {
		return
	}
	if name, _ := builtinName(words(collation)); !ordersByBytes(name) {
		refuse(at, "the collation %q", name)
	}
}

// columnConstraints completes a declared column, and returns those of its constraints that belong to the table.
func (d *declaring) columnConstraints(def *pg.ColumnDef) (constraints []ddl.Constraint) {
	c, nullable := &d.columns[d.ordinal(def.Colname)], false
	for _, node := range def.Constraints {
		constraint := node.GetConstraint()
		givesValue := slices.Contains([]pg.ConstrType{pg.ConstrType_CONSTR_DEFAULT, pg.ConstrType_CONSTR_IDENTITY, pg.ConstrType_CONSTR_GENERATED}, constraint.Contype)
		if givesValue && (c.Default != nil || c.Generated != nil || c.Numbering != "") {
			fail(constraint.Location, sqlerr.SyntaxError, "multiple default values specified for column %q of table %q", c.Name, d.name.Table)
		}
		switch constraint.Contype {
		case pg.ConstrType_CONSTR_NULL:
			nullable = true
		case pg.ConstrType_CONSTR_NOTNULL:
			c.NotNull = true
		case pg.ConstrType_CONSTR_DEFAULT:
			c.Default = d.defaultValue(constraint.RawExpr, *c)
		case pg.ConstrType_CONSTR_IDENTITY:
			c.Numbering, c.Sequence, c.NotNull = numbering(constraint.GeneratedWhen), d.identityOptions(constraint.Options), true
		case pg.ConstrType_CONSTR_GENERATED:
			c.Generated = d.generatedValue(constraint.RawExpr, d.name, d.row(), *c)
			if i := slices.IndexFunc(c.Generated.Reads, func(name string) bool { return slices.Contains(d.generated, name) }); i >= 0 {
				fail(constraint.RawExpr, sqlerr.InvalidObjectDefinition, "cannot use generated column %q in column generation expression", c.Generated.Reads[i])
			}
		case pg.ConstrType_CONSTR_ATTR_NOT_DEFERRABLE, pg.ConstrType_CONSTR_ATTR_IMMEDIATE:
		case pg.ConstrType_CONSTR_ATTR_DEFERRABLE, pg.ConstrType_CONSTR_ATTR_DEFERRED:
			refuse(constraint.Location, "a deferrable constraint")
		default:
			constraints = append(constraints, d.constraint(constraint, []string{c.Name}))
		}
		if nullable && c.NotNull {
			fail(constraint.Location, sqlerr.SyntaxError, "conflicting NULL/NOT NULL declarations for column %q of table %q", c.Name, d.name.Table)
		}
	}
	return constraints
}

func numbering(when string) ddl.Numbering {
	return map[string]ddl.Numbering{"a": ddl.Always, "d": ddl.ByDefault}[when]
}

// constraint binds a CHECK or a key. own is the column on which it is written, or nil.
func (d *declaring) constraint(c *pg.Constraint, own []string) ddl.Constraint {
	switch {
	case c.Deferrable || c.Initdeferred:
		refuse(c.Location, "a deferrable constraint")
	case c.Indexname != "":
		refuse(c.Location, "a constraint USING INDEX")
	case len(c.FkDelSetCols) > 0:
		refuse(c.Location, "ON DELETE SET with a column list")
	}
	bound := ddl.Constraint{Name: c.Conname, Columns: own, Include: words(c.Including), NotValid: c.SkipValidation, NullsNotDistinct: c.NullsNotDistinct}
	if own == nil {
		bound.Columns = words(slices.Concat(c.Keys, c.FkAttrs))
	}
	switch c.Contype {
	case pg.ConstrType_CONSTR_CHECK:
		bound.Kind, bound.Check = ddl.Check, d.storedCondition(c.RawExpr, d.name, d.row(), usage{clause: "check constraints", one: "check constraint"}, "CHECK")
	case pg.ConstrType_CONSTR_PRIMARY:
		bound.Kind = ddl.PrimaryKey
	case pg.ConstrType_CONSTR_UNIQUE:
		bound.Kind = ddl.Unique
	case pg.ConstrType_CONSTR_FOREIGN:
		reactions := map[string]ddl.Reaction{"a": ddl.NoAction, "r": ddl.Restrict, "c": ddl.Cascade, "n": ddl.SetNull, "d": ddl.SetDefault}
		bound.Kind, bound.References, bound.MatchFull = ddl.ForeignKey, d.parent(c.Pktable), c.FkMatchtype == "f"
		if bound.OnDelete, bound.OnUpdate = reactions[c.FkDelAction], reactions[c.FkUpdAction]; len(c.PkAttrs) > 0 {
			bound.Referenced = words(c.PkAttrs)
		}
	default:
		refuse(c.Location, "an exclusion constraint")
	}
	return bound
}

// parent finds the table of REFERENCES, which may be the one that is being made.
func (d *declaring) parent(v *pg.RangeVar) plan.TableName {
	if v.Schemaname == "" && v.Relname == d.name.Table && catalog.IsTemporary(d.name) {
		return d.name
	}
	if placed, err := d.Catalogs.Place(d.Context, relationName(v)); err == nil && placed == d.name {
		return d.name
	}
	return d.table(relationName(v), -1).Name()
}

// The options of LIKE, as the grammar numbers them.
const (
	likeComments    = 1 << 0
	likeConstraints = 1 << 2
	likeDefaults    = 1 << 3
	likeGenerated   = 1 << 4
	likeIdentity    = 1 << 5
	likeIndexes     = 1 << 6
)

func (d *declaring) like(clause *pg.TableLikeClause, into *ddl.CreateTable) {
	source, including := d.table(relationName(clause.Relation), clause.Relation.Location), func(option uint32) bool { return clause.Options&option != 0 }
	if guard, ok := d.Env.(catalog.Guard); ok && !catalog.IsSystemSchema(source.Name().Namespace) {
		if err := guard.Require(d.Context, source.Name(), "SELECT"); err != nil {
			raise(nil, err)
		}
	}
	stored, isStored := source.(catalog.Stored)
	if !isStored || d.name.Catalog != catalog.BuiltinName {
		if including(likeComments | likeConstraints | likeDefaults | likeGenerated | likeIdentity | likeIndexes) {
			refuse(clause.Relation.Location, "LIKE … INCLUDING outside the catalog %s", catalog.BuiltinName)
		}
		for _, c := range source.Schema().Columns {
			d.columns = appendColumn(d.columns, ddl.Column{Name: c.Name, Type: c.Type, NotNull: c.NotNull})
		}
		return
	}
	original := stored.Declaration()
	for _, c := range original.Columns {
		copied := ddl.Column{Name: c.Name, Type: c.Type, NotNull: c.NotNull}
		if including(likeDefaults) {
			copied.Default = c.Default
		}
		if including(likeGenerated) && c.Generated != nil {
			copied.Generated, d.generated = c.Generated, append(d.generated, c.Name)
		}
		if including(likeIdentity) {
			copied.Numbering, copied.Sequence = c.Numbering, c.Sequence
		}
		if including(likeComments) {
			copied.Comment = c.Comment
		}
		d.columns = appendColumn(d.columns, copied)
	}
	for _, c := range original.Constraints {
		if c.Kind == ddl.Check && including(likeConstraints) || c.Kind != ddl.Check && including(likeIndexes) {
			into.Constraints = append(into.Constraints, c)
		}
	}
	if including(likeIndexes) {
		into.Indexes = append(into.Indexes, original.Indexes...)
	}
}

func (s *scope) createIndex(stmt *pg.IndexStmt) *ddl.Command {
	d := s.altering(s.table(relationName(stmt.Relation), -1))
	x := &ddl.CreateIndex{
		Target: ddl.Target{Name: d.name}, Index: stmt.Idxname, IfNotExists: stmt.IfNotExists,
		Unique: stmt.Unique, NullsNotDistinct: stmt.NullsNotDistinct, Method: stmt.AccessMethod,
	}
	for _, node := range stmt.IndexParams {
		x.Keys = append(x.Keys, d.indexKey(node.GetIndexElem(), x.Unique))
	}
	for _, node := range stmt.IndexIncludingParams {
		if x.Include = append(x.Include, node.GetIndexElem().Name); node.GetIndexElem().Expr != nil {
			fail(nil, sqlerr.FeatureNotSupported, "expressions are not supported in included columns")
		}
	}
	if stmt.WhereClause != nil {
		use := usage{"index predicates", "index predicate", "functions in index predicate must be marked IMMUTABLE"}
		x.Where = s.storedCondition(stmt.WhereClause, d.name, d.row(), use, "WHERE")
	}
	return command(x)
}

func (d *declaring) indexKey(elem *pg.IndexElem, unique bool) ddl.IndexKey {
	if checkByteOrder(elem.Collation, nil); len(elem.Opclass) > 0 && (unique || d.name.Catalog != catalog.BuiltinName) {
		refuse(nil, "an operator class in this index")
	}
	key := ddl.IndexKey{Column: elem.Name, Direction: direction(&pg.SortBy{SortbyDir: elem.Ordering, SortbyNulls: elem.NullsOrdering}, types.Of(types.Int4))}
	if elem.Expr == nil {
		return key
	}
	use := usage{"index expressions", "index expression", "functions in index expression must be marked IMMUTABLE"}
	e := d.storable(elem.Expr, d.name, d.row(), use, (*scope).known)
	if _, plain := e.Bound.(*plan.ColumnRef); plain {
		key.Column = e.Reads[0]
	} else {
		name, _ := figureName(elem.Expr, nil)
		if key.Expression, key.Label = e, cmp.Or(name, unnamed); key.Label == unnamed {
			key.Label = "expr"
		}
	}
	return key
}
