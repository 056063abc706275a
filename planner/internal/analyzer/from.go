package analyzer

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// relation is a bound part of FROM. Its last item holds its own columns.
type relation struct {
	node  plan.Node
	items []*item
}

func (r relation) own() *item { return r.items[len(r.items)-1] }

// from binds a FROM list, and makes its items visible in s.
func (s *scope) from(list []*pg.Node) plan.Node {
	defer s.within("FROM clause of their own query level")()
	var node plan.Node = plan.OneRow()
	for i, entry := range list {
		r := s.fromEntry(entry)
		checkDistinctNames(s.items, r.items)
		if s.items = slices.Concat(s.items, r.items); i == 0 {
			node = r.node
		} else {
			node = &plan.Join{Left: node, Right: r.node, Cond: plan.Bool(true)}
		}
	}
	return node
}

func checkDistinctNames(left, right []*item) {
	for _, a := range left {
		for _, b := range right {
			otherTable := a.table != nil && b.table != nil && *a.table != *b.table
			if a.name != "" && a.name == b.name && !otherTable {
				fail(nil, sqlerr.DuplicateAlias, "table name %q specified more than once", a.name)
			}
		}
	}
}

// fromEntry binds one entry. s holds the items that a lateral one may see.
func (s *scope) fromEntry(node *pg.Node) relation {
	s.countRelation()
	switch n := node.Node.(type) {
	case *pg.Node_RangeVar:
		return s.transcribeEntry(node, s.namedRelation(n.RangeVar))
	case *pg.Node_RangeSubselect:
		visible := s
		if !n.RangeSubselect.Lateral {
			visible = s.seeing(nil)
		}
		return s.transcribeEntry(node, s.relationOf(visible.subquery(n.RangeSubselect.Subquery), "", n.RangeSubselect.Alias))
	case *pg.Node_RangeFunction:
		return s.transcribeEntry(node, s.functionRelation(n.RangeFunction))
	case *pg.Node_JoinExpr:
		return s.join(n.JoinExpr)
	}
	refuse(node, "%s", constructName(node))
	return relation{}
}

func (s *scope) relationOf(node plan.Node, name string, alias *pg.Alias) relation {
	for _, c := range node.Columns() {
		s.owners[c.ID] = s.level
	}
	it := &item{name: name, fields: fieldsOf(node.Columns())}
	it.rename(alias)
	return relation{node: node, items: []*item{it}}
}

func (it *item) rename(alias *pg.Alias) {
	if alias == nil {
		return
	}
	if len(alias.Colnames) > len(it.fields) {
		fail(nil, sqlerr.InvalidColumnReference, "table %q has %d columns available but %d columns specified",
			alias.Aliasname, len(it.fields), len(alias.Colnames))
	}
	it.aliasOf, it.name = it.name, alias.Aliasname
	for i, name := range words(alias.Colnames) {
		it.fields[i].name = name
	}
}

func (s *scope) namedRelation(v *pg.RangeVar) relation {
	name := relationName(v)
	if c := s.findCTE(name); c != nil {
		return s.cteRelation(c, v)
	}
	var table plan.Table
	var when *plan.AsOf
	if s.expanding != nil {
		reference := s.expanding.Relations[v.Location]
		table = s.earlier(s.referencedTable(reference), reference.AsOf, -1)
	} else {
		when = s.takeAsOf(v.Location)
		table = s.earlier(s.table(name, v.Location), when, v.Location)
	}
	node := s.read(table, !v.Inh)
	s.transcribeTable(v, table)
	if s.recording != nil {
		s.recording.recordRelation(v.Location, table, when, node.Columns())
	}
	r := s.relationOf(node, v.Relname, nil)
	it, aliased := r.own(), len(v.Alias.GetColnames())
	_, stored := table.(catalog.Stored)
	for i := aliased; i < len(it.fields); i++ {
		it.fields[i].ofSource = !stored
	}
	if it.table, it.row = new(table.Name()), slices.Clone(it.fields); s.expanding != nil {
		reference := s.expanding.Relations[v.Location]
		it.fields, it.table = fieldsAsStored(reference, table, it.fields), &reference.Name
		if s.expanding.FixedRows {
			it.row = slices.Clone(it.fields)
		}
	}
	if it.rename(v.Alias); v.Alias != nil {
		it.table = nil
	}
	it.system = catalog.IsSystemSchema(table.Name().Namespace)
	if schema := table.Schema(); it.system && schema.Kind == "" {
		// Queries join pg_description and pg_depend by this system column.
		own := s.names.Output("tableoid", &plan.Const{Value: int64(schema.ID), T: types.Of(types.ObjectID)})
		r.node, s.owners[own.ID] = &plan.Project{Input: node, Outputs: append(plan.PassThrough(node.Columns()), own)}, s.level
		it.fields = append(it.fields, field{name: own.Name, expr: own.Ref(), unlisted: true})
	}
	return r
}

// read returns the rows of a table or a view.
func (s *scope) read(table plan.Table, only bool) (node plan.Node) {
	if view, ok := table.(catalog.StoredView); ok && view.Kind() == ddl.View {
		node = s.expandView(view)
		s.noteOrigins(table, node.Columns())
		return node
	}
	scan := &plan.Scan{Table: table, Only: only}
	for i, column := range table.Schema().Columns {
		scan.Cols, scan.Ordinals = append(scan.Cols, s.names.Column(column.Name, column.Type)), append(scan.Ordinals, i)
		if column.Read != "" && column.Type.OID == types.Text {
			s.standIns[scan.Cols[i].ID] = column.Name
		}
	}
	s.level.keyed = append(s.level.keyed, scan)
	s.noteOrigins(table, scan.Cols)
	return scan
}

