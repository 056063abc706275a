package harness

import (
	"database/sql"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/go-sql-driver/mysql"
)

// MariaDB is a server that does not sync its files. Its user root has no password, and its text is
// by default utf8mb4 under a collation that ignores case and trailing spaces. With PGWEIR_MYSQL set, it is MySQL's own server.
type MariaDB struct {
	*Process
	Address string
	// IsMySQL says that the server is not MariaDB after all.
	IsMySQL   bool
	root, dir string
	settings  []string
	databases atomic.Int32
}

// LaunchMariaDB makes and starts a server that runs until Close, or the end of Main. A setting is name=value.
func LaunchMariaDB(settings ...string) (*MariaDB, error) {
	m := &MariaDB{settings: settings, IsMySQL: os.Getenv("PGWEIR_MYSQL") != ""}
	var err error
	if m.IsMySQL {
		m.root, err = Install("mysql-server=9.6")
	} else {
		m.root, err = Unpack("mariadb-server-core", "libaio1", "liburing2", "libnuma1")
	}
	if err != nil {
		return nil, err
	}
	if m.dir, err = os.MkdirTemp("", "pgweir-mariadb"); err != nil {
		return nil, err
	}
	atExit(m.Close)
	if err := m.bootstrap(); err != nil {
		return nil, err
	}
	// Another process may take the port between our choosing it and the server's binding it.
	for range 3 {
		if m.Address, err = FreeAddress(); err != nil {
			break
		}
		if err = m.Start(); err == nil {
			break
		}
	}
	return m, err
}

// StartMariaDB starts a server for one test.
func StartMariaDB(tb testing.TB, settings ...string) *MariaDB {
	tb.Helper()
	m, err := LaunchMariaDB(settings...)
	Must(tb, err)
	tb.Cleanup(m.Close)
	return m
}

var sharedMariaDB = sync.OnceValues(func() (*MariaDB, error) { return LaunchMariaDB("default-time-zone=+09:00") })

// SharedMariaDB returns the one server that a package's tests share. Its zone is +09:00. Each test should use a NewDatabase.
func SharedMariaDB(tb testing.TB) *MariaDB {
	tb.Helper()
	m, err := sharedMariaDB()
	Must(tb, err)
	return m
}

func (m *MariaDB) command(args ...string) *exec.Cmd {
	all := []string{
		"--no-defaults", "--datadir=" + m.dir, "--innodb-flush-log-at-trx-commit=0", "--innodb-doublewrite=0", "--innodb-use-native-aio=0",
		"--innodb-file-per-table=0", "--character-set-server=utf8mb4", "--collation-server=utf8mb4_general_ci",
	}
	if os.Geteuid() == 0 {
		all = append(all, "--user=root")
	}
	if m.IsMySQL {
		return Command(filepath.Join(m.root, "mysqld"), slices.Concat(all, []string{"--loose-mysqlx=0", "--skip-log-bin"}, args)...)
	}
	command := Command(filepath.Join(m.root, "usr", "sbin", "mariadbd"), slices.Concat(all, []string{
		"--basedir=" + filepath.Join(m.root, "usr"), "--tmpdir=" + m.dir, "--innodb-log-file-size=16M", "--debug-no-sync", "--skip-name-resolve",
	}, args)...)
	libraries, _ := filepath.Glob(filepath.Join(m.root, "usr", "lib", "*-linux-gnu"))
	command.Env = append(command.Env, "LD_LIBRARY_PATH="+strings.Join(libraries, ":"))
	return command
}

// bootstrap makes the system tables, from the scripts that mariadb-install-db would run.
func (m *MariaDB) bootstrap() error {
	if m.IsMySQL {
		return run(m.command("--initialize-insecure"))
	}
	script := "CREATE DATABASE mysql;\nUSE mysql;\nSET @auth_root_socket = NULL;\n"
	for _, ending := range []string{"_system_tables.sql", "_system_tables_data.sql"} {
		paths, _ := filepath.Glob(filepath.Join(m.root, "usr", "share", "m*", "m*"+ending))
		if len(paths) == 0 {
			return fmt.Errorf("MariaDB's package has no script *%s", ending)
		}
		text, err := os.ReadFile(paths[0])
		if err != nil {
			return err
		}
		script += string(text)
	}
	command := m.command("--bootstrap")
	command.Stdin = strings.NewReader(script)
	return run(command)
}

// Start starts the server again after Stop, on the same port.
func (m *MariaDB) Start() error {
	host, port, err := net.SplitHostPort(m.Address)
	if err != nil {
		return err
	}
	args := []string{"--bind-address=" + host, "--port=" + port, "--socket=" + filepath.Join(m.dir, "socket")}
	for _, setting := range m.settings {
		args = append(args, "--"+setting)
	}
	if m.Process, err = StartProcess(m.command(args...), syscall.SIGKILL); err != nil {
		return err
	}
	return m.AwaitOutput("ready for connections")
}

// Close stops the server at once, and removes its data.
func (m *MariaDB) Close() {
	if m.Process != nil {
		_ = m.Stop(syscall.SIGKILL)
	}
	_ = os.RemoveAll(m.dir)
}

// URL returns the address of the server for CREATE CATALOG, with a database as the default schema.
func (m *MariaDB) URL(database string) string {
	return (&url.URL{Scheme: "mysql", User: url.User("root"), Host: m.Address, Path: "/" + database}).String()
}

// NewDatabase makes a database, runs a script in it, and returns its name.
func (m *MariaDB) NewDatabase(tb testing.TB, script string) string {
	tb.Helper()
	name := fmt.Sprintf("db%d", m.databases.Add(1))
	conn := m.Connect(tb, "")
	defer conn.Close()
	conn.Exec("CREATE DATABASE " + name + "; USE " + name + "; " + script)
	return name
}

// Connect logs in as root until the test ends. The database may be empty.
func (m *MariaDB) Connect(tb testing.TB, database string) *SourceConn {
	tb.Helper()
	config := mysql.NewConfig()
	config.User, config.Addr, config.DBName, config.MultiStatements = "root", m.Address, database, true
	connector, err := mysql.NewConnector(config)
	Must(tb, err)
	return newSourceConn(tb, sql.OpenDB(connector))
}
