package builtin_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// TestCalls runs testdata/calls, which has PostgreSQL 16's answers. A line has three fields:
// a signature, followed by the actual argument and result types if it is polymorphic; the arguments,
// or an aggregate's rows of them; and the result, a set's rows, or the error. Values are text in JSON.
func TestCalls(t *testing.T) {
	registry := builtin.Registry()
	files, err := filepath.Glob("testdata/calls/*.tsv")
	if err != nil || len(files) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			content, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			for line := range strings.Lines(string(content)) {
				fields := strings.Split(line, "\t")
				c := newCallCase(t, registry, fields[0])
				got, err := c.run(c.decode(fields[1]).([]any))
				if err != nil {
					got = fmt.Sprintf("ERROR %s: %v", sqlerr.From(err).Code, err)
				}
				if !reflect.DeepEqual(got, c.decode(fields[2])) {
					t.Errorf("%sgot %q", line, got)
				}
			}
		})
	}
}

type defaultSession struct{ function.Env }

func (defaultSession) Format() *types.Format { return types.DefaultFormat() }

type callCase struct {
	t    *testing.T
	f    *function.Function
	call *function.Call
}

func newCallCase(t *testing.T, registry *function.Registry, head string) callCase {
	typesOf := func(list string) (all []types.Type) {
		for name := range strings.FieldsSeq(strings.NewReplacer(",", " ", ")", "").Replace(list)) {
			oid, _ := types.ByName(name)
			all = append(all, types.Of(oid))
		}
		return all
	}
	signature, actual, _ := strings.Cut(head, " ")
	name, declared, _ := strings.Cut(signature, "(")
	for _, f := range slices.Concat(registry.Functions(name), registry.Operators(name)) {
		args := typesOf(declared)
		if !slices.EqualFunc(f.Args, args, func(oid types.OID, t types.Type) bool { return oid == t.OID }) {
			continue
		}
		call := &function.Call{Context: t.Context(), Env: defaultSession{}, Args: args, Result: types.Of(f.Result)}
		if all := typesOf(actual); all != nil {
			call.Args, call.Result = all[:len(all)-1], all[len(all)-1]
		}
		if f.Result == types.Record {
			call.Result.Fields = f.Out
		}
		return callCase{t, f, call}
	}
	t.Fatalf("no function %s", signature)
	return callCase{}
}

func (c callCase) decode(text string) (v any) {
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		c.t.Fatal(err)
	}
	return v
}

func (c callCase) parse(texts []any) []types.Datum {
	args := make([]types.Datum, len(texts))
	for i, text := range texts {
		if text == nil {
			continue
		}
		var err error
		if args[i], err = c.call.Args[i].Codec().Parse(text.(string), types.DefaultFormat()); err != nil {
			c.t.Fatal(err)
		}
	}
	return args
}

func (c callCase) run(input []any) (any, error) {
	show := func(t types.Type, d types.Datum, err error) any {
		if d == nil || err != nil {
			return nil
		}
		return string(t.Codec().AppendText(nil, d, types.DefaultFormat()))
	}
	switch {
	case c.f.Eval != nil:
		d, err := c.f.Eval(c.call, c.parse(input))
		return show(c.call.Result, d, err), err
	case c.f.Fold != nil:
		var rows [][]types.Datum
		for _, row := range input {
			rows = append(rows, c.parse(row.([]any)))
		}
		d, err := c.f.Fold(c.call, rows)
		return show(c.call.Result, d, err), err
	}
	columns, rows := c.call.Result.Fields, []any{}
	if columns == nil {
		columns = []types.Field{{Type: c.call.Result}}
	}
	for row, err := range c.f.Rows(c.call, c.parse(input)) {
		if err != nil {
			return nil, err
		}
		var texts []any
		for i, d := range row {
			texts = append(texts, show(columns[i].Type, d, nil))
		}
		rows = append(rows, texts)
	}
	return rows, nil
}
