// Package access is the extension that keeps roles and what is granted to them, and holds every statement to that.
package access

import (
	"context"

	"github.com/pgweir/pgweir/catalog/system"
	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/store"
)

// Extension returns the extension "access".
func Extension() extensions.Extension { return extensions.New("access", install) }

func install(hooks *extensions.Hooks) error {
	state := hooks.State()
	hooks.Parser(newParser, "create role", "create user", "create group", "alter role", "alter user", "alter group",
		"drop role", "drop user", "drop group", "drop owned", "grant", "revoke")
	hooks.Strategy("roles and grants", func(n plan.Node) extensions.Command {
		if secret, ok := n.(*confidential); ok {
			n = secret.statement
		}
		node, ok := n.(*statement)
		if !ok {
			return nil
		}
		return func(ctx context.Context, s extensions.Session, _ plan.Runner) (extensions.Outcome, error) {
			return extensions.Outcome{Tag: node.tag}, node.run(ctx, session{s, state, node.tag})
		}
	})
	hooks.DefinitionListener(func(ctx context.Context, s extensions.Session, defined ddl.Statement) error {
		return session{s, state, defined.Tag()}.follow(ctx, defined)
	})
	hooks.Access(func(s extensions.Session) (system.Access, error) { return newView(state.Read(s), s.Catalogs().List()) })
	hooks.CheckRule("privileges", func(ctx context.Context, s extensions.Session, n plan.Node) error {
		return session{Session: s, state: state}.check(ctx, n)
	})
	hooks.Authority(extensions.Authority{
		Roles: func(e store.Entries) extensions.Roles { return directory{e} },
		Require: func(ctx context.Context, s extensions.Session, name plan.TableName, anyOf []string) error {
			g, err := session{Session: s, state: state}.guard()
			if err != nil {
				return err
			}
			return g.require(ctx, name, anyOf...)
		},
	})
	return nil
}

// statement is the node of each of this extension's statements.
type statement struct {
	plan.Leaf
	tag string
	run func(ctx context.Context, s session) error
}

func (n *statement) Columns() []plan.Column { return nil }

func (n *statement) WithChildren([]plan.Node) plan.Node { return n }

// IsPublic is true because each statement checks the rights that it needs.
func (n *statement) IsPublic() bool { return true }

// confidential is a statement that holds a password.
type confidential struct {
	*statement
	redacted string
}

func (n *confidential) WithChildren([]plan.Node) plan.Node { return n }

func (n *confidential) Redacted() string { return n.redacted }

// session is what the statement with a tag works on.
type session struct {
	extensions.Session
	state extensions.State
	tag   string
}

func (s session) read() store.Entries { return s.state.Read(s.Session) }

func (s session) edit(edit store.Edit) error { return s.state.Edit(s.Session, s.tag, edit) }
