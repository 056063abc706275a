package access_test

import (
	"path/filepath"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestADumpRestoresWithItsGrants(t *testing.T) {
	g, _, _ := start(t)
	pg, file := harness.SharedPostgres(t), filepath.Join(t.TempDir(), "dump.sql")
	original := pg.NewDatabase(t, `drop role if exists ann; create role ann; create schema s;
		create table s.t (id int generated always as identity primary key, n serial, b text); insert into s.t (b) values ('x'), ('y');
		create view s.v as select b from s.t; create sequence s.q;
		grant usage on schema s to ann; grant select, update on s.t to ann with grant option; grant select on s.v to public;
		grant usage on all sequences in schema s to ann; revoke truncate on s.t from postgres`)
	run := func(program string, args ...string) {
		if code, output := harness.ExitCode(t, harness.Command(harness.PostgresProgram(t, program), args...)); code != 0 {
			t.Fatalf("%s failed: %s", program, output)
		}
	}
	const acls = `select relname, relacl, nspacl from pg_class join pg_namespace n on n.oid = relnamespace where nspname = 's' order by 1`
	source := pg.Connect(t, original)
	run("pg_dump", "-f", file, pg.URL(original))
	for _, catalog := range []string{"gateway", "shop"} {
		run("psql", "-X", "-v", "ON_ERROR_STOP=1", "-f", file, g.URL(catalog))
		g.Connect(t, catalog).Expect(acls, source.Exec(acls))
		g.Connect(t, catalog).Expect("insert into s.t (b) values ('z') returning id, n", "3|3")
	}
}
