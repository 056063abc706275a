package gateway

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

// run requires a command line to end with an exit code, and to print a match of each pattern. It returns all that it printed.
func run(t *testing.T, env, args []string, code int, patterns ...string) string {
	t.Helper()
	command := harness.Command(harness.Binary(t), args...)
	command.Dir, command.Env = t.TempDir(), append(command.Env, env...)
	got, output := harness.ExitCode(t, command)
	if got != code {
		t.Errorf("%q: exit code %d, want %d\n%s", args, got, code, output)
	}
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(output) {
			t.Errorf("%q: no match of %s in\n%s", args, pattern, output)
		}
	}
	return output
}

func TestCommandLine(t *testing.T) {
	for line, want := range map[string]struct {
		code    int
		pattern string
	}{
		"version":                     {0, `^pgweir \S+, built by go.*\nextensions: catalogs, delta, xtable, access\n$`},
		"--help":                      {0, `Examples:\n  gateway demo`},
		"serve --help":                {0, `(?s)Examples:.*--memory-limit size`},
		"completion bash":             {0, `complete .* gateway`},
		"__complete serve --mem":      {0, `^--memory-limit\t`},
		"__complete serve --auth scr": {0, `^scram\n`},
		"sevre":                       {2, `(?s)unknown command.*serve`},
		"serve --lisen :1":            {2, `unknown flag: --lisen\nSee "gateway serve --help"`},
		"backup":                      {2, `name the backup's file`},
	} {
		run(t, nil, strings.Fields(line), want.code, want.pattern)
	}
}

func TestVariablesStandForFlags(t *testing.T) {
	g := harness.StartGateway(t, harness.GatewayOptions{Env: []string{"PGWEIR_LOG_LEVEL=debug", "PGWEIR_LISTEN=overridden by the flag"}})
	g.Connect(t, "gateway").Exec("select 'seen'")
	harness.Must(t, g.AwaitOutput("select 'seen'"))
	run(t, []string{"PGWEIR_DATA_DIR=" + g.DataDir}, []string{"backup", "state.tar"}, 0, "Backed up")
	run(t, []string{"PGWEIR_MEMORY_LIMIT=4"}, []string{"serve"}, 2, `"4" in PGWEIR_MEMORY_LIMIT: it must be a size`)
}

func TestCheck(t *testing.T) {
	const secret = "marker-password"
	g := start(t)
	mountPostgres(t, g, "shop", "")
	g.Connect(t, "gateway").Exec("create table kept as select md5(n::text) from generate_series(1, 50000) n")
	nowhere, err := harness.FreeAddress()
	harness.Must(t, err)
	check := func(config string, code int, patterns ...string) string {
		t.Helper()
		file := filepath.Join(t.TempDir(), "new.toml")
		harness.Must(t, os.WriteFile(file, []byte(config), 0o600))
		return run(t, nil, []string{"check", "--data-dir", g.DataDir, "--config", file}, code, patterns...)
	}
	for _, running := range []bool{true, false} {
		if !running {
			harness.Must(t, g.Stop(syscall.SIGTERM))
		}
		check("", 0, `shop +postgres +ok`)
		check("[settings]\nstatement_timeout = 'soon'", 1, `new.toml:2: invalid value`)
		down := "[catalogs.down]\ntype = 'postgres'\nurl = 'postgres://reader:" + secret + "@" + nowhere + "/db'"
		if output := check(down, 1, `down +postgres +failed: .*refused`, `shop +postgres +ok`, `1 of 3 catalogs failed`); strings.Contains(output, secret) {
			t.Errorf("the password shows in\n%s", output)
		}
	}
	run(t, nil, []string{"check", "--http", "9187"}, 1, `--http: .*missing port`)
	run(t, nil, []string{"check", "--audit-log", "none/audit.log"}, 1, `--audit-log: .*no such file`)
	run(t, nil, []string{"check", "--audit-log", "gateway-data/audit.log"}, 0, `gateway-data is not a data folder yet`)
	harness.Must(t, g.Start())
	g.Connect(t, "gateway").Expect("select count(*) from kept", "50000")
}

// TestExampleConfiguration takes in the catalogs that are commented out. It checks no further than the last, which is
// invalid, so that none of the example's addresses is tried.
func TestExampleConfiguration(t *testing.T) {
	example, err := os.ReadFile("../../examples/gateway.toml")
	harness.Must(t, err)
	example = regexp.MustCompile(`(?m)^# (\[|\w+ = )`).ReplaceAll(example, []byte("$1"))
	file := filepath.Join(t.TempDir(), "gateway.toml")
	harness.Must(t, os.WriteFile(file, append(example, "[catalogs.zz]\ntype = 'none'"...), 0o600))
	env := []string{"SHOP_PASSWORD=a", "ERP_PASSWORD=b", "LAKE_KEY=c", "LAKE_SECRET=d"}
	run(t, env, []string{"check", "--config", file}, 1, `gateway.toml:\d+: .*"none"`)
}
