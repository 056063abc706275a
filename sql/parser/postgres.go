package parser

import (
	"errors"
	"strings"

	pg_query "github.com/pganalyze/pg_query_go/v5"
	grammar "github.com/pganalyze/pg_query_go/v5/parser"

	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// parsePostgres ends the chain.
func parsePostgres(s Statement) (plan.Node, error) {
	if s.known != nil && s.known.Text == strings.TrimSuffix(s.Text, ";") {
		return s.known, nil
	}
	// The text may come from an extension, and C would silently stop reading at a NUL.
	if err := CheckEncoding(s.Text); err != nil {
		return nil, err
	}
	if err := checkSize(s.Text); err != nil {
		return nil, err
	}
	tree, err := pg_query.Parse(s.Text)
	if err != nil && s.asOf == nil {
		if text, clauses, err := cutAsOf(s); err != nil {
			return nil, err
		} else if len(clauses) > 0 {
			return parsePostgres(Statement{Text: text, Offset: s.Offset, asOf: &clauses})
		}
	}
	switch {
	case err != nil:
		return nil, grammarError(s, err)
	case len(tree.Stmts) == 0:
		return nil, sqlerr.New(sqlerr.SyntaxError, "syntax error at end of input").At(s.Offset + len(s.Text) + 1)
	case len(tree.Stmts) > 1:
		return nil, sqlerr.New(sqlerr.SyntaxError, `syntax error at or near ";"`).At(s.Offset + int(tree.Stmts[1].StmtLocation))
	}
	statement := tree.Stmts[0].Stmt
	restorePaths(s.Text, statement)
	if explain := statement.GetExplainStmt(); explain != nil {
		return explainNode(s, explain)
	}
	for _, arg := range statement.GetVariableSetStmt().GetArgs() {
		if param := arg.GetParamRef(); param != nil { // pg_query's grammar takes one here, and PostgreSQL's does not
			return nil, sqlerr.New(sqlerr.SyntaxError, `syntax error at or near "$%d"`, param.Number).At(s.Offset + int(param.Location) + 1)
		}
	}
	if declare := statement.GetDeclareCursorStmt(); declare != nil {
		return declareNode(s, declare)
	}
	if execute := executeNode(s, statement); execute != nil {
		return execute, nil
	}
	if node := sessionNode(s, statement); node != nil {
		return node, nil
	}
	return unbound(s, statement), nil
}

func unbound(s Statement, tree *pg_query.Node) plan.Node {
	node := &plan.Unbound{Tree: tree, Text: strings.TrimSuffix(s.Text, ";"), Offset: s.Offset}
	if s.asOf != nil {
		node.AsOf = *s.asOf
	}
	return node
}

// grammarCodes gives the SQLSTATE, which pg_query drops, of the grammar's errors that are not 42601.
var grammarCodes = []struct {
	prefix string
	code   sqlerr.Code
}{
	{"frame ", sqlerr.WindowingError},
	{"precision for type float", sqlerr.InvalidParameterValue},
	{"unrecognized JSON encoding", sqlerr.InvalidParameterValue},
	{"invalid byte sequence", sqlerr.CharacterNotInRepertoire},
	{"current database cannot be changed", sqlerr.FeatureNotSupported},
	{"UNIQUE predicate", sqlerr.FeatureNotSupported},
	{"MATCH PARTIAL", sqlerr.FeatureNotSupported},
	{"CREATE ASSERTION", sqlerr.FeatureNotSupported},
	{"WITH CHECK OPTION not supported", sqlerr.FeatureNotSupported},
	{"memory exhausted", sqlerr.StatementTooComplex},
}

func grammarError(s Statement, err error) error {
	cause, ok := errors.AsType[*grammar.Error](err)
	if !ok {
		// The grammar took the text, so what failed is protobuf's limit on nesting.
		return tooDeep()
	}
	code := sqlerr.SyntaxError
	for _, known := range grammarCodes {
		if strings.HasPrefix(cause.Message, known.prefix) {
			code = known.code
		}
	}
	if cause.Message == "invalid Unicode escape" && cause.Funcname != "str_udeescape" { // in E'…', not in U&'…'
		code = sqlerr.InvalidEscapeSequence
	}
	failure := sqlerr.New(code, "%s", cause.Message)
	if cause.Cursorpos <= 0 {
		return failure
	}
	return failure.At(s.Offset + byteOffset(s.Text, cause.Cursorpos-1) + 1)
}

func byteOffset(text string, characters int) int {
	for offset := range text {
		if characters == 0 {
			return offset
		}
		characters--
	}
	return len(text)
}

// explainNode leaves the explained statement in the whole text, in which the grammar counted its positions.
func explainNode(s Statement, explain *pg_query.ExplainStmt) (plan.Node, error) {
	node := &plan.Explain{Input: unbound(s, explain.Query)}
	if declare := explain.Query.GetDeclareCursorStmt(); declare != nil {
		node.Input = unbound(s, declare.Query)
	}
	var ignored bool
	switches := map[string]*bool{
		"analyze": &node.Analyze, "verbose": &node.Verbose, "verify": &node.Verify, "rules": &node.Rules,
		"costs": &ignored, "timing": &ignored, "summary": &ignored, "buffers": &ignored,
	}
	for _, item := range explain.Options {
		option := item.GetDefElem()
		if err := setExplainOption(switches, option.Defname, strings.ToLower(constantText(option.Arg))); err != nil {
			return nil, err.At(s.Offset + int(option.Location) + 1)
		}
	}
	if execute := executeNode(s, explain.Query); execute != nil {
		return explained(*execute, node), nil
	}
	return node, nil
}

func setExplainOption(switches map[string]*bool, name, value string) *sqlerr.Error {
	target, isSwitch := switches[name]
	switch {
	case isSwitch:
		on, valid := map[string]bool{"": true, "true": true, "on": true, "1": true, "false": false, "off": false, "0": false}[value]
		if !valid {
			return sqlerr.New(sqlerr.SyntaxError, "%s requires a Boolean value", name)
		}
		*target = on
	case name == "format" && (value == "json" || value == "xml" || value == "yaml"):
		return sqlerr.Unsupported("EXPLAIN (FORMAT %s)", strings.ToUpper(value))
	case name == "format" && value != "text":
		return sqlerr.New(sqlerr.InvalidParameterValue, `unrecognized value for EXPLAIN option "format": "%s"`, value)
	case name == "settings" || name == "wal" || name == "generic_plan":
		return sqlerr.Unsupported("EXPLAIN (%s)", strings.ToUpper(name))
	case name != "format":
		return sqlerr.New(sqlerr.SyntaxError, `unrecognized EXPLAIN option "%s"`, name)
	}
	return nil
}
