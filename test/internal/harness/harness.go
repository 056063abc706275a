// Package harness starts what the suites test against: the built gateway and real PostgreSQL servers.
//
// A suite's TestMain calls Main. The Launch functions return errors, for use outside a test;
// the others fail the test or benchmark that they are given, and clean up after it.
package harness

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// patience is how long anything may take that should be quick. It is long so that a busy machine fails no test.
const patience = time.Minute

// ErrUnavailable is the cause of an error that says a program is missing, and how to get it.
var ErrUnavailable = errors.New("not available")

// cleanups run when Main ends.
var cleanups struct {
	sync.Mutex
	list []func()
}

func atExit(cleanup func()) {
	cleanups.Lock()
	defer cleanups.Unlock()
	cleanups.list = append(cleanups.list, cleanup)
}

// Main runs a package's tests, and then stops every server that is still running.
func Main(m *testing.M) {
	m.Run()
	cleanups.Lock()
	defer cleanups.Unlock()
	for i := len(cleanups.list) - 1; i >= 0; i-- {
		cleanups.list[i]()
	}
}

// Must fails a test on an error. A missing program skips it instead, unless CI=true.
func Must(tb testing.TB, err error) {
	tb.Helper()
	if errors.Is(err, ErrUnavailable) && os.Getenv("CI") != "true" {
		Skip(tb, err.Error())
	}
	if err != nil {
		tb.Fatal(err)
	}
}

// Skip skips a test for what the machine lacks. Go shows the reason only with -v, so its first line
// also goes to the file $PGWEIR_SKIPPED, which make test prints.
func Skip(tb testing.TB, reason string) {
	tb.Helper()
	if path := os.Getenv("PGWEIR_SKIPPED"); path != "" {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
		Must(tb, err)
		suite, _ := os.Getwd()
		line, _, _ := strings.Cut(reason, "\n")
		_, err = fmt.Fprintf(file, "skipped in test/%s: %s\n", filepath.Base(suite), line)
		Must(tb, errors.Join(err, file.Close()))
	}
	tb.Skip(reason)
}

// Soak reports whether tests should run their long form.
func Soak() bool { return os.Getenv("PGWEIR_SOAK") != "" }

// Eventually waits for a condition, and fails the test if it does not come about.
func Eventually(tb testing.TB, what string, condition func() bool) {
	tb.Helper()
	if !await(condition) {
		tb.Fatalf("gave up waiting until %s", what)
	}
}

func await(condition func() bool) bool {
	for deadline := time.Now().Add(patience); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// Root returns the folder of the project's go.mod.
func Root() (string, error) {
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, missing := os.Stat(filepath.Join(dir, "go.mod")); missing == nil {
			return dir, nil
		}
	}
	return "", errors.Join(errors.New("the working folder is not inside the project"), err)
}

// cacheDir returns the folder of installed tools. The Makefile has the same default.
func cacheDir() (string, error) {
	dir := os.Getenv("PGWEIR_CACHE")
	switch xdg := os.Getenv("XDG_CACHE_HOME"); {
	case dir != "":
	case os.Geteuid() == 0:
		dir = "/var/cache/pgweir" // PostgreSQL will run as a user who cannot enter root's home
	case xdg != "":
		dir = filepath.Join(xdg, "pgweir")
	default:
		dir = filepath.Join(os.Getenv("HOME"), ".cache", "pgweir")
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", fmt.Errorf("set PGWEIR_CACHE to a folder for installed tools: %w", err)
	}
	return dir, nil
}
