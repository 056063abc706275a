package analyzer

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// definition binds DDL, and returns nil for any other statement.
func (s *scope) definition(node *pg.Node) *ddl.Command {
	switch n := node.Node.(type) {
	case *pg.Node_CreateSchemaStmt:
		return s.createSchema(n.CreateSchemaStmt)
	case *pg.Node_CreateStmt:
		return s.createTable(n.CreateStmt)
	case *pg.Node_CreateTableAsStmt:
		return s.createAs(n.CreateTableAsStmt)
	case *pg.Node_ViewStmt:
		return s.createView(n.ViewStmt)
	case *pg.Node_RefreshMatViewStmt:
		return s.refresh(n.RefreshMatViewStmt)
	case *pg.Node_CreateSeqStmt:
		return s.createSequence(n.CreateSeqStmt)
	case *pg.Node_AlterSeqStmt:
		return s.alterSequence(n.AlterSeqStmt)
	case *pg.Node_IndexStmt:
		return s.createIndex(n.IndexStmt)
	case *pg.Node_AlterTableStmt:
		return s.alterTable(n.AlterTableStmt)
	case *pg.Node_RenameStmt:
		return s.rename(n.RenameStmt)
	case *pg.Node_AlterObjectSchemaStmt:
		return s.setSchema(n.AlterObjectSchemaStmt)
	case *pg.Node_AlterOwnerStmt:
		return s.alterOwner(n.AlterOwnerStmt)
	case *pg.Node_CommentStmt:
		return s.comment(n.CommentStmt)
	case *pg.Node_DropStmt:
		return s.drop(n.DropStmt)
	case *pg.Node_TruncateStmt:
		return s.truncate(n.TruncateStmt)
	case *pg.Node_VacuumStmt:
		return s.vacuum(n.VacuumStmt)
	case *pg.Node_LockStmt:
		return s.lock(n.LockStmt)
	}
	if into := selectInto(node); into != nil {
		return s.createAs(into)
	}
	return nil
}

func command(statement ddl.Statement) *ddl.Command { return &ddl.Command{Statement: statement} }

func kindOf(object pg.ObjectType, verb string) ddl.Kind {
	kind, ok := map[pg.ObjectType]ddl.Kind{
		pg.ObjectType_OBJECT_SCHEMA: ddl.Schema, pg.ObjectType_OBJECT_TABLE: ddl.Table, pg.ObjectType_OBJECT_VIEW: ddl.View,
		pg.ObjectType_OBJECT_MATVIEW: ddl.MaterializedView, pg.ObjectType_OBJECT_SEQUENCE: ddl.Sequence, pg.ObjectType_OBJECT_INDEX: ddl.Index,
	}[object]
	if !ok {
		refuse(nil, "%s %s", verb, strings.ReplaceAll(strings.TrimPrefix(object.String(), "OBJECT_"), "_", " "))
	}
	return kind
}

func relationName(v *pg.RangeVar) []string {
	return slices.DeleteFunc([]string{v.Catalogname, v.Schemaname, v.Relname}, func(part string) bool { return part == "" })
}

func must[T any](value T, err error) T {
	if err != nil {
		raise(nil, err)
	}
	return value
}

const temporaryPersistence = "t"

// place returns the full name of a new relation.
func (s *scope) place(v *pg.RangeVar, temporary bool) plan.TableName {
	temporary = temporary || v.Relpersistence == temporaryPersistence
	if temporary && v.Schemaname == "" {
		return plan.TableName{Catalog: catalog.BuiltinName, Namespace: ddl.TemporarySchema, Table: v.Relname}
	}
	name, err := s.Catalogs.Place(s.Context, relationName(v))
	if err != nil {
		raise(v.Location, err)
	}
	if temporary && !catalog.IsTemporary(name) {
		fail(v.Location, sqlerr.InvalidTableDefinition, "cannot create temporary relation in non-temporary schema")
	}
	return name
}

// skipsExisting reports whether IF NOT EXISTS leaves a command with nothing to do.
func (s *scope) skipsExisting(c *ddl.Command, name plan.TableName, ifNotExists bool) bool {
	if !ifNotExists || !must(s.Catalogs.Exists(s.Context, name)) {
		return false
	}
	c.Notices = append(c.Notices, sqlerr.New(sqlerr.DuplicateTable, "relation %q already exists, skipping", name.Table))
	return true
}

