package harness

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	sqlBlock     = regexp.MustCompile("(?s)```sql\n(.*?)```")
	statementEnd = regexp.MustCompile(`(?m);\s*(--.*)?$`)
)

// Examples returns the statements in the SQL blocks of a page, such as "docs/hive.md".
func Examples(tb testing.TB, page string) (statements []string) {
	root, err := Root()
	Must(tb, err)
	text, err := os.ReadFile(filepath.Join(root, page))
	Must(tb, err)
	for _, block := range sqlBlock.FindAllStringSubmatch(string(text), -1) {
		for _, statement := range statementEnd.Split(block[1], -1) {
			if statement = strings.TrimSpace(statement); statement != "" {
				statements = append(statements, statement)
			}
		}
	}
	return statements
}

// RunExamples runs those of a page, which must succeed. addresses are pairs of one in the page and one of the test's own.
func (c *Conn) RunExamples(page string, addresses ...string) {
	c.tb.Helper()
	statements, replacer := Examples(c.tb, page), strings.NewReplacer(addresses...)
	if len(statements) == 0 {
		c.tb.Errorf("%s has no examples", page)
	}
	for _, statement := range statements {
		c.Exec(replacer.Replace(statement))
	}
}
