package harness

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
)

const postgresPackage = "postgresql=16"

// PostgresOptions says how to make a cluster. The zero value has the locale C.
type PostgresOptions struct {
	// Locale is one of the system's, such as "C.UTF-8".
	Locale string
	// Locales, such as "en_US.UTF-8", are made available to the cluster even if the system lacks them.
	Locales []string
	// Settings are name=value.
	Settings []string
}

// Postgres is a PostgreSQL 16 cluster in UTC that trusts every client, and does not sync its files.
type Postgres struct {
	Server
	*Process
	bin, dir  string
	settings  []string
	env       []string
	owner     *syscall.Credential
	databases atomic.Int32
}

// LaunchPostgres makes and starts a cluster that runs until Close, or the end of Main.
func LaunchPostgres(options PostgresOptions) (*Postgres, error) {
	p := &Postgres{settings: options.Settings}
	var err error
	if p.bin, err = Install(postgresPackage); err != nil {
		return nil, err
	}
	if p.env, err = localeEnv(options.Locales); err != nil {
		return nil, err
	}
	if p.dir, err = os.MkdirTemp("", "pgweir-postgres"); err != nil {
		return nil, err
	}
	atExit(p.Close)
	if err := p.dropPrivileges(); err != nil {
		return nil, err
	}
	args := []string{"--pgdata", p.dir, "--username", "postgres", "--auth", "trust", "--no-sync", "--encoding", "UTF8", "--locale", cmp.Or(options.Locale, "C")}
	if err := run(p.command("initdb", args...)); err != nil {
		return nil, err
	}
	// Another process may take the port between our choosing it and PostgreSQL's binding it.
	for range 3 {
		if p.Address, err = FreeAddress(); err != nil {
			break
		}
		if err = p.Start(); err == nil {
			break
		}
	}
	return p, err
}

// StartPostgres starts a cluster for one test.
func StartPostgres(tb testing.TB, options PostgresOptions) *Postgres {
	tb.Helper()
	p, err := LaunchPostgres(options)
	Must(tb, err)
	tb.Cleanup(p.Close)
	return p
}

var sharedPostgres = sync.OnceValues(func() (*Postgres, error) { return LaunchPostgres(PostgresOptions{}) })

// SharedPostgres returns the one cluster of locale C that a package's tests share. Each should use a NewDatabase.
func SharedPostgres(tb testing.TB) *Postgres {
	tb.Helper()
	p, err := sharedPostgres()
	Must(tb, err)
	return p
}

// dropPrivileges gives the cluster to the user nobody if we are root, as whom PostgreSQL refuses to run.
func (p *Postgres) dropPrivileges() error {
	if os.Geteuid() != 0 {
		return nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return err
	}
	uid, uidErr := strconv.Atoi(nobody.Uid)
	gid, gidErr := strconv.Atoi(nobody.Gid)
	if err := errors.Join(uidErr, gidErr); err != nil {
		return err
	}
	p.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	return os.Chown(p.dir, uid, gid)
}

func (p *Postgres) command(program string, args ...string) *exec.Cmd {
	command := Command(filepath.Join(p.bin, program), args...)
	command.Dir, command.SysProcAttr = p.dir, &syscall.SysProcAttr{Credential: p.owner}
	command.Env = append(command.Env, p.env...)
	return command
}

// Start starts the cluster again after Stop, on the same port.
func (p *Postgres) Start() error {
	host, port, err := net.SplitHostPort(p.Address)
	if err != nil {
		return err
	}
	args := []string{"-D", p.dir, "-h", host, "-p", port}
	for _, setting := range append([]string{
		"fsync=off", "full_page_writes=off", "synchronous_commit=off", "unix_socket_directories=",
		"timezone=UTC", "datestyle=ISO, MDY", "lc_messages=C", "max_connections=200",
	}, p.settings...) {
		args = append(args, "-c", setting)
	}
	if p.Process, err = StartProcess(p.command("postgres", args...), syscall.SIGQUIT); err != nil {
		return err
	}
	return p.AwaitOutput("database system is ready to accept connections")
}

// Close stops the cluster at once, and removes it.
func (p *Postgres) Close() {
	if p.Process != nil {
		_ = p.Stop(syscall.SIGQUIT)
	}
	_ = os.RemoveAll(p.dir)
}

// NewDatabase makes a database, runs a script in it, and returns its name.
func (p *Postgres) NewDatabase(tb testing.TB, script string) string {
	tb.Helper()
	name := fmt.Sprintf("db%d", p.databases.Add(1))
	for _, step := range [][2]string{{"postgres", "CREATE DATABASE " + name}, {name, script}} {
		conn := p.Connect(tb, step[0])
		conn.Exec(step[1])
		conn.Close()
	}
	return name
}

// PostgresProgram returns the path of one of PostgreSQL's programs, such as psql.
func PostgresProgram(tb testing.TB, name string) string {
	tb.Helper()
	bin, err := Install(postgresPackage)
	Must(tb, err)
	return filepath.Join(bin, name)
}

// FreeAddress returns a loopback address on which nothing listens now.
func FreeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}
