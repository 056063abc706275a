package analyzer

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

func (s *scope) alterTable(stmt *pg.AlterTableStmt) *ddl.Command {
	alter := &ddl.AlterTable{Kind: kindOf(stmt.Objtype, "ALTER")}
	c, name := &ddl.Command{Tag: alter.Tag()}, relationName(stmt.Relation)
	if s.keepsMountedOwner(stmt) {
		return c
	}
	if _, err := s.Tables.Table(s.Context, name); stmt.MissingOk && sqlerr.Is(err, sqlerr.UndefinedTable) && s.offeredTable(name) == nil {
		skipping(c, "relation %q does not exist", stmt.Relation.Relname)
		return c
	}
	if alter.Kind == ddl.Index {
		refuse(nil, "ALTER INDEX, other than RENAME,")
	}
	d := s.altering(s.table(name, -1))
	// As in PostgreSQL, what is dropped goes first, and constraints come after the columns that they read.
	commands := slices.Clone(stmt.Cmds)
	slices.SortStableFunc(commands, func(a, b *pg.Node) int { return pass(a.GetAlterTableCmd()) - pass(b.GetAlterTableCmd()) })
	var constraints, foreignKeys []ddl.Change
	for _, node := range commands {
		for _, change := range d.changes(node.GetAlterTableCmd(), c) {
			switch added, _ := change.(*ddl.AddConstraint); {
			case added != nil && added.Kind == ddl.ForeignKey: // it may refer to any of the new keys
				foreignKeys = append(foreignKeys, change)
			case added != nil && node.GetAlterTableCmd().Subtype == pg.AlterTableType_AT_AddColumn:
				constraints = append(constraints, change)
			default:
				alter.Changes = append(alter.Changes, change)
			}
		}
	}
	if alter.Name, alter.Changes = d.name, slices.Concat(alter.Changes, constraints, foreignKeys); len(alter.Changes) > 0 {
		c.Statement = alter
	}
	return c
}

// keepsMountedOwner reports whether a statement only gives a mounted relation to the superuser, whose it shows as already.
// The relation is described, since a source's sequence is no table here.
func (s *scope) keepsMountedOwner(stmt *pg.AlterTableStmt) bool {
	cmd := stmt.Cmds[0].GetAlterTableCmd()
	if len(stmt.Cmds) > 1 || cmd.GetSubtype() != pg.AlterTableType_AT_ChangeOwner || s.roleName(cmd.Newowner) != s.Env.User() {
		return false
	}
	name, err := s.Catalogs.Locate(s.Context, relationName(stmt.Relation))
	if err != nil || name.Catalog == catalog.BuiltinName {
		return false
	}
	kind, selection := kindOf(stmt.Objtype, "ALTER"), catalog.Selection{Namespaces: []string{name.Namespace}, Names: []string{name.Table}}
	return slices.ContainsFunc(must(must(s.Catalogs.Catalog(name.Catalog)).DescribeRelations(s.Context, selection)), func(r *catalog.Relation) bool {
		return r.Name == name.Table && (kind == ddl.Table || kind == r.Kind)
	})
}

func pass(cmd *pg.AlterTableCmd) int {
	switch cmd.Subtype {
	case pg.AlterTableType_AT_DropColumn, pg.AlterTableType_AT_DropConstraint, pg.AlterTableType_AT_DropNotNull, pg.AlterTableType_AT_DropIdentity:
		return 0
	case pg.AlterTableType_AT_AlterColumnType:
		return 1
	case pg.AlterTableType_AT_AddColumn:
		return 2
	case pg.AlterTableType_AT_ColumnDefault:
		if cmd.Def == nil {
			return 0
		}
	}
	return 3
}

func (d *declaring) column(name string) *ddl.Column {
	i := d.ordinal(name)
	if i < 0 {
		fail(nil, sqlerr.UndefinedColumn, "column %q of relation %q does not exist", name, d.name.Table)
	}
	return &d.columns[i]
}

