package parser

import (
	pg_query "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// executeNode returns the node of EXECUTE or CREATE TABLE AS EXECUTE, and nil for any other statement.
func executeNode(s Statement, statement *pg_query.Node) *plan.Execute {
	create := statement.GetCreateTableAsStmt()
	if create != nil {
		statement = create.Query
	}
	execute := statement.GetExecuteStmt()
	if execute == nil {
		return nil
	}
	node := &plan.Execute{Name: execute.Name, Arguments: &plan.Unbound{Tree: statement, Text: s.Text, Offset: s.Offset}}
	if create != nil {
		node.Around = func(prepared plan.Node) (plan.Node, error) { return createFrom(s, create, prepared) }
	}
	return node
}

func createFrom(s Statement, create *pg_query.CreateTableAsStmt, prepared plan.Node) (plan.Node, error) {
	var query *pg_query.Node
	inner, ordinary := prepared.(*plan.Unbound)
	if ordinary {
		query = inner.Tree.(*pg_query.Node)
	} else if canNest(prepared) {
		inner = &plan.Unbound{Text: s.Text, Offset: s.Offset, Query: prepared}
		query = &pg_query.Node{Node: &pg_query.Node_SelectStmt{SelectStmt: &pg_query.SelectStmt{}}}
	}
	if prepare := query.GetPrepareStmt(); prepare != nil {
		query = prepare.Query
	}
	if query.GetSelectStmt() == nil {
		return nil, sqlerr.New(sqlerr.WrongObjectType, "prepared statement is not a SELECT")
	}
	whole := *inner
	whole.Tree = &pg_query.Node{Node: &pg_query.Node_CreateTableAsStmt{CreateTableAsStmt: &pg_query.CreateTableAsStmt{
		Query: query, Into: create.Into, Objtype: create.Objtype, IfNotExists: create.IfNotExists,
	}}}
	return &whole, nil
}

// explained returns the node that explains an EXECUTE.
func explained(execute plan.Execute, explain *plan.Explain) *plan.Execute {
	around := execute.Around
	execute.Around = func(prepared plan.Node) (_ plan.Node, err error) {
		if around != nil {
			if prepared, err = around(prepared); err != nil {
				return nil, err
			}
		}
		if !canNest(prepared) {
			return nil, sqlerr.Unsupported("EXPLAIN of this statement")
		}
		return explain.WithChildren([]plan.Node{prepared}), nil
	}
	return &execute
}

// The options of DECLARE, as the grammar's bits.
const (
	cursorBinary = 1 << iota
	cursorScroll
	cursorNoScroll
	cursorInsensitive
	cursorAsensitive
	cursorHold
)

func declareNode(s Statement, declare *pg_query.DeclareCursorStmt) (plan.Node, error) {
	has := func(options int32) bool { return declare.Options&options == options }
	if has(cursorScroll | cursorNoScroll) {
		return nil, sqlerr.New(sqlerr.InvalidCursorDefinition, "cannot specify both SCROLL and NO SCROLL")
	}
	if has(cursorInsensitive | cursorAsensitive) {
		return nil, sqlerr.New(sqlerr.InvalidCursorDefinition, "cannot specify both ASENSITIVE and INSENSITIVE")
	}
	return &plan.DeclareCursor{
		Name: declare.Portalname, Query: unbound(s, declare.Query),
		Binary: has(cursorBinary), NoScroll: has(cursorNoScroll), Hold: has(cursorHold),
	}, nil
}

func fetchNode(fetch *pg_query.FetchStmt) plan.Node {
	direction := map[pg_query.FetchDirection]plan.FetchDirection{
		pg_query.FetchDirection_FETCH_FORWARD: plan.Forward, pg_query.FetchDirection_FETCH_BACKWARD: plan.Backward,
		pg_query.FetchDirection_FETCH_ABSOLUTE: plan.Absolute, pg_query.FetchDirection_FETCH_RELATIVE: plan.Relative,
	}[fetch.Direction]
	return &plan.Fetch{Name: fetch.Portalname, Direction: direction, Count: fetch.HowMany, Move: fetch.Ismove}
}
