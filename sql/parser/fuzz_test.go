package parser

import (
	"strings"
	"testing"

	pg_query "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Split finds as many statements as the grammar does, and each stays whole when it is split again.
func FuzzSplit(f *testing.F) {
	for message := range splitCases {
		f.Add(message)
	}
	f.Add("create function f() returns int begin atomic select case when a then 1 end; end; create rule r as on insert to t do (notify a; notify b)")
	f.Fuzz(func(t *testing.T, message string) {
		statements, err := Split(message)
		if err != nil {
			return
		}
		for _, s := range statements {
			if again, err := Split(s.Text); err != nil || len(again) != 1 || !strings.HasPrefix(message[s.Offset:], s.Text) {
				t.Fatalf("%q at %d splits into %v, %v", s.Text, s.Offset, again, err)
			}
		}
		// A backtick is an operator to the grammar, and a quote to extensions.
		if strings.Contains(message, "`") || checkSize(message) != nil {
			return
		}
		if tree, err := pg_query.Parse(message); err == nil && len(tree.Stmts) != len(statements) {
			t.Fatalf("%d statements, and the grammar has %d", len(statements), len(tree.Stmts))
		}
	})
}

// What the chain adds to the grammar: AS OF, paths, nested statements, session statements and templates.
func FuzzChain(f *testing.F) {
	for _, text := range []string{
		"select * from t for version as of 3 a join u timestamp as of '2020-01-01' on true, v version as of 'main'",
		"select a from delta.\"/" + strings.Repeat("é", 40) + "\" x, parquet.`/p` where a = 1 and b <> 'c' limit 1",
		"explain (analyze) declare c binary scroll cursor with hold for table t", "prepare p (int) as select $1", "explain execute p (1)",
		"copy (select 1) to stdout", "create table t as execute p with no data", "create view v as select 1", "fetch backward 2 from c",
		"set local time zone interval '1' hour", "begin isolation level read committed, read only", "rollback to a", "discard all",
	} {
		f.Add(text)
	}
	parse := Chain()
	f.Fuzz(func(t *testing.T, text string) {
		node, err := parse(Statement{Text: text})
		if err == nil && node == nil {
			t.Fatal("neither a node nor an error")
		} else if err != nil {
			if e := sqlerr.From(err); e.Code == sqlerr.InternalError || e.Position < 0 || e.Position > len(text)+1 {
				t.Fatal(describe(err))
			}
		}
		Template(text)
	})
}
