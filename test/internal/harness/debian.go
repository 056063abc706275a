package harness

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Unpack returns a folder with the files of Debian packages, without their dependencies. It fetches
// the packages into the cache once, and changes nothing else on the machine.
func Unpack(names ...string) (string, error) {
	name := strings.Join(names, "+")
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
		for _, args := range [][]string{{"update"}, append([]string{"download"}, names...)} {
			apt := exec.Command("apt-get", append([]string{"-qq", "-o", "Dir::State::Lists=" + filepath.Join(scratch, "lists"), "-o", "Dir::Cache=" + scratch}, args...)...)
			apt.Dir = scratch
			if err := download(name, apt); err != nil {
				return err
			}
		}
		archives, _ := filepath.Glob(filepath.Join(scratch, "*.deb"))
		if len(archives) != len(names) {
			return fmt.Errorf("apt-get gave %d archives for %s", len(archives), name)
		}
		for _, archive := range archives {
			if err := run(exec.Command("dpkg-deb", "--extract", archive, dir)); err != nil {
				return err
			}
		}
		return nil
	})
}