func skipping(c *ddl.Command, format string, args ...any) {
	c.Notices = append(c.Notices, sqlerr.New(sqlerr.SuccessfulCompletion, format+", skipping", args...))
}

// aboutExisting binds a statement that alters a relation or an index.
func (s *scope) aboutExisting(name []string, ifExists bool, tag string, bind func(ddl.Target) ddl.Statement) *ddl.Command {
	c := &ddl.Command{Tag: tag}
	located, err := s.Catalogs.Locate(s.Context, name)
	if sqlerr.Is(err, sqlerr.InvalidSchemaName) {
		if table := s.offeredTable(name); table != nil {
			located, err = table.Name(), nil
		}
	}
	if ifExists && sqlerr.Is(err, sqlerr.InvalidSchemaName) {
		skipping(c, "relation %q does not exist", name[len(name)-1])
	} else {
		c.Statement = bind(ddl.Target{Name: must(located, err)})
	}
	return c
}

// optionText returns the value of an option of WITH, or of a sequence.
func optionText(option *pg.DefElem) string {
	switch arg := option.Arg.GetNode().(type) {
	case nil:
		return "true"
	case *pg.Node_Integer:
		return strconv.Itoa(int(arg.Integer.Ival))
	case *pg.Node_Float:
		return arg.Float.Fval
	case *pg.Node_TypeName:
		return strings.Join(words(arg.TypeName.Names), ".")
	}
	return option.Arg.GetString_().GetSval()
}

func storageOptions(list []*pg.Node) map[string]string {
	options := map[string]string{}
	for _, node := range list {
		option := node.GetDefElem()
		key := strings.ToLower(strings.TrimPrefix(option.Defnamespace+"."+option.Defname, "."))
		if _, repeated := options[key]; repeated {
			fail(nil, sqlerr.InvalidParameterValue, "parameter %q specified more than once", key)
		}
		options[key] = optionText(option)
	}
	return options
}

func (s *scope) roleName(role *pg.RoleSpec) string { return cmp.Or(role.GetRolename(), s.Env.User()) }

func (s *scope) createSchema(stmt *pg.CreateSchemaStmt) *ddl.Command {
	if len(stmt.SchemaElts) > 0 {
		refuse(nil, "CREATE SCHEMA with its objects")
	}
	owner := s.roleName(stmt.Authrole)
	create := &ddl.CreateSchema{IfNotExists: stmt.IfNotExists}
	if create.Name = must(s.Catalogs.SchemaName(cmp.Or(stmt.Schemaname, owner))); owner != s.Env.User() {
		if create.Owner = owner; create.Name.Catalog != catalog.BuiltinName {
			refuse(nil, "CREATE SCHEMA for another role in a mounted catalog")
		}
	}
	return command(create)
}

// alterOwner binds ALTER SCHEMA … OWNER TO. A mounted schema has no owner here, and takes only what a dump asks for.
func (s *scope) alterOwner(stmt *pg.AlterOwnerStmt) *ddl.Command {
	kindOf(stmt.ObjectType, "ALTER") // the grammar has no other Kind than a schema here
	owner := s.roleName(stmt.Newowner)
	found := must(s.Catalogs.Namespace(s.Context, []string{s.Env.CurrentCatalog(), stmt.Object.GetString_().GetSval()}))
	name := plan.TableName{Catalog: found.Catalog.Name(), Namespace: found.Name}
	if name.Catalog == catalog.BuiltinName {
		return command(&ddl.SetSchemaOwner{Target: ddl.Target{Name: name}, Role: owner})
	} else if owner != s.Env.User() {
		refuse(nil, "giving a mounted schema to another role")
	}
	return &ddl.Command{Tag: "ALTER SCHEMA"}
}

func (s *scope) rename(stmt *pg.RenameStmt) *ddl.Command {
	r := &ddl.Rename{To: stmt.Newname, IfExists: stmt.MissingOk}
	switch stmt.RenameType {
	case pg.ObjectType_OBJECT_COLUMN:
		r.Kind, r.Column = kindOf(stmt.RelationType, "ALTER"), stmt.Subname
		checkColumnName(r.To)
	case pg.ObjectType_OBJECT_TABCONSTRAINT:
		r.Kind, r.Constraint = ddl.Table, stmt.Subname
	default:
		r.Kind = kindOf(stmt.RenameType, "ALTER")
	}
	if r.Kind == ddl.Schema {
		r.Name = must(s.Catalogs.SchemaName(stmt.Subname))
		return command(r)
	}
	return s.aboutExisting(relationName(stmt.Relation), stmt.MissingOk, r.Tag(), func(target ddl.Target) ddl.Statement {
		r.Target = target
		return r
	})
}

