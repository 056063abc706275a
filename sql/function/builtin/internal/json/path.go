package json

import (
	"bytes"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/value"
	"github.com/pgweir/pgweir/sql/internal/jsonpath"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/jsonb"
)

// registerPaths keeps the functions local, because a source's like_regex follows its own locale.
func registerPaths(t define.Table) {
	// The forms with _tz differ only in .datetime(), which is refused.
	signatures := func(name string) string {
		return name + "(jsonb,jsonpath,jsonb,bool) " + name + "_tz(jsonb,jsonpath,jsonb,bool)"
	}
	t.Func("@?(jsonb,jsonpath) "+signatures("jsonb_path_exists"), pathExists).Local()
	t.Func("@@(jsonb,jsonpath) "+signatures("jsonb_path_match"), pathMatch).Local()
	t.Func(signatures("jsonb_path_query_array"), func(c *function.Call, args []types.Datum) (types.Datum, error) {
		items, err := pathQuery(c, args)
		return jsonb.NewArray(items), unlessSilent(args, err)
	}).Local()
	t.Func(signatures("jsonb_path_query_first"), func(c *function.Call, args []types.Datum) (types.Datum, error) {
		items, err := pathQuery(c, args)
		if len(items) == 0 {
			return nil, unlessSilent(args, err)
		}
		return items[0], unlessSilent(args, err)
	}).Local()
	t.Rows(signatures("jsonb_path_query"), value.Table(1, func(c *function.Call, args []types.Datum) (rows []types.Datum, _ error) {
		items, err := pathQuery(c, args)
		for _, item := range items {
			rows = append(rows, item)
		}
		return rows, unlessSilent(args, err)
	})).Local()
}

type parsedPath struct {
	text []byte
	*jsonpath.Path
}

// pathArguments returns the path and its variables.
func pathArguments(c *function.Call, args []types.Datum) (*jsonpath.Path, jsonb.Value, error) {
	variables := value.Optional(args, 2, jsonb.NewObject(nil))
	if variables.Kind() != jsonb.Object {
		return nil, variables, invalid(`"vars" argument is not an object`).
			WithDetail(`Jsonpath parameters should be encoded as key-value pairs of "vars" object.`)
	}
	text := args[1].([]byte)
	if cached, ok := c.Cache.(parsedPath); ok && bytes.Equal(cached.text, text) {
		return cached.Path, variables, nil
	}
	path, err := jsonpath.Parse(string(text))
	if err == nil {
		c.Cache = parsedPath{bytes.Clone(text), path}
	}
	return path, variables, err
}

// unlessSilent drops an error that comes of the document, if the call asks for that. The operators do.
func unlessSilent(args []types.Datum, err error) error {
	if jsonpath.IsMismatch(err) && value.Optional(args, 3, true) {
		return nil
	}
	return err
}

func pathQuery(c *function.Call, args []types.Datum) ([]jsonb.Value, error) {
	path, variables, err := pathArguments(c, args)
	if err != nil {
		return nil, err
	}
	return path.Query(c.Context, args[0].(jsonb.Value), variables)
}

func pathExists(c *function.Call, args []types.Datum) (types.Datum, error) {
	path, variables, err := pathArguments(c, args)
	if err != nil {
		return nil, err
	}
	found, err := path.Exists(c.Context, args[0].(jsonb.Value), variables)
	if err != nil {
		return nil, unlessSilent(args, err)
	}
	return found, nil
}

func pathMatch(c *function.Call, args []types.Datum) (types.Datum, error) {
	items, err := pathQuery(c, args)
	switch err = unlessSilent(args, err); {
	case err != nil:
		return nil, err
	case len(items) == 1 && items[0].Kind() == jsonb.Bool:
		return items[0].Bool(), nil
	case len(items) == 1 && items[0].Kind() == jsonb.Null || value.Optional(args, 3, true):
		return nil, nil
	}
	return nil, sqlerr.New(sqlerr.SingletonSQLJSONItemRequired, "single boolean result is expected")
}
