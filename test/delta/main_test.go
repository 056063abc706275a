// Package delta_test tries Delta tables against published ones, against delta-rs and against PostgreSQL.
package delta_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// lake is a gateway with the Delta catalog d, and a session in that.
type lake struct {
	*harness.Conn
	t       *testing.T
	gateway *harness.Gateway
	// root is a folder, or the URL of one in S3. connection mounts it, and options lets delta-rs reach it.
	root, connection string
	options          map[string]string
}

func onDisk(t *testing.T) *lake {
	root := t.TempDir()
	return (&lake{t: t, root: root, connection: "URL = 'file://" + root + "'"}).start()
}

func inS3(t *testing.T) *lake {
	server := harness.SharedS3(t)
	root := "s3://" + server.NewBucket(t) + "/lake"
	return (&lake{t: t, root: root, connection: server.Connection(root), options: map[string]string{
		"endpoint_url": server.Endpoint, "access_key_id": harness.S3Key, "secret_access_key": harness.S3Secret,
		"region": "us-east-1", "allow_http": "true", "conditional_put": "etag",
	}}).start()
}

// everywhere runs a test on disk and in S3.
func everywhere(t *testing.T, test func(*testing.T, *lake)) {
	t.Run("disk", func(t *testing.T) { test(t, onDisk(t)) })
	t.Run("s3", func(t *testing.T) { test(t, inS3(t)) })
}

// start returns the same lake on a gateway of its own.
func (l lake) start() *lake {
	l.gateway = harness.StartGateway(l.t, harness.GatewayOptions{})
	l.gateway.Connect(l.t, "gateway").Exec("CREATE CATALOG d TYPE = DELTA CONNECTION = (" + l.connection + ")")
	l.Conn = l.session()
	return &l
}

func (l *lake) session() *harness.Conn { return l.gateway.Connect(l.t, "d") }

// fails checks a statement's SQLSTATE, and that its message, detail or hint has some text.
func (l *lake) fails(statement, code, text string) {
	l.t.Helper()
	if err := l.ExpectError(statement, code); !strings.Contains(err.Message+err.Detail+err.Hint, text) {
		l.t.Errorf("%s: the error %q lacks %q", statement, err.Message+" "+err.Detail, text)
	}
}

// reads checks how many files a query reads, as in "1 of 3".
func (l *lake) reads(query, want string) {
	l.t.Helper()
	if plan := l.Exec("EXPLAIN " + query); !strings.Contains(plan, "files: "+want) {
		l.t.Errorf("%s: want files: %s in\n%s", query, want, plan)
	}
}

// files lists those below a folder of the root whose names match a pattern.
func (l *lake) files(folder, pattern string) (found []string) {
	_ = filepath.WalkDir(filepath.Join(l.root, folder), func(path string, entry fs.DirEntry, err error) error {
		if matches, _ := filepath.Match(pattern, filepath.Base(path)); err == nil && matches && !entry.IsDir() {
			found = append(found, path)
		}
		return nil
	})
	return found
}

func (l *lake) write(name, content string) {
	path := filepath.Join(l.root, name)
	harness.Must(l.t, os.MkdirAll(filepath.Dir(path), 0o755))
	harness.Must(l.t, os.WriteFile(path, []byte(content), 0o644))
}

func commitFile(table string, version int) string {
	return fmt.Sprintf("%s/_delta_log/%020d.json", table, version)
}

// deltaRS returns a command that runs Python after prelude.py.
func (l *lake) deltaRS(program string) *exec.Cmd {
	bin, err := harness.Install("deltalake=1.5", "python=3.11", "pyarrow")
	harness.Must(l.t, err)
	prelude, err := os.ReadFile("prelude.py")
	harness.Must(l.t, err)
	options, _ := json.Marshal(l.options)
	return harness.Command(filepath.Join(bin, "python"), "-c", string(prelude)+program+"\nfinish()", l.root, string(options))
}

// python runs a program, and checks what it prints.
func (l *lake) python(program, want string) {
	l.t.Helper()
	if code, got := harness.ExitCode(l.t, l.deltaRS(program)); code != 0 || strings.TrimSpace(got) != strings.TrimSpace(want) {
		l.t.Fatalf("delta-rs ended with %d and printed\n%s\nwant\n%s", code, got, want)
	}
}
