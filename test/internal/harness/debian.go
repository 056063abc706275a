package harness

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// Unpack returns a folder with the files of a Debian package, without its dependencies. It fetches
// the package into the cache once, and changes nothing else on the machine.
func Unpack(name string) (string, error) {
	return cached("debian-"+name, func(dir string) error {
		if _, err := exec.LookPath("apt-get"); err != nil {
			return fmt.Errorf("the Debian package %s is %w: run the tests on Debian or Ubuntu", name, ErrUnavailable)
		}
		scratch, err := os.MkdirTemp("", "pgweir-apt")
		if err != nil {
			return err
		}
		defer os.RemoveAll(scratch)
		if err := os.MkdirAll(filepath.Join(scratch, "lists", "partial"), 0o755); err != nil {
			return err
		}
		// The machine's own lists may be missing or old, and only root can renew them.
		for _, args := range [][]string{{"update"}, {"download", name}} {
			apt := exec.Command("apt-get", append([]string{"-qq", "-o", "Dir::State::Lists=" + filepath.Join(scratch, "lists"), "-o", "Dir::Cache=" + scratch}, args...)...)
			apt.Dir = scratch
			if err := run(apt); err != nil {
				return err
			}
		}
		archives, _ := filepath.Glob(filepath.Join(scratch, "*.deb"))
		if len(archives) != 1 {
			return fmt.Errorf("apt-get gave %d archives for %s", len(archives), name)
		}
		return run(exec.Command("dpkg-deb", "--extract", archives[0], dir))
	})
}
