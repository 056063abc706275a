package builtin_test

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
)

// recordedSession has only the settings that the answers were recorded with.
type recordedSession struct {
	function.Env
	ctx    context.Context
	format *types.Format
}

func (s recordedSession) Format() *types.Format { return s.format }

func TestRecordedAnswers(t *testing.T) {
	zone, err := datetime.LoadZone("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	registry, session := builtin.Registry(), recordedSession{ctx: t.Context(), format: types.DefaultFormat()}
	session.format.Zone = zone
	for _, family := range []string{"numbers", "datetime", "formatting"} {
		data, err := os.ReadFile("testdata/" + family + ".tsv")
		if err != nil {
			t.Fatal(err)
		}
		for _, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
			fields := strings.Split(line, "\t")
			got, err := session.answer(registry, fields[0], fields[1:len(fields)-1])
			if err != nil {
				got = "ERROR " + string(sqlerr.From(err).Code)
			}
			if "["+got+"]" != fields[len(fields)-1] {
				t.Errorf("%s: got [%s] (%v)", line, got, err)
			}
		}
	}
}

// answer calls a function on texts, and prints its value, or its rows with a bar between them.
func (s recordedSession) answer(registry *function.Registry, signature string, texts []string) (string, error) {
	name, typeNames, _ := strings.Cut(strings.TrimSuffix(signature, ")"), "(")
	call := &function.Call{Context: s.ctx, Env: s}
	var oids []types.OID
	var args []types.Datum
	for i, typeName := range strings.Split(typeNames, ",") {
		oid, _ := types.ByName(typeName)
		arg, err := types.Of(oid).Codec().Parse(texts[i], s.format)
		if err != nil {
			return "", err
		}
		oids, args, call.Args = append(oids, oid), append(args, arg), append(call.Args, types.Of(oid))
	}
	overloads := slices.Concat(registry.Functions(name), registry.Operators(name))
	f := overloads[slices.IndexFunc(overloads, func(f *function.Function) bool { return slices.Equal(f.Args, oids) })]
	show := func(d types.Datum) string { return string(types.Of(f.Result).Codec().AppendText(nil, d, s.format)) }
	if f.Rows == nil {
		result, err := f.Eval(call, args)
		if err != nil || result == nil {
			return "NULL", err
		}
		return show(result), nil
	}
	var shown []string
	for row, err := range f.Rows(call, args) {
		if err != nil {
			return "", err
		}
		shown = append(shown, show(row[0]))
	}
	return strings.Join(shown, "|"), nil
}
