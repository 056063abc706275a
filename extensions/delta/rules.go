package delta

import (
	"context"
	"slices"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/delta"
	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// isPathName reports whether a namespace and a table are delta."/path".
func isPathName(namespace, table string) bool {
	return namespace == formatName && parser.IsPath(table)
}

// resolvePath answers for delta."/path". A view stores that name with a catalog before it.
func resolvePath(ctx context.Context, s extensions.Session, n plan.Node) (plan.Node, error) {
	unresolved, ok := n.(*plan.UnresolvedTable)
	if !ok || len(unresolved.Name) < 2 {
		return n, nil
	}
	name := unresolved.Name[len(unresolved.Name)-2:]
	if !isPathName(name[0], name[1]) {
		return n, nil
	}
	table, err := target{path: name[1]}.open(ctx, s)
	if err != nil {
		return nil, err
	}
	return &plan.ResolvedTable{Table: table}, nil
}

// targetOf takes a name for a path unless a table has that very name.
func targetOf(ctx context.Context, s extensions.Session, name plan.TableName) target {
	named := target{name: []string{name.Catalog, name.Namespace, name.Table}}
	if isPathName(name.Namespace, name.Table) {
		if table, _ := s.Table(ctx, named.name); table == nil {
			return target{path: name.Table}
		}
	}
	return named
}

// claimVacuum takes PostgreSQL's VACUUM if it names a Delta table.
func claimVacuum(ctx context.Context, s extensions.Session, n plan.Node) (plan.Node, error) {
	command, ok := n.(*ddl.Command)
	if !ok {
		return n, nil
	}
	statement, ok := command.Statement.(*ddl.Vacuum)
	if !ok || statement.OnlyAnalyze {
		return n, nil
	}
	for _, name := range statement.Names {
		table := targetOf(ctx, s, name)
		if _, err := table.open(ctx, s); err == nil && len(statement.Names) == 1 {
			return vacuum(table, delta.VacuumOptions{}), nil
		} else if err == nil {
			return nil, sqlerr.Unsupported("one VACUUM of a Delta table and others")
		}
	}
	return n, nil
}

// check refuses what Delta tables do not allow, before any row is read.
func check(ctx context.Context, s extensions.Session, n plan.Node) error {
	if command, ok := n.(*ddl.Command); ok && command.Statement != nil {
		if slices.ContainsFunc(command.Statement.Objects(), func(name plan.TableName) bool { return isPathName(name.Namespace, name.Table) }) {
			if err := allowPaths(s); err != nil { // the binder does not look up every name of DDL
				return err
			}
		}
		return checkCreate(ctx, s, command)
	}
	modify := plan.ModifyOf(n)
	if modify == nil {
		return nil
	}
	table, ok := modify.Target.Table.(delta.Table)
	if !ok {
		return nil
	} else if modify.Conflict != nil {
		return sqlerr.Unsupported("ON CONFLICT for a Delta table, which has no keys,").WithHint("Use MERGE.")
	}
	var actions []plan.Verb
	for _, action := range modify.Actions {
		actions = append(actions, action.Verb)
	}
	return table.Allows(actions...)
}

func checkCreate(ctx context.Context, s extensions.Session, command *ddl.Command) error {
	create, ok := command.Statement.(*ddl.CreateTable)
	if !ok || create.Using != formatName || create.Name.Catalog != catalog.BuiltinName {
		return nil
	}
	location, given := create.Options["location"]
	switch {
	case catalog.IsTemporary(create.Name):
		return sqlerr.Unsupported("a temporary Delta table")
	case !given:
		return nil
	case !parser.IsPath(location):
		return relativePath(location)
	case !isLocal(location):
		return sqlerr.Unsupported("a location in the default catalog that is not on the local disk").WithHint("Mount the bucket as a catalog of type DELTA.")
	}
	folder, err := openFolder(ctx, s, location)
	if err == nil && folder.Exists() && command.Query != nil {
		return sqlerr.New(sqlerr.DuplicateTable, "there is already a Delta table at %s", folder.Location())
	}
	return err
}