// table gives the same table for each mention of a name, by which equal subqueries are known.
func (s *scope) table(name []string, at int32) plan.Table {
	key := strings.Join(name, "\x00")
	if s.tables[key] == nil {
		s.tables[key] = s.lookUpTable(name, at)
	}
	return s.tables[key]
}

func (s *scope) lookUpTable(name []string, at int32) plan.Table {
	table, err := s.Tables.Table(s.Context, name)
	if sqlerr.Is(err, sqlerr.UndefinedTable) || sqlerr.Is(err, sqlerr.InvalidCatalogName) {
		if answer, ok := s.offer(&plan.UnresolvedTable{Name: name}, at).(*plan.ResolvedTable); ok {
			return answer.Table
		}
	}
	if err != nil {
		raise(at, err)
	}
	return table
}

// offeredTable returns what a resolution rule finds for a name that no catalog has, or nil.
func (s *scope) offeredTable(name []string) plan.Table {
	answer, err := s.Offer(&plan.UnresolvedTable{Name: name})
	if sqlerr.Is(err, sqlerr.UndefinedTable) {
		return nil
	} else if resolved, ok := must(answer, err).(*plan.ResolvedTable); ok {
		return resolved.Table
	}
	return nil
}

func (s *scope) offer(unresolved plan.Node, at int32) plan.Node {
	answer, err := s.Offer(unresolved)
	if err != nil {
		raise(at, err)
	}
	return answer
}

func (s *scope) functionRelation(f *pg.RangeFunction) relation {
	defer s.within("functions in FROM")()
	expand, name := &plan.Expand{Input: plan.OneRow()}, ""
	for _, entry := range f.Functions {
		parts := entry.GetList().Items
		definitions := slices.Concat(parts[1].GetList().GetItems(), f.Coldeflist)
		for _, call := range splitUnnest(parts[0]) {
			columnName := outputName(call)
			if name == "" {
				name = columnName
			}
			if f.Alias != nil && len(f.Functions) == 1 && call == parts[0] {
				columnName = f.Alias.Aliasname
			}
			expand.Calls = append(expand.Calls, s.tableFunction(call, columnName, definitions))
		}
	}
	if f.Ordinality {
		expand.Ordinality = []plan.Column{s.names.Column("ordinality", types.Of(types.Int8))}
	}
	r := s.relationOf(expand, name, f.Alias)
	r.own().scalar = len(expand.Columns()) == 1 && expand.Calls[0].Expr.Type().OID != types.Record
	return r
}

// splitUnnest turns unnest(a, b) into unnest(a), unnest(b).
func splitUnnest(node *pg.Node) (calls []*pg.Node) {
	call := node.GetFuncCall()
	if len(call.GetArgs()) < 2 || !slices.Equal(words(call.Funcname), []string{"unnest"}) {
		return []*pg.Node{node}
	}
	for _, arg := range call.Args {
		calls = append(calls, pg.MakeFuncCallNode(call.Funcname, []*pg.Node{arg}, call.Location))
	}
	return calls
}

func (s *scope) tableFunction(node *pg.Node, name string, definitions []*pg.Node) plan.SetCall {
	var e plan.Expr
	if call := node.GetFuncCall(); call != nil {
		e = s.call(call)
	} else {
		e = s.known(s.expr(node))
	}
	if s.transcript != nil {
		s.transcript.Bound[node] = e
	}
	call, _ := e.(*plan.Call)
	open := call != nil && call.Func.Kind != function.Cast && e.Type().OID == types.Record && e.Type().Fields == nil
	switch {
	case open && len(definitions) == 0:
		fail(node, sqlerr.SyntaxError, `a column definition list is required for functions returning "record"`)
	case open:
		e = &plan.Call{Func: call.Func, Args: call.Args, T: s.definedRecord(definitions)}
	case len(definitions) > 0 && call != nil && len(call.Func.Out) > 1:
		fail(definitions[0], sqlerr.SyntaxError, "a column definition list is redundant for a function with OUT parameters")
	case len(definitions) > 0 && e.Type().OID == types.Record:
		return s.renamedCall(e, definitions)
	case len(definitions) > 0:
		fail(definitions[0], sqlerr.SyntaxError, `a column definition list is only allowed for functions returning "record"`)
	}
	set := plan.SetCall{Expr: e}
	s.recording.opens(e)
	for _, f := range e.Type().Fields {
		set.Cols = append(set.Cols, s.names.Column(f.Name, f.Type))
	}
	if e.Type().OID != types.Record {
		if call != nil && len(call.Func.Out) == 1 {
			name = call.Func.Out[0].Name
		}
		set.Cols = []plan.Column{s.names.Column(name, e.Type())}
	}
	return set
}

// renamedCall applies a column definition list to a function whose arguments decide its columns.
func (s *scope) renamedCall(e plan.Expr, definitions []*pg.Node) plan.SetCall {
	defined, set := s.definedRecord(definitions), plan.SetCall{Expr: e}
	if !defined.Equal(e.Type()) {
		refuse(definitions[0], "a column definition list that differs from the function's result")
	}
	for _, f := range defined.Fields {
		set.Cols = append(set.Cols, s.names.Column(f.Name, f.Type))
	}
	return set
}

func (s *scope) definedRecord(definitions []*pg.Node) types.Type {
	var fields []types.Field
	for _, node := range definitions {
		def := node.GetColumnDef()
		if slices.ContainsFunc(fields, func(f types.Field) bool { return f.Name == def.Colname }) {
			fail(nil, sqlerr.DuplicateColumn, "column name %q specified more than once", def.Colname)
		}
		fields = append(fields, types.Field{Name: def.Colname, Type: s.typeNamed(def.TypeName)})
	}
	return types.RecordOf(fields...)
}