func (s *scope) setSchema(stmt *pg.AlterObjectSchemaStmt) *ddl.Command {
	move := &ddl.SetSchema{Kind: kindOf(stmt.ObjectType, "ALTER"), To: stmt.Newschema, IfExists: stmt.MissingOk}
	return s.aboutExisting(relationName(stmt.Relation), stmt.MissingOk, move.Tag(), func(target ddl.Target) ddl.Statement {
		move.Target, move.To = target, strings.TrimPrefix(move.To, target.Name.Catalog+".")
		return move
	})
}

func (s *scope) comment(stmt *pg.CommentStmt) *ddl.Command {
	c, name := &ddl.Comment{Kind: ddl.Table, Text: stmt.Comment}, words(stmt.Object.GetList().GetItems())
	switch stmt.Objtype {
	case pg.ObjectType_OBJECT_COLUMN:
		if name, c.Column = name[:len(name)-1], name[len(name)-1]; len(name) == 0 {
			fail(nil, sqlerr.SyntaxError, "column name must be qualified")
		}
	case pg.ObjectType_OBJECT_TABCONSTRAINT:
		name, c.Constraint = name[:len(name)-1], name[len(name)-1]
	default:
		c.Kind = kindOf(stmt.Objtype, "COMMENT ON")
	}
	if c.Kind == ddl.Schema {
		c.Name = must(s.Catalogs.SchemaName(stmt.Object.GetString_().Sval))
	} else {
		c.Name = must(s.Catalogs.Locate(s.Context, name))
	}
	return command(c)
}

func (s *scope) drop(stmt *pg.DropStmt) *ddl.Command {
	d := &ddl.Drop{Kind: kindOf(stmt.RemoveType, "DROP"), IfExists: stmt.MissingOk, Cascade: stmt.Behavior == pg.DropBehavior_DROP_CASCADE}
	c := &ddl.Command{Tag: d.Tag()}
	for _, object := range stmt.Objects {
		if d.Kind == ddl.Schema {
			d.Names = append(d.Names, must(s.Catalogs.SchemaName(object.GetString_().Sval)))
			continue
		}
		name, err := s.Catalogs.Locate(s.Context, words(object.GetList().Items))
		if d.IfExists && sqlerr.Is(err, sqlerr.InvalidSchemaName) {
			skipping(c, "%s", sqlerr.From(err).Message)
		} else {
			d.Names = append(d.Names, must(name, err))
		}
	}
	if d.Names != nil {
		c.Statement = d
	}
	return c
}

// existing returns the full names of relations.
func (s *scope) existing(relations []*pg.Node) (names []plan.TableName) {
	for _, node := range relations {
		v := cmp.Or(node.GetRangeVar(), node.GetVacuumRelation().GetRelation())
		table := s.table(relationName(v), -1)
		if _, stored := table.(catalog.Stored); !v.Inh && !stored {
			refuse(v.Location, "ONLY in this statement")
		}
		names = append(names, table.Name())
	}
	return names
}

func (s *scope) truncate(stmt *pg.TruncateStmt) *ddl.Command {
	return command(&ddl.Truncate{Names: s.existing(stmt.Relations), RestartIdentity: stmt.RestartSeqs, Cascade: stmt.Behavior == pg.DropBehavior_DROP_CASCADE})
}

func (s *scope) vacuum(stmt *pg.VacuumStmt) *ddl.Command {
	return command(&ddl.Vacuum{Names: s.existing(stmt.Rels), All: len(stmt.Rels) == 0, OnlyAnalyze: !stmt.IsVacuumcmd})
}

func (s *scope) lock(stmt *pg.LockStmt) *ddl.Command {
	modes := []string{"ACCESS SHARE", "ROW SHARE", "ROW EXCLUSIVE", "SHARE UPDATE EXCLUSIVE", "SHARE", "SHARE ROW EXCLUSIVE", "EXCLUSIVE", "ACCESS EXCLUSIVE"}
	return command(&ddl.Lock{Names: s.existing(stmt.Relations), Mode: modes[stmt.Mode-1], NoWait: stmt.Nowait})
}
