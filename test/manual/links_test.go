package manual_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/test/internal/harness"
)

var (
	link        = regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\w -]`)
)

func TestLinksLeadSomewhere(t *testing.T) {
	for _, page := range pages(t) {
		file := filepath.Join("../..", page)
		text, err := os.ReadFile(file)
		harness.Must(t, err)
		for _, found := range link.FindAllStringSubmatch(string(text), -1) {
			target, anchor := file, found[2]
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(file), found[1])
			}
			if _, err := os.Stat(target); err != nil || anchor != "" && !slices.Contains(anchors(t, target), anchor) {
				t.Errorf("%s: the link %s leads nowhere", page, found[0][1:])
			}
		}
	}
}

func anchors(t *testing.T, file string) (all []string) {
	text, err := os.ReadFile(file)
	harness.Must(t, err)
	for _, found := range heading.FindAllStringSubmatch(string(text), -1) {
		all = append(all, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-"))
	}
	return all
}
