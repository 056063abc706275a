package harness

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// localeEnv returns the variables with which a program finds locales such as "en_US.UTF-8".
// macOS has them all. Few Linux machines do, so there they are compiled into the cache once.
func localeEnv(locales []string) ([]string, error) {
	if len(locales) == 0 || runtime.GOOS != "linux" {
		return nil, nil
	}
	cache, err := cacheDir()
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(cache, "locales")
	return []string{"LOCPATH=" + dir}, exclusively("locales", func() error {
		for _, locale := range locales {
			if err := compileLocale(locale, filepath.Join(dir, locale)); err != nil {
				return err
			}
		}
		return nil
	})
}

func compileLocale(locale, dir string) error {
	complete := filepath.Join(dir, ".complete")
	if _, err := os.Stat(complete); err == nil {
		return nil
	}
	language, charset, _ := strings.Cut(locale, ".")
	if _, err := os.Stat(filepath.Join("/usr/share/i18n/locales", language)); err != nil {
		return fmt.Errorf("the source of locale %s is %w: install it (on Debian, the package locales)", language, ErrUnavailable)
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	if err := run(exec.Command("localedef", "--inputfile", language, "--charmap", charset, dir)); err != nil {
		return err
	}
	return os.WriteFile(complete, nil, 0o644)
}