// changes binds one action of ALTER TABLE, and keeps d's columns up to date. c takes its notices.
func (d *declaring) changes(cmd *pg.AlterTableCmd, c *ddl.Command) []ddl.Change {
	var change ddl.Change
	cascade := cmd.Behavior == pg.DropBehavior_DROP_CASCADE
	switch cmd.Subtype {
	case pg.AlterTableType_AT_AddColumn:
		return d.addColumn(cmd, c)
	case pg.AlterTableType_AT_DropColumn:
		if cmd.MissingOk && d.ordinal(cmd.Name) < 0 {
			skipping(c, "column %q of relation %q does not exist", cmd.Name, d.name.Table)
			return nil
		}
		change = &ddl.DropColumn{Column: d.column(cmd.Name).Name, Cascade: cascade}
		d.columns = slices.DeleteFunc(d.columns, func(c ddl.Column) bool { return c.Name == cmd.Name })
	case pg.AlterTableType_AT_AlterColumnType:
		change = d.setType(d.column(cmd.Name), cmd.Def.GetColumnDef())
	case pg.AlterTableType_AT_ColumnDefault:
		set := &ddl.SetColumnDefault{Column: cmd.Name}
		if change = set; cmd.Def != nil {
			set.Default = d.defaultValue(cmd.Def, *d.column(cmd.Name))
		}
	case pg.AlterTableType_AT_SetNotNull, pg.AlterTableType_AT_DropNotNull:
		change = &ddl.SetNotNull{Column: cmd.Name, NotNull: cmd.Subtype == pg.AlterTableType_AT_SetNotNull}
	case pg.AlterTableType_AT_AddIdentity:
		identity := cmd.Def.GetConstraint()
		change = &ddl.AddIdentity{Column: cmd.Name, Numbering: numbering(identity.GeneratedWhen), Options: d.identityOptions(identity.Options)}
	case pg.AlterTableType_AT_SetIdentity:
		change = d.setIdentity(cmd.Name, cmd.Def.GetList().Items)
	case pg.AlterTableType_AT_DropIdentity:
		change = &ddl.DropIdentity{Column: cmd.Name, IfExists: cmd.MissingOk}
	case pg.AlterTableType_AT_AddConstraint:
		change = &ddl.AddConstraint{Constraint: d.constraint(cmd.Def.GetConstraint(), nil)}
	case pg.AlterTableType_AT_DropConstraint:
		change = &ddl.DropConstraint{Name: cmd.Name, IfExists: cmd.MissingOk, Cascade: cascade}
	case pg.AlterTableType_AT_ValidateConstraint:
		change = &ddl.ValidateConstraint{Name: cmd.Name}
	case pg.AlterTableType_AT_ChangeOwner:
		change = &ddl.SetOwner{Role: d.roleName(cmd.Newowner)}
	default:
		refuse(nil, "the action %s of ALTER TABLE", spaced(strings.TrimPrefix(cmd.Subtype.String(), "AT_")))
	}
	return []ddl.Change{change}
}

func (d *declaring) addColumn(cmd *pg.AlterTableCmd, c *ddl.Command) []ddl.Change {
	def := cmd.Def.GetColumnDef()
	if d.ordinal(def.Colname) >= 0 {
		if !cmd.MissingOk {
			fail(nil, sqlerr.DuplicateColumn, "column %q of relation %q already exists", def.Colname, d.name.Table)
		}
		c.Notices = append(c.Notices, sqlerr.New(sqlerr.DuplicateColumn, "column %q of relation %q already exists, skipping", def.Colname, d.name.Table))
		return nil
	}
	d.declare(def)
	constraints := d.columnConstraints(def)
	changes := []ddl.Change{&ddl.AddColumn{Column: *d.column(def.Colname)}}
	for _, constraint := range constraints {
		changes = append(changes, &ddl.AddConstraint{Constraint: constraint})
	}
	return changes
}

func (d *declaring) setType(c *ddl.Column, def *pg.ColumnDef) ddl.Change {
	change := &ddl.SetType{Column: c.Name, Type: d.typeNamed(def.TypeName)}
	checkColumnType(ddl.Column{Name: c.Name, Type: change.Type})
	checkByteOrder(def.CollClause.GetCollname(), def.CollClause.GetLocation())
	if def.RawDefault != nil {
		use := usage{clause: "transform expressions", one: "transform expression"}
		change.Using = d.storable(def.RawDefault, d.name, d.row(), use, assigning(c.Name, change.Type, "USING expression"))
		// PostgreSQL would read such a column as it was before the statement.
		if i := slices.IndexFunc(change.Using.Reads, func(name string) bool { return slices.Contains(d.retyped, name) }); i >= 0 {
			refuse(def.RawDefault, "reading column %q, whose type the same statement changes,", change.Using.Reads[i])
		}
	}
	c.Type, d.retyped = change.Type, append(d.retyped, c.Name)
	return change
}

func (d *declaring) setIdentity(column string, options []*pg.Node) ddl.Change {
	change := &ddl.SetIdentity{Column: column, Options: d.sequenceOptions(options)}
	for _, node := range options {
		if option := node.GetDefElem(); option.Defname == "generated" {
			change.Numbering = numbering(string(option.Arg.GetInteger().Ival))
		}
	}
	return change
}
