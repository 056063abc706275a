package analyzer

import (
	"maps"
	"slices"

	pg "github.com/pganalyze/pg_query_go/v5"
	"google.golang.org/protobuf/proto"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// storedQuery binds the query of a view. temporary says that it uses a temporary object.
func (s *scope) storedQuery(node *pg.Node) (query plan.Node, stored *ddl.StoredQuery, temporary bool) {
	params := s.Params
	s.Params = nil
	recorded := s.record(func() { query = s.subquery(node) })
	s.Params = params
	start, end := s.querySpan()
	stored = &ddl.StoredQuery{SQL: s.text[start:end], Relations: map[int32]ddl.Reference{}, Literals: map[int32]string{}, Sequences: recorded.sequences}
	stored.FixedRows = recorded.opensRecord && len(recorded.inRows) > 0
	for location, text := range recorded.literals {
		stored.Literals[location-start] = text
	}
	for location, r := range recorded.relations {
		for i, c := range r.columns {
			r.Columns[i].Used = recorded.read[c.ID] || stored.FixedRows && recorded.inRows[c.ID]
		}
		stored.Relations[location-start] = r.Reference
	}
	return query, stored, recorded.temporary
}

// recordRelation notes a table that a view's query names.
func (r *recording) recordRelation(location int32, table plan.Table, when *plan.AsOf, columns []plan.Column) {
	recorded := &recordedRelation{Reference: ddl.Reference{Name: table.Name(), AsOf: when}, columns: columns}
	stored, _ := table.(catalog.Stored)
	for _, c := range columns {
		recorded.Columns = append(recorded.Columns, ddl.ReferencedColumn{Name: c.Name})
	}
	if stored != nil {
		recorded.OID = stored.OID()
		for i, number := range stored.ColumnNumbers() {
			recorded.Columns[i].Number = number
		}
	}
	r.relations[location], r.temporary = recorded, r.temporary || catalog.IsTemporary(table.Name())
}

// reads notes the columns that a name or a star has stood for. r may be nil.
func (r *recording) reads(values ...plan.Expr) {
	if r != nil {
		maps.Copy(r.read, plan.Reads(values...))
	}
}

// wholeRow notes an item's whole row, and returns it. r may be nil.
func (r *recording) wholeRow(it *item, at int32) plan.Expr {
	if r != nil {
		maps.Copy(r.inRows, plan.Reads(exprsOf(it.fields)...))
	}
	return it.wholeRow(at)
}

// opens notes that fields of a value are read. r may be nil.
func (r *recording) opens(value plan.Expr) {
	if r != nil && value.Type().Fields != nil {
		r.opensRecord = true
	}
}

// reliesOnKey notes that a GROUP BY is valid only by a table's primary key.
func (r *recording) reliesOnKey(scan *plan.Scan) {
	for _, recorded := range r.relations {
		recorded.UsesKey = recorded.UsesKey || len(recorded.columns) > 0 && recorded.columns[0].ID == scan.Cols[0].ID
	}
}

// expandView binds a view's query where the view is named. Its columns have the view's names.
func (s *scope) expandView(view catalog.StoredView) plan.Node {
	name, stored := view.Name().Table, view.Query()
	if slices.Contains(s.views, view.OID()) {
		fail(nil, sqlerr.InvalidObjectDefinition, "infinite recursion detected in rules for relation %q", name)
	}
	tree, err := pg.Parse(stored.SQL)
	if err != nil {
		fail(nil, sqlerr.DataCorrupted, "the query of view %q is not valid: %v", name, err)
	}
	recording, expanding, views := s.recording, s.expanding, s.views
	s.recording, s.expanding, s.views = nil, stored, append(views, view.OID())
	defer func() {
		s.recording, s.expanding, s.views = recording, expanding, views
		if r := recover(); r != nil {
			if f, ok := r.(failure); ok {
				r = failure{unplaced(f.err)}
			}
			panic(r)
		}
	}()
	s.extendBudget(view.OID(), stored.SQL)
	query := (&scope{Binder: s.Binder, rules: s.rules}).subquery(tree.Stmts[0].Stmt)
	renamed := &plan.Project{Input: query, View: view}
	for i, c := range view.Schema().Columns {
		found := query.Columns()[i]
		if found.Type.OID != c.Type.OID {
			raise(nil, sqlerr.New(sqlerr.InvalidTableDefinition, "column %q of view %q is of type %s but its query now gives %s", c.Name, name, c.Type, found.Type).
				WithHint("A table of another catalog has changed. Create the view again."))
		}
		renamed.Outputs = append(renamed.Outputs, s.names.Output(c.Name, found.Ref()))
	}
	return renamed
}

// referencedTable finds a table that a stored query names.
func (s *scope) referencedTable(reference ddl.Reference) plan.Table {
	if name := reference.Name; reference.OID == 0 {
		return s.table([]string{name.Catalog, name.Namespace, name.Table}, -1)
	}
	return must(s.Catalogs.ByOID(s.Context, reference.OID))
}

// fieldsAsStored returns a table's columns as a stored query first saw them: with the names of then, and without newer ones.
func fieldsAsStored(reference ddl.Reference, table plan.Table, now []field) (fields []field) {
	for _, c := range reference.Columns {
		i := slices.IndexFunc(now, func(f field) bool { return f.name == c.Name })
		if stored, ok := table.(catalog.Stored); ok {
			i = slices.Index(stored.ColumnNumbers(), c.Number)
		}
		switch {
		case i >= 0:
			fields = append(fields, field{name: c.Name, expr: now[i].expr, ofSource: now[i].ofSource})
		case c.Used:
			fail(nil, sqlerr.UndefinedColumn, "a view reads column %q of %s, which no longer exists", c.Name, table.Name())
		default: // it holds its place for column aliases
			fields = append(fields, field{name: c.Name, expr: plan.Bool(false)})
		}
	}
	return fields
}

func (s *scope) createView(stmt *pg.ViewStmt) *ddl.Command {
	if stmt.WithCheckOption != pg.ViewCheckOption_NO_CHECK_OPTION || len(stmt.Options) > 0 {
		refuse(nil, "a view with options")
	}
	if slices.ContainsFunc(s.tokens()[:s.tokenAt(stmt.View.Location)], func(t *pg.ScanToken) bool { return t.Token == pg.Token_RECURSIVE }) {
		raise(nil, sqlerr.Unsupported("CREATE RECURSIVE VIEW").WithHint("Write the view's query with WITH RECURSIVE."))
	}
	query, stored, temporary := s.storedQuery(stmt.Query)
	command := &ddl.Command{Query: query}
	if temporary && stmt.View.Relpersistence != temporaryPersistence && stmt.View.Schemaname != ddl.TemporarySchema {
		command.Notices = append(command.Notices, sqlerr.New(sqlerr.SuccessfulCompletion, "view %q will be a temporary view", stmt.View.Relname))
	}
	if len(stmt.Aliases) > len(query.Columns()) {
		fail(nil, sqlerr.SyntaxError, "CREATE VIEW specifies more column names than columns")
	}
	command.Statement = &ddl.CreateView{
		Target: ddl.Target{Name: s.place(stmt.View, temporary)}, Replace: stmt.Replace, Stored: stored, Columns: resultColumns(query, words(stmt.Aliases)),
	}
	return command
}

// resultColumns declares the columns of a query, the first of them under other names.
func resultColumns(query plan.Node, names []string) (columns []ddl.Column) {
	for i, c := range query.Columns() {
		if i < len(names) {
			c.Name = names[i]
		}
		columns = appendColumn(columns, ddl.Column{Name: c.Name, Type: c.Type})
	}
	return columns
}

// createAs binds CREATE TABLE AS, SELECT INTO and CREATE MATERIALIZED VIEW.
func (s *scope) createAs(stmt *pg.CreateTableAsStmt) *ddl.Command {
	into, command := stmt.Into, &ddl.Command{Tag: "CREATE TABLE AS"}
	var stored *ddl.StoredQuery
	if stmt.Objtype == pg.ObjectType_OBJECT_MATVIEW {
		var temporary bool
		if command.Query, stored, temporary = s.storedQuery(stmt.Query); temporary {
			fail(nil, sqlerr.FeatureNotSupported, "materialized views must not use temporary tables or views")
		}
		command.Tag = "CREATE MATERIALIZED VIEW"
	} else {
		command.Query = s.sourceQuery(stmt.Query)
	}
	target := ddl.Target{Name: s.place(into.Rel, false)}
	if s.skipsExisting(command, target.Name, stmt.IfNotExists) {
		return command
	}
	if len(into.ColNames) > len(command.Query.Columns()) {
		fail(nil, sqlerr.SyntaxError, "too many column names were specified")
	}
	columns := resultColumns(command.Query, words(into.ColNames))
	if command.Statement = (&ddl.CreateView{Target: target, Materialized: true, NoData: into.SkipData, Columns: columns, Stored: stored}); stored == nil {
		command.Statement = &ddl.CreateTable{
			Target: target, Columns: columns, NoData: into.SkipData,
			OnCommit: onCommit(into.OnCommit, target.Name), Using: into.AccessMethod, Options: storageOptions(into.Options),
		}
	}
	return command
}

// selectInto returns SELECT INTO as CREATE TABLE AS, or nil for an ordinary query.
func selectInto(node *pg.Node) *pg.CreateTableAsStmt {
	leftmost := func(node *pg.Node) *pg.SelectStmt {
		first := node.GetSelectStmt()
		for first.GetLarg() != nil {
			first = first.Larg
		}
		return first
	}
	into := leftmost(node).GetIntoClause()
	if into == nil {
		return nil
	}
	query := proto.CloneOf(node) // the tree is bound again for each execution
	leftmost(query).IntoClause = nil
	return &pg.CreateTableAsStmt{Query: query, Into: into}
}

func (s *scope) refresh(stmt *pg.RefreshMatViewStmt) *ddl.Command {
	table := s.table(relationName(stmt.Relation), -1)
	if kind := table.Schema().Kind; kind == "view" || kind == "sequence" {
		fail(nil, sqlerr.WrongObjectType, "%q is not a table or materialized view", stmt.Relation.Relname)
	} else if kind != "materialized view" {
		fail(nil, sqlerr.FeatureNotSupported, "%q is not a materialized view", stmt.Relation.Relname)
	}
	if stmt.Concurrent && stmt.SkipData {
		fail(nil, sqlerr.SyntaxError, "CONCURRENTLY and WITH NO DATA options cannot be used together")
	}
	command := &ddl.Command{Statement: &ddl.Refresh{Target: ddl.Target{Name: table.Name()}, Concurrently: stmt.Concurrent, NoData: stmt.SkipData}}
	if view, ok := table.(catalog.StoredView); ok {
		// A source's column may have become wider since.
		columns := view.Schema().Columns
		command.Query = s.convertColumns(s.expandView(view), func(i int, e plan.Expr) plan.Expr {
			if t := columns[i].Type; t.Mod != t.Unconstrained().Mod && e.Type().Mod != t.Mod {
				fail(nil, sqlerr.InvalidTableDefinition, "column %q of materialized view %q is of type %s but its query now gives %s", columns[i].Name, table.Name().Table, t, e.Type())
			}
			return e
		})
	}
	return command
}
