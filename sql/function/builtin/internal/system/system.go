// Package system implements the functions that tell of the gateway and the session. None is sent to a source.
package system

import (
	"crypto/rand"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/backend"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/value"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// Register defines the family.
func Register(t define.Table) {
	for signatures, eval := range map[string]function.Eval{
		"version()":             ofSession(version),
		"current_database()":    ofSession(function.Env.CurrentCatalog),
		"current_schema()":      ofSession(currentSchema),
		"current_schemas(bool)": currentSchemas,
		"getdatabaseencoding()": ofSession(func(function.Env) string { return "UTF8" }),
		"pg_client_encoding()":  ofSession(func(env function.Env) string { return setting(env, "client_encoding") }),

		"current_user() getpgusername()":                   ofSession(function.Env.User),
		"session_user()":                                   ofSession(func(env function.Env) string { return setting(env, "session_authorization") }),
		"current_setting(text) current_setting(text,bool)": currentSetting,

		"set_config(text,text,bool)":     setConfig,
		"format_type(oid,int4)":          formatType,
		"pg_typeof(any)":                 typeOf,
		"pg_input_is_valid(text,text)":   inputIsValid,
		"pg_input_error_info(text,text)": inputErrorInfo,
		"pg_size_pretty(int8)":           function.Pure1(func(n int64) string { return prettySize(numeric.FromInt(n)) }),
		"pg_size_pretty(numeric)":        function.Pure1(prettySize),
		"pg_size_bytes(text)":            function.Of1(sizeBytes),
	} {
		t.Func(signatures, eval).Local()
	}
	t.Func("gen_random_uuid()", randomUUID).LocalUnlessStored()
	registerAliases(t)
}

func ofSession[R any](f func(function.Env) R) function.Eval {
	return func(c *function.Call, _ []types.Datum) (types.Datum, error) { return f(c.Env), nil }
}

func setting(env function.Env, name string) string {
	text, _ := env.Setting(name)
	return text
}

func version(env function.Env) string {
	number, _, _ := strings.Cut(setting(env, "server_version"), " ")
	return fmt.Sprintf("PostgreSQL %s (pgweir) on %s-%s, compiled by %s, 64-bit", number, runtime.GOARCH, runtime.GOOS, runtime.Version())
}

func currentSchema(env function.Env) types.Datum {
	if path := env.SearchPath(); len(path) > 0 {
		return path[0]
	}
	return nil
}

func currentSchemas(c *function.Call, args []types.Datum) (types.Datum, error) {
	var names []types.Datum
	path := c.Env.SearchPath()
	withImplicit := args[0].(bool)
	if objects := c.Env.Format().Objects; withImplicit && objects != nil && !slices.Contains(path, "pg_temp") {
		if temporary, err := objects.Find(types.RegNamespace, "pg_temp"); err == nil {
			names = append(names, objects.Name(types.RegNamespace, temporary))
		}
	}
	if withImplicit && !slices.Contains(path, "pg_catalog") {
		names = append(names, "pg_catalog")
	}
	for _, name := range path {
		names = append(names, name)
	}
	return types.NewArray(names), nil
}

func currentSetting(c *function.Call, args []types.Datum) (types.Datum, error) {
	if text, found := c.Env.Setting(args[0].(string)); found {
		return text, nil
	}
	if missingOK := value.Optional(args, 1, false); missingOK {
		return nil, nil
	}
	if session, ok := c.Env.(backend.Session); ok {
		return nil, session.MissingSetting(args[0].(string))
	}
	return nil, sqlerr.New(sqlerr.UndefinedObject, `unrecognized configuration parameter "%s"`, args[0])
}

func setConfig(c *function.Call, args []types.Datum) (types.Datum, error) {
	if args[0] == nil {
		return nil, sqlerr.New(sqlerr.NullValueNotAllowed, "SET requires parameter name")
	}
	var text *string
	if args[1] != nil {
		text = new(args[1].(string))
	}
	if err := c.Env.SetSetting(args[0].(string), text, args[2] == true); err != nil {
		return nil, err
	}
	return setting(c.Env, args[0].(string)), nil
}

func randomUUID(*function.Call, []types.Datum) (types.Datum, error) {
	var id [16]byte
	_, err := rand.Read(id[:])
	id[6], id[8] = id[6]&0x0f|0x40, id[8]&0x3f|0x80 // version 4, variant 1
	return id, err
}
