package catalogs

import (
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/plan"
)

// parseCreateSchema takes CREATE SCHEMA catalog.schema, which PostgreSQL's grammar lacks.
func parseCreateSchema(c *parser.Cursor) plan.Node {
	ifNotExists := c.Accept("if", "not", "exists")
	name, qualified := parseSchemaName(c)
	if !qualified {
		return nil
	}
	return commandOf(&ddl.CreateSchema{Target: ddl.Target{Name: name}, IfNotExists: ifNotExists})
}

// parseDropSchema takes a DROP SCHEMA whose names have catalogs.
func parseDropSchema(c *parser.Cursor) plan.Node {
	drop := &ddl.Drop{Kind: ddl.Schema, IfExists: c.Accept("if", "exists")}
	for more := true; more; more = c.Accept(",") {
		name, qualified := parseSchemaName(c)
		if !qualified {
			return nil
		}
		drop.Names = append(drop.Names, name)
	}
	drop.Cascade = !c.Accept("restrict") && c.Accept("cascade")
	return commandOf(drop)
}

func parseSchemaName(c *parser.Cursor) (name plan.TableName, qualified bool) {
	if name.Catalog, qualified = c.Name(), c.Accept("."); qualified {
		name.Namespace = c.Name()
	}
	return name, qualified
}

func commandOf(statement ddl.Statement) *ddl.Command {
	return &ddl.Command{Statement: statement, Tag: statement.Tag()}
}
