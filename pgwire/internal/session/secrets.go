package session

import (
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/plan"
)

// withPasswords are the objects whose CREATE and ALTER may hold a password in PostgreSQL. Unless an extension
// takes such a statement it is refused, but whoever comes from postgres_fdw will try one.
var withPasswords = []string{"user mapping", "user", "role", "group", "server", "subscription", "foreign data wrapper"}

// withoutSecrets returns what may be shown of a statement, if that is not its text.
func (p parsed) withoutSecrets() (string, bool) {
	switch node := p.node.(type) {
	case extensions.Confidential:
		return node.Redacted(), true
	case *plan.Unbound:
		c := parser.NewCursor(parser.Statement{Text: p.place.Text})
		if !c.Peek("create") && !c.Peek("alter") {
			break
		}
		verb := c.Name()
		if i := slices.IndexFunc(withPasswords, func(object string) bool { return c.Peek(strings.Fields(object)...) }); i >= 0 {
			return strings.ToUpper(verb+" "+withPasswords[i]) + " " + catalog.Mask, true
		}
	}
	return "", false
}
