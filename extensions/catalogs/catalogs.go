// Package catalogs is the extension that mounts, lists and switches catalogs in SQL.
package catalogs

import (
	"context"
	"strings"

	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// Extension returns the extension "catalogs".
func Extension() extensions.Extension { return extensions.New("catalogs", install) }

func install(hooks *extensions.Hooks) error {
	var claims []string
	for _, rule := range grammar {
		claims = append(claims, strings.Join(rule.keywords, " "))
	}
	hooks.Parser(newParser, claims...)
	hooks.Strategy("catalog statements", func(n plan.Node) extensions.Command {
		if s, ok := n.(interface{ command() extensions.Command }); ok {
			return s.command()
		}
		return nil
	})
	return nil
}

// action does a statement's work, and returns its rows.
type action func(ctx context.Context, s extensions.Session) ([][]types.Datum, error)

// statement is the node of each of this extension's statements.
type statement struct {
	plan.Leaf
	tag string
	// columns are all of type text.
	columns []string
	run     action
	// public says that the statement is not for superusers alone.
	public bool
}

func (n *statement) IsPublic() bool { return n.public }

// forAll opens a statement to every role.
func forAll(n *statement) *statement {
	n.public = true
	return n
}

func (n *statement) Columns() []plan.Column {
	var columns []plan.Column
	for _, name := range n.columns {
		columns = append(columns, plan.Column{Name: name, Type: types.Of(types.Text)})
	}
	return columns
}

func (n *statement) WithChildren([]plan.Node) plan.Node { return n }

func (n *statement) command() extensions.Command {
	return func(ctx context.Context, s extensions.Session, _ plan.Runner) (extensions.Outcome, error) {
		rows, err := n.run(ctx, s)
		return extensions.Outcome{Tag: n.tag, Rows: rows}, err
	}
}

// confidential is a statement whose text may hold a password.
type confidential struct {
	*statement
	redacted string
}

func (n *confidential) WithChildren([]plan.Node) plan.Node { return n }

func (n *confidential) Redacted() string { return n.redacted }

// rowless makes the node of a statement that returns no rows.
func rowless(tag string, run func(ctx context.Context, s extensions.Session) error) *statement {
	return &statement{tag: tag, run: func(ctx context.Context, s extensions.Session) ([][]types.Datum, error) {
		return nil, run(ctx, s)
	}}
}
