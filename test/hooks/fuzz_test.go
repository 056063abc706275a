package hooks

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/extensions/access"
	"github.com/pgweir/pgweir/extensions/catalogs"
	"github.com/pgweir/pgweir/extensions/delta"
	"github.com/pgweir/pgweir/extensions/example"
	"github.com/pgweir/pgweir/extensions/xtable"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Any text is a node or a clear error to the extensions' grammars, and a statement that is accepted hides its password.
func FuzzGrammars(f *testing.F) {
	const password = "password 'marker'"
	for _, text := range []string{
		"create catalog if not exists c type = postgres connection = (url = 'u', pool_size = 1 password = x)", "alter catalog c set (a = 'b')",
		"alter catalog c rename to d", "drop catalog if exists c", "show create catalog c", `show tables from c."a.b" like 'a\_%'`, "show schemas in c",
		"use catalog c", "set catalog 'c'", "desc table c.s.t", `create schema if not exists c."a.b"`, "drop schema if exists c.s cascade",
		"vacuum delta.`/p` lite retain 1.5 hours dry run", "describe history '/p' limit 1", "generate symlink_format_manifest for table t",
		`convert to delta parquet."/p" no statistics partitioned by (a decimal(5, 2), b string)`, "restore table t to timestamp as of '2020-01-01'",
		"optimize t where a = (1) zorder by (a, b)", "explain create table t as describe detail delta.\"s3://b/p\"", "refresh index i on t", "drop index if exists i on c.t",
		"create user u with nologin connection limit -1 encrypted " + password + " valid until 'infinity' in role a, b admin current_user",
		"alter role u " + password + ";", "alter group g add user a", "drop role if exists a, b", "drop owned by a cascade",
		"grant select, update (a) on table c.t, u to public, group a with grant option granted by b", "grant a to b with admin true, set false",
		`revoke grant option for all privileges on all tables in schema "c.s" from a cascade`, "revoke inherit option for a from b", "greet 'you'",
	} {
		f.Add(text)
	}
	set, err := extensions.Install(
		[]extensions.Extension{catalogs.Extension(), delta.Extension(), xtable.Extension(), access.Extension(), example.Extension()},
		extensions.Host{Folder: f.TempDir(), Log: slog.New(slog.DiscardHandler), Builtin: func(string) bool { return false }})
	if err != nil {
		f.Fatal(err)
	}
	parse := parser.Chain(set.Parsers...)
	f.Fuzz(func(t *testing.T, message string) {
		statements, _ := parser.Split(message)
		for _, s := range statements {
			node, err := parse(parser.Statement{Text: s.Text})
			if err != nil {
				if e := sqlerr.From(err); e.Code == sqlerr.InternalError || e.Position < 0 || e.Position > len(s.Text)+1 {
					t.Fatalf("%v at %d", err, e.Position)
				}
			} else if node == nil {
				t.Fatal("neither a node nor an error")
			} else if secret, ok := node.(extensions.Confidential); ok && !strings.ContainsAny(s.Text, `"-/$`) && strings.Count(s.Text, "'") == 2 &&
				strings.Contains(secret.Redacted(), password) {
				t.Fatal("the password shows in", secret.Redacted())
			}
		}
	})
}
