package system

import (
	"net/netip"
	"strings"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// registerAliases implements the casts of the reg* types as those of oid, which they must follow, and to_regclass and its kin.
func registerAliases(t define.Table) {
	same := func(_ *function.Call, args []types.Datum) (types.Datum, error) { return args[0], nil }
	for _, alias := range types.Aliases() {
		for _, integer := range []types.OID{types.Int4, types.Int8} {
			t.Cast(alias, integer, t.Registry.Cast(types.ObjectID, integer).Eval).Local()
		}
		for _, integer := range []types.OID{types.Int2, types.Int4, types.Int8} {
			t.Cast(integer, alias, t.Registry.Cast(integer, types.ObjectID).Eval).Local()
		}
		t.Cast(alias, types.ObjectID, same).Local()
		t.Cast(types.ObjectID, alias, same).Local()
		t.Func("to_"+alias.Name()+"(text)", toAlias).Local()
	}
	for from, to := range map[types.OID]types.OID{
		types.RegProc: types.RegProcedure, types.RegProcedure: types.RegProc,
		types.RegOper: types.RegOperator, types.RegOperator: types.RegOper, types.NodeTree: types.Text,
	} {
		t.Cast(from, to, same).Local()
	}
	t.Cast(types.Inet, types.Text, function.Pure1(netip.Prefix.String)).Local()
	t.Func("host(inet)", function.Pure1(func(p netip.Prefix) string { return p.Addr().String() })).Local()
	t.Cast(types.Text, types.RegClass, readAlias).Local()
	t.Cast(types.Varchar, types.RegClass, readAlias).Local()
	t.Func("regclass(text)", readAlias).Local()
}

func readAlias(c *function.Call, args []types.Datum) (types.Datum, error) {
	return c.Result.Codec().Parse(args[0].(string), c.Env.Format())
}

// toAlias gives NULL for a name that means nothing. Only a type's name can be a syntax error.
func toAlias(c *function.Call, args []types.Datum) (types.Datum, error) {
	oid, err := readAlias(c, args)
	if err == nil {
		return oid, nil
	}
	code := sqlerr.From(err).Code
	if code != sqlerr.SyntaxError && code != sqlerr.InsufficientPrivilege &&
		(strings.HasPrefix(string(code), "42") || strings.HasPrefix(string(code), "22") || code == sqlerr.InvalidSchemaName) {
		return nil, nil
	}
	return nil, err
}
