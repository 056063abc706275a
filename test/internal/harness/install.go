package harness

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// exclusively runs work while no other test process does work of the same name.
func exclusively(name string, work func() error) error {
	cache, err := cacheDir()
	if err != nil {
		return err
	}
	lock, err := os.Create(filepath.Join(cache, name+".lock"))
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return err
	}
	return work()
}

func run(command *exec.Cmd) error {
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", command, err, output)
	}
	return nil
}

// download runs a command that gets a program, which is unavailable if that fails.
func download(program string, command *exec.Cmd) error {
	if err := run(command); err != nil {
		return fmt.Errorf("%s is %w, since this failed: %w", program, ErrUnavailable, err)
	}
	return nil
}

// cached returns a folder of the cache, which fill makes unless it has done so before.
func cached(name string, fill func(dir string) error) (string, error) {
	cache, err := cacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, name)
	return dir, exclusively(name, func() error {
		complete := filepath.Join(dir, ".complete")
		if _, err := os.Stat(complete); err == nil {
			return nil
		}
		if err := os.RemoveAll(dir); err != nil {
			return err
		}
		if err := fill(dir); err != nil {
			return err
		}
		return os.WriteFile(complete, nil, 0o644)
	})
}

// Install returns the bin folder of conda-forge packages such as "postgresql=16", which it installs in the cache once.
func Install(specs ...string) (string, error) {
	prefix, err := cached(strings.ReplaceAll(strings.Join(specs, "+"), "=", "-"), func(prefix string) error {
		if _, err := exec.LookPath("micromamba"); err != nil {
			return fmt.Errorf("%s is %w: put micromamba on PATH (it is a package of conda-forge, and of Homebrew), and the tests install the rest",
				specs[0], ErrUnavailable)
		}
		args := []string{"create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"}
		return download(specs[0], exec.Command("micromamba", append(args, specs...)...))
	})
	return filepath.Join(prefix, "bin"), err
}

// gatewayBinary is $PGWEIR_GATEWAY, or else bin/gateway once it is up to date.
var gatewayBinary = sync.OnceValues(func() (string, error) {
	if path := os.Getenv("PGWEIR_GATEWAY"); path != "" {
		return path, nil
	}
	root, err := Root()
	if err != nil {
		return "", err
	}
	return filepath.Join(root, "bin", "gateway"), exclusively("build", func() error {
		return run(exec.Command("make", "-C", root, "build"))
	})
})

// Binary returns the path of the built gateway.
func Binary(tb testing.TB) string {
	tb.Helper()
	path, err := gatewayBinary()
	Must(tb, err)
	return path
}

// RaceBinary returns the path of a gateway with the race detector: $PGWEIR_RACE_GATEWAY, or else bin/gateway-race once it is up to date.
func RaceBinary(tb testing.TB) string {
	tb.Helper()
	if path := os.Getenv("PGWEIR_RACE_GATEWAY"); path != "" {
		return path
	}
	root, err := Root()
	Must(tb, err)
	Must(tb, run(exec.Command("make", "-C", root, "bin/gateway-race")))
	return filepath.Join(root, "bin", "gateway-race")
}

// Command returns a command that ignores the PG variables of the developer's environment.
func Command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	for _, variable := range os.Environ() {
		if !strings.HasPrefix(variable, "PG") {
			command.Env = append(command.Env, variable)
		}
	}
	command.Env = append(command.Env, "DO_NOT_TRACK=1", "AWS_EC2_METADATA_DISABLED=true")
	return command
}

// ExitCode runs a command to its end, and returns its exit code and all that it printed.
func ExitCode(tb testing.TB, command *exec.Cmd) (int, string) {
	tb.Helper()
	p, err := StartProcess(command, syscall.SIGKILL)
	Must(tb, err)
	if !await(p.Exited) {
		Must(tb, errors.Join(fmt.Errorf("%s did not exit:\n%s", command, p.Log()), p.Stop(syscall.SIGKILL)))
	}
	return command.ProcessState.ExitCode(), p.Log()
}
