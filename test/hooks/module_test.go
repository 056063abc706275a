package hooks

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// TestCustomBuild builds the manual's main in a module of its own, with this checkout in the place of a release.
func TestCustomBuild(t *testing.T) {
	root, err := harness.Root()
	harness.Must(t, err)
	read := func(name string) string {
		data, err := os.ReadFile(filepath.Join(root, name))
		harness.Must(t, err)
		return string(data)
	}
	_, main, _ := strings.Cut(read("docs/extensions.md"), "```go\n")
	main, _, _ = strings.Cut(main, "```")
	if lines := strings.Count(main, "\n"); lines > 10 {
		t.Errorf("the main has %d lines", lines)
	}
	dir := t.TempDir()
	// Starting from the project's requirements keeps go from needing a module that is not in its cache.
	for name, text := range map[string]string{"main.go": main, "go.mod": read("go.mod"), "go.sum": read("go.sum")} {
		harness.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	const project = "github.com/pgweir/pgweir"
	for _, args := range [][]string{
		{"mod", "edit", "-module", "example.com/custom", "-require", project + "@v0.0.0", "-replace", project + "=" + root},
		{"build", "-buildvcs=false", "-o", "gateway", "."},
	} {
		command := exec.Command("go", args...)
		command.Dir, command.Env = dir, append(os.Environ(), "GOPROXY=off", "GOWORK=off")
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("go %s: %v\n%s", args[0], err, output)
		}
	}

	g := harness.StartGateway(t, harness.GatewayOptions{Binary: filepath.Join(dir, "gateway"), Config: "[extension.example]\ngreeting = 'Hei'"})
	conn := g.Connect(t, "gateway")
	requireText(t, conn.Exec("show extensions"),
		"\nexample|parser (GREET), strategy greet, function greet(text), check rule delete needs where, catalog type inline")
	conn.Expect("greet Ann", "Hei, Ann!")
	conn.Exec("create table t as select 1 as n")
	conn.ExpectError("delete from t returning n", "42501")
	conn.Expect("delete from t where n = 1 returning n", "1")
	conn.ExpectError("create catalog c type = inline connection = (csv = 'name')", "22023")
	conn.Exec("create catalog c type = inline connection = (csv = 'name text\nBo')")
	conn.Expect("use c; select current_schema, greet(name) from items", "a.b|Hei, Bo!")
}
