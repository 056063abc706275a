package extensions

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/planner"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/types"
)

// Hooks takes what one extension injects, during its Install. Every hook is called from many
// sessions at once, and a panic in one fails that statement alone.
type Hooks struct {
	set  *Set
	info Info
	host Host
	// options are the keys that the extension has asked for.
	options []string
}

// Folder returns the absolute path of a folder for the extension's own files, inside the data folder. It may not exist yet.
func (h *Hooks) Folder() string { return filepath.Join(h.host.Folder, h.info.Name) }

func (h *Hooks) note(hook string) { h.info.Hooks = append(h.info.Hooks, hook) }

// Parser adds a parser, which sees each statement before those that were added earlier.
// claims are the leading keywords of each statement that it takes, such as "create catalog".
// They are listed, and checked for overlaps. The parser sees other statements too, and may rewrite them.
func (h *Hooks) Parser(build parser.Builder, claims ...string) {
	var listed []string
	for _, keywords := range claims {
		listed = append(listed, h.claim(keywords))
	}
	if len(listed) == 0 {
		h.note("parser")
	} else {
		h.note("parser (" + strings.Join(listed, ", ") + ")")
	}
	h.set.Parsers = append(h.set.Parsers, parser.Link{Name: h.info.Name, Build: build})
}

// Rewrite rewrites a plan. It returns the node that it was given when it has nothing to do.
type Rewrite func(ctx context.Context, s Session, n plan.Node) (plan.Node, error)

// ResolutionRule adds a rule that is offered each plan.UnresolvedTable and plan.UnresolvedFunction,
// and then the whole plan until nothing changes.
func (h *Hooks) ResolutionRule(name string, rewrite Rewrite) {
	h.addRule(&h.set.Rules.Resolution, "resolution", name, rewrite)
}

// PostHocRule adds a rule that runs once, after resolution.
func (h *Hooks) PostHocRule(name string, rewrite Rewrite) {
	h.addRule(&h.set.Rules.PostHoc, "post-hoc", name, rewrite)
}

// OptimizerRule adds a rule that runs with the built-in ones. It must not change a plan's meaning.
func (h *Hooks) OptimizerRule(name string, rewrite Rewrite) {
	h.addRule(&h.set.Rules.Optimizer, "optimizer", name, rewrite)
}

func (h *Hooks) addRule(rules *[]planner.Rule, phase, name string, rewrite Rewrite) {
	h.note(phase + " rule " + name)
	*rules = append(*rules, planner.Rule{Name: name, Apply: func(ctx context.Context, s planner.Session, n plan.Node) (plan.Node, error) {
		return rewrite(ctx, s.(Session), n)
	}})
}

// CheckRule adds a rule that sees the analyzed plan, and may refuse it.
func (h *Hooks) CheckRule(name string, check func(ctx context.Context, s Session, n plan.Node) error) {
	h.note("check rule " + name)
	h.set.Rules.Check = append(h.set.Rules.Check, planner.Check{Name: name, Apply: func(ctx context.Context, s planner.Session, n plan.Node) error {
		return check(ctx, s.(Session), n)
	}})
}

// Command runs one of an extension's statements.
type Command func(ctx context.Context, s Session, run plan.Runner) (Outcome, error)

// Outcome is the result of a Command: its Tag, such as "CREATE CATALOG", and Rows that match its node's Columns.
type Outcome = planner.Outcome

// Strategy says how the extension's own nodes run. choose returns nil for a node that is not one.
func (h *Hooks) Strategy(name string, choose func(n plan.Node) Command) {
	h.note("strategy " + name)
	h.set.Strategies = append(h.set.Strategies, planner.Strategy{Name: name, Plan: func(n plan.Node) planner.Command {
		command := choose(n)
		if command == nil {
			return nil
		}
		return func(ctx context.Context, s planner.Session, run plan.Runner) (planner.Outcome, error) {
			return command(ctx, s.(Session), run)
		}
	}})
}

// Function adds a scalar function (with Eval) or a table function (with Rows).
// It replaces an earlier one of the same name and arguments.
//
// Rows implies the Kind, and Out implies the Result. A function that reads a setting, the State or anything
// else beside its arguments must say so by its Volatility.
func (h *Hooks) Function(f *function.Function) {
	h.own("function " + f.Signature())
	h.set.Functions = append(h.set.Functions, completed(*f))
}

// completed fills in the fields that others imply.
func completed(f function.Function) *function.Function {
	if f.Rows != nil {
		f.Kind = function.SetReturning
	}
	if f.Result == 0 && len(f.Out) == 1 {
		f.Result = f.Out[0].Type.OID
	} else if f.Result == 0 && len(f.Out) > 1 {
		f.Result = types.Record
	}
	return &f
}

// CatalogType adds a kind of catalog. It replaces an earlier one of the same name.
func (h *Hooks) CatalogType(kind catalog.Type) {
	h.own("catalog type " + kind.Name)
	h.set.CatalogTypes = append(h.set.CatalogTypes, kind)
}

// TableProvider adds a name for CREATE TABLE … USING in the default catalog. It replaces an earlier one of the same name.
func (h *Hooks) TableProvider(provider catalog.TableProvider) {
	h.own("table provider " + provider.Name)
	h.set.TableProviders = append(h.set.TableProviders, provider)
}

// CatalogExtension wraps the default catalog, and the catalog extensions that were added earlier.
func (h *Hooks) CatalogExtension(extension catalog.Extension) {
	h.note("catalog extension")
	h.set.CatalogExtensions = append(h.set.CatalogExtensions, extension)
}

// Setting is a run-time parameter, for SET, SHOW and Session.Setting.
type Setting struct {
	// Name is in lower case and has a prefix, as in "delta.retention_check".
	Name string
	// Type is types.Bool, whose values read "on" and "off", types.Int4, or types.Text.
	Type                 types.OID
	Default, Description string
	// Check may refuse a value of the right type. It is optional.
	Check func(value string) error
}

// Setting adds a run-time parameter.
func (h *Hooks) Setting(setting Setting) {
	h.note("setting " + setting.Name)
	h.set.Settings = append(h.set.Settings, setting)
}
