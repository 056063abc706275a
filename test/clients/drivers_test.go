package clients

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// pythonBin returns the folder of a Python that has the drivers.
func pythonBin(t *testing.T) string {
	bin, err := harness.Install("python=3.11", "psycopg=3", "psycopg2", "asyncpg", "sqlalchemy=2", "pandas", "pyodbc")
	harness.Must(t, err)
	return bin
}

func python(t *testing.T, script string, args ...string) *exec.Cmd {
	return harness.Command(filepath.Join(pythonBin(t), "python"), append([]string{"-B", "-E", "-s", filepath.Join("python", script)}, args...)...)
}

func TestPython(t *testing.T) {
	t.Parallel()
	for _, client := range []string{"psycopg3", "psycopg2", "asyncpg", "sqlalchemy", "pandas"} {
		t.Run(client, func(t *testing.T) {
			compare(t, func(t *testing.T, to target) string { return to.run(t, python(t, "with_"+client+".py")) })
		})
	}
}

func TestODBC(t *testing.T) {
	compare(t, func(t *testing.T, to target) string {
		root, err := harness.Unpack("odbc-postgresql")
		harness.Must(t, err)
		drivers, _ := filepath.Glob(filepath.Join(root, "usr/lib/*/odbc/psqlodbcw.so"))
		if len(drivers) != 1 {
			t.Fatalf("found %d drivers in %s", len(drivers), root)
		}
		// The driver takes libpq and the driver manager from beside Python.
		command := python(t, "with_odbc.py", drivers[0])
		command.Env = append(command.Env, "LD_LIBRARY_PATH="+filepath.Join(pythonBin(t), "..", "lib"))
		return to.run(t, command)
	})
}

func TestJDBC(t *testing.T) {
	jdk, err := harness.Install("openjdk=17")
	harness.Must(t, err)
	root, err := harness.Unpack("libpostgresql-jdbc-java")
	harness.Must(t, err)
	classes := t.TempDir()
	path := filepath.Join(root, "usr/share/java/postgresql.jar") + ":" + classes
	sources, _ := filepath.Glob("java/*.java")
	if code, output := harness.ExitCode(t, harness.Command(filepath.Join(jdk, "javac"), append([]string{"-encoding", "UTF-8", "-cp", path, "-d", classes}, sources...)...)); code != 0 {
		t.Fatal(output)
	}
	compare(t, func(t *testing.T, to target) string {
		return to.run(t, harness.Command(filepath.Join(jdk, "java"), "-XX:TieredStopAtLevel=1", "-Duser.timezone=America/Sao_Paulo", "-cp", path, "Main"))
	})
}

func TestPsqlCompletion(t *testing.T) {
	compare(t, func(t *testing.T, to target) string {
		return to.run(t, python(t, "complete_in_psql.py", harness.PostgresProgram(t, "psql")))
	})
}
