package clients

import (
	"path/filepath"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestPsql(t *testing.T) {
	compare(t, func(t *testing.T, to target) string {
		script, err := filepath.Abs("psql/session.sql")
		harness.Must(t, err)
		command := harness.Command(harness.PostgresProgram(t, "psql"), "--no-psqlrc", "--file", script)
		command.Dir, command.Env = t.TempDir(), append(command.Env, "PGTZ=Asia/Kolkata", `PGOPTIONS=-c search_path=public,\ shop --extra-float-digits=2`)
		return to.run(t, command)
	})
}

func TestRestoringADump(t *testing.T) {
	pg, dump := harness.SharedPostgres(t), filepath.Join(t.TempDir(), "dump.sql")
	origin := target{pg.Server, pg.NewDatabase(t, fixture)}
	origin.run(t, harness.Command(harness.PostgresProgram(t, "pg_dump"), "--clean", "--if-exists", "--no-owner", "--table", "public.*", "--file", dump))
	compare(t, func(t *testing.T, to target) string {
		return to.run(t, harness.Command(harness.PostgresProgram(t, "psql"), "--no-psqlrc", "--quiet", "--set", "ON_ERROR_STOP=1", "--file", dump,
			"--command", `\echo == restored`,
			"--command", "select count(*), max(label) from public.numbers",
			"--command", "select * from public.every_type order by id"))
	})
}
