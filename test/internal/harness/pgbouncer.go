package harness

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// StartPgBouncer starts a PgBouncer in front of the cluster, for one test. It pools by session, which keeps prepared statements.
func (p *Postgres) StartPgBouncer(tb testing.TB) Server {
	tb.Helper()
	root, err := Unpack("pgbouncer", "libevent-2.1-7", "libc-ares2")
	Must(tb, err)
	address, err := FreeAddress()
	Must(tb, err)
	host, port, _ := net.SplitHostPort(address)
	_, target, _ := net.SplitHostPort(p.Address)
	config := filepath.Join(p.dir, "pgbouncer.ini")
	Must(tb, os.WriteFile(config, fmt.Appendf(nil, "[databases]\n* = host=%[1]s port=%[2]s user=postgres\n[pgbouncer]\n"+
		"listen_addr = %[1]s\nlisten_port = %[3]s\nunix_socket_dir =\nauth_type = any\nlog_connections = 0\nlog_disconnections = 0\n", host, target, port), 0o644))
	libraries, _ := filepath.Glob(filepath.Join(root, "usr", "lib", "*-linux-gnu"))
	command := Command(filepath.Join(root, "usr", "sbin", "pgbouncer"), config)
	command.Dir, command.SysProcAttr = p.dir, &syscall.SysProcAttr{Credential: p.owner}
	command.Env = append(command.Env, "LD_LIBRARY_PATH="+strings.Join(libraries, ":"))
	process, err := StartProcess(command, syscall.SIGKILL)
	Must(tb, err)
	tb.Cleanup(func() { _ = process.Stop(syscall.SIGKILL) })
	Must(tb, process.AwaitOutput("process up"))
	return Server{Address: address}
}
