// Package sequences has nextval and its kin. They stand outside the function table, since each is tied to one statement's catalogs.
package sequences

import (
	"context"
	"strconv"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// Finder finds the sequences of a statement.
type Finder struct{ Scope *catalog.Scope }

// Functions returns the overloads of a name, or nil.
func (f Finder) Functions(name string) []*function.Function {
	declare := func(eval function.Eval, result types.OID, args ...types.OID) *function.Function {
		return &function.Function{Name: name, Args: args, Result: result, Volatility: function.Volatile, Strict: true, Eval: eval}
	}
	switch name {
	case "nextval":
		nextval := declare(f.nextval, types.Int8, types.Text)
		nextval.Role = function.NextValue
		return []*function.Function{nextval}
	case "currval":
		return []*function.Function{declare(f.currval, types.Int8, types.Text)}
	case "setval":
		return []*function.Function{declare(f.setval, types.Int8, types.Text, types.Int8), declare(f.setval, types.Int8, types.Text, types.Int8, types.Bool)}
	case "lastval":
		return []*function.Function{declare(f.lastval, types.Int8)}
	}
	return nil
}

// relation reads a name or an oid, as regclass does.
func (f Finder) relation(ctx context.Context, env function.Env, text string) (plan.Table, error) {
	if oid, err := strconv.ParseUint(text, 10, 32); err == nil {
		stored, err := f.Scope.ByOID(ctx, uint32(oid))
		objects := env.Format().Objects
		if err == nil || objects == nil {
			return stored, err
		}
		if text = objects.Name(types.RegClass, uint32(oid)); text == "" {
			return nil, err
		}
	}
	name, ok := parser.SplitQualifiedName(text)
	if !ok {
		return nil, sqlerr.New(sqlerr.InvalidName, "invalid name syntax")
	}
	return f.Scope.Table(ctx, name)
}

// Find returns the sequence of a name or an oid. One of the built-in catalog is a catalog.Sequence.
func (f Finder) Find(ctx context.Context, env function.Env, text string) (plan.Table, error) {
	table, err := f.relation(ctx, env, text)
	if err == nil && table.Schema().Kind != "sequence" {
		return nil, sqlerr.New(sqlerr.WrongObjectType, "%q is not a sequence", table.Name().Table)
	}
	return table, err
}

// counter is a catalog.Sequence, or a mounted one.
type counter interface {
	Next() (int64, error)
	Current() (int64, error)
	Set(value int64, called bool) error
}

// mounted is a source's own sequence, for one statement.
type mounted struct {
	ctx   context.Context
	scope *catalog.Scope
	name  plan.TableName
}

func (m mounted) Next() (int64, error) { return m.scope.NextValue(m.ctx, m.name) }

func (m mounted) Set(value int64, called bool) error {
	return m.scope.SetValue(m.ctx, m.name, value, called)
}

func (m mounted) Current() (int64, error) { return 0, notSeen("currval", m.name.Catalog) }

// notSeen is for the numbers that a source has given a session: its defaults take them unseen, on any of its connections.
func notSeen(function, catalogName string) error {
	return sqlerr.Unsupported("%s in catalog %q", function, catalogName).WithHint("Use INSERT … RETURNING.")
}

type found struct {
	text     string
	sequence counter
}

// argument finds the sequence of a call, which is usually that of the call before. moves names a function that changes it.
func (f Finder) argument(c *function.Call, text types.Datum, moves string, anyOf ...string) (counter, error) {
	if last, ok := c.Cache.(found); ok && last.text == text {
		return last.sequence, nil
	}
	table, err := f.Find(c.Context, c.Env, text.(string))
	if err != nil {
		return nil, err
	}
	if readOnly, _ := c.Env.Setting("transaction_read_only"); moves != "" && readOnly == "on" && !catalog.IsTemporary(table.Name()) {
		return nil, sqlerr.New(sqlerr.ReadOnlySQLTransaction, "cannot execute %s() in a read-only transaction", moves)
	}
	if guard, ok := c.Env.(catalog.Guard); !ok {
		return nil, sqlerr.Unsupported("using a sequence here")
	} else if err := guard.Require(c.Context, table.Name(), anyOf...); err != nil {
		return nil, err
	}
	sequence, own := table.(counter)
	if !own {
		sequence = mounted{c.Context, f.Scope, table.Name()}
	}
	c.Cache = found{text.(string), sequence}
	return sequence, nil
}

func (f Finder) nextval(c *function.Call, args []types.Datum) (types.Datum, error) {
	sequence, err := f.argument(c, args[0], "nextval", "USAGE", "UPDATE")
	if err != nil {
		return nil, err
	}
	return sequence.Next()
}

func (f Finder) currval(c *function.Call, args []types.Datum) (types.Datum, error) {
	sequence, err := f.argument(c, args[0], "", "SELECT", "USAGE")
	if err != nil {
		return nil, err
	}
	return sequence.Current()
}

func (f Finder) setval(c *function.Call, args []types.Datum) (types.Datum, error) {
	sequence, err := f.argument(c, args[0], "setval", "UPDATE")
	if err != nil {
		return nil, err
	}
	return args[1], sequence.Set(args[1].(int64), len(args) < 3 || args[2].(bool))
}

func (f Finder) lastval(c *function.Call, _ []types.Datum) (types.Datum, error) {
	if current := c.Env.CurrentCatalog(); current != catalog.BuiltinName {
		return nil, notSeen("lastval", current)
	}
	sequence, err := f.Scope.LastSequence()
	if err != nil {
		return nil, err
	} else if sequence == nil {
		return nil, sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, "lastval is not yet defined in this session")
	}
	return sequence.Current()
}
