package session

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// withPasswords are the objects whose CREATE and ALTER may hold a password in PostgreSQL. Unless an extension
// takes such a statement it is refused, but whoever comes from postgres_fdw will try one.
var withPasswords = []string{"user mapping", "user", "role", "group", "server", "subscription", "foreign data wrapper"}

// pathSecret finds the secret in s3://key:secret@bucket, also where a name was cut before the @. No match
// can leave the string, name or comment that it starts in, so none hides a statement from the audit log.
var pathSecret = regexp.MustCompile("(?i)(s3[an]?://[\\w.-]*:)[^@\\s'\"`*$]+")

// withoutSecrets returns what may be shown of a statement, if that is not its text.
func withoutSecrets(node plan.Node, text string) (string, bool) {
	switch node := node.(type) {
	case extensions.Confidential:
		return node.Redacted(), true
	case *plan.Unbound:
		if start := startBeforeSecret(text); start != "" {
			return strings.ToUpper(start) + " " + catalog.Mask, true
		}
	}
	if shown := maskPaths(text); shown != text {
		return strings.TrimSuffix(shown, ";"), true
	}
	return "", false
}

// recordable returns the statement without its secrets.
func (p parsed) recordable() string {
	if p.secret {
		return p.masked
	}
	return p.place.Text
}

// redacted returns the message without the secrets of its statements.
func redacted(message string, statements []parsed) string {
	for _, p := range slices.Backward(statements) {
		if p.secret {
			message = message[:p.place.Offset] + p.masked + message[p.place.Offset+len(strings.TrimSuffix(p.place.Text, ";")):]
		}
	}
	return message
}

// startBeforeSecret returns the first words of a statement that may hold a password, and "" for any other.
func startBeforeSecret(text string) string {
	c := parser.NewCursor(parser.Statement{Text: text})
	if c.Peek("do") && mentionsSecret(text) {
		return "do"
	} else if !c.Peek("create") && !c.Peek("alter") {
		return ""
	}
	verb := c.Name()
	if i := slices.IndexFunc(withPasswords, func(object string) bool { return c.Peek(strings.Fields(object)...) }); i >= 0 {
		return verb + " " + withPasswords[i]
	}
	if c.Accept("or", "replace"); (c.Peek("function") || c.Peek("procedure")) && mentionsSecret(text) {
		return verb + " " + c.Name()
	}
	return ""
}

// mayHoldSecret is for a statement that PostgreSQL's grammar took and the gateway then refused, or did
// not look at. No parser has looked for its secrets.
func mayHoldSecret(text string, err error) bool {
	return (sqlerr.Is(err, sqlerr.FeatureNotSupported) || sqlerr.Is(err, sqlerr.InFailedSQLTransaction)) && mentionsSecret(text)
}

func mentionsSecret(text string) bool {
	text = strings.ToLower(text)
	return strings.Contains(text, "password") || strings.Contains(text, "secret") || strings.Contains(text, "connection")
}

func maskPaths(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	return pathSecret.ReplaceAllString(text, "${1}"+catalog.Mask)
}

// withoutPathSecrets masks the paths that an error quotes.
func withoutPathSecrets(err error) error {
	if err == nil {
		return nil
	}
	masked := sqlerr.From(err).WithoutCause()
	if masked.Message = maskPaths(masked.Message); masked.Message == sqlerr.From(err).Message {
		return err
	}
	return masked
}
