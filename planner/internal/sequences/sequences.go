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
		return []*function.Function{declare(f.nextval, types.Int8, types.Text)}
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
func (f Finder) relation(ctx context.Context, text string) (plan.Table, error) {
	if oid, err := strconv.ParseUint(text, 10, 32); err == nil {
		return f.Scope.ByOID(ctx, uint32(oid))
	}
	name, ok := parser.SplitQualifiedName(text)
	if !ok {
		return nil, sqlerr.New(sqlerr.InvalidName, "invalid name syntax")
	}
	return f.Scope.Table(ctx, name)
}

// Find returns the sequence of a name or an oid.
func (f Finder) Find(ctx context.Context, text string) (catalog.Sequence, error) {
	table, err := f.relation(ctx, text)
	if err != nil {
		return nil, err
	}
	if sequence, ok := table.(catalog.Sequence); ok {
		return sequence, nil
	}
	return nil, sqlerr.New(sqlerr.WrongObjectType, "%q is not a sequence", table.Name().Table)
}

type found struct {
	text     string
	sequence catalog.Sequence
}

// argument finds the sequence of a call, which is usually that of the call before. moves names a function that changes it.
func (f Finder) argument(c *function.Call, text types.Datum, moves string) (catalog.Sequence, error) {
	if last, ok := c.Cache.(found); ok && last.text == text {
		return last.sequence, nil
	}
	sequence, err := f.Find(c.Context, text.(string))
	if err != nil {
		return nil, err
	}
	if readOnly, _ := c.Env.Setting("transaction_read_only"); moves != "" && readOnly == "on" && !catalog.IsTemporary(sequence.Name()) {
		return nil, sqlerr.New(sqlerr.ReadOnlySQLTransaction, "cannot execute %s() in a read-only transaction", moves)
	}
	c.Cache = found{text.(string), sequence}
	return sequence, nil
}

func (f Finder) nextval(c *function.Call, args []types.Datum) (types.Datum, error) {
	sequence, err := f.argument(c, args[0], "nextval")
	if err != nil {
		return nil, err
	}
	return sequence.Next()
}

func (f Finder) currval(c *function.Call, args []types.Datum) (types.Datum, error) {
	sequence, err := f.argument(c, args[0], "")
	if err != nil {
		return nil, err
	}
	return sequence.Current()
}

func (f Finder) setval(c *function.Call, args []types.Datum) (types.Datum, error) {
	sequence, err := f.argument(c, args[0], "setval")
	if err != nil {
		return nil, err
	}
	return args[1], sequence.Set(args[1].(int64), len(args) < 3 || args[2].(bool))
}

func (f Finder) lastval(*function.Call, []types.Datum) (types.Datum, error) {
	sequence, err := f.Scope.LastSequence()
	if err != nil {
		return nil, err
	} else if sequence == nil {
		return nil, sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, "lastval is not yet defined in this session")
	}
	return sequence.Current()
}
