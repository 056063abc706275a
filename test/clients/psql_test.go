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
