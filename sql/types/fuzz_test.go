package types_test

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
)

// inputTypes returns every type that has values, by name, and some with modifiers.
func inputTypes(f *testing.F) map[string]types.Type {
	all := map[string]types.Type{"record": types.RecordOf(types.Field{Type: types.Of(types.Int4)}, types.Field{Type: types.Of(types.Text).Array()})}
	const firstUserOID = 16384
	for oid := range types.OID(firstUserOID) {
		if typ := types.Of(oid); typ.HasValues() && typ.Scalar().OID != types.Record {
			all[oid.Name()] = typ
		}
	}
	for name := range strings.FieldsSeq("numeric(5,2) numeric(3,-2) varchar(3) bpchar(3)[] time(1) timestamp(0) timestamptz(2)") {
		all[name] = typeNamed(f, name)
	}
	return all
}

// fuzzInput starts from the recorded inputs. It gives check a type and what read makes of some bytes.
func fuzzInput(f *testing.F, seed func(types.Codec, string) []byte, read func(types.Codec, []byte, *types.Format) (types.Datum, error)) {
	byName := inputTypes(f)
	names := slices.Sorted(maps.Keys(byName))
	recorded, err := os.ReadFile("testdata/inputs.tsv")
	if err != nil {
		f.Fatal(err)
	}
	recorded = append(recorded, "jsonb\t{\"a\": [1e3, null, \"\\u00e9\"]}\njsonpath\t$.a[*] ? (@ > 1)\ntimestamp(0)\t294276-12-31 23:59:59.9\ninet\t::1/64\nint2vector\t1 2\n"...)
	for line := range strings.Lines(string(recorded)) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		if i := slices.Index(names, fields[0]); i >= 0 {
			f.Add(uint8(i), seed(byName[fields[0]].Codec(), fields[1]))
		}
	}
	format := types.DefaultFormat()
	if format.Zone, err = datetime.LoadZone("America/New_York"); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, which uint8, data []byte) {
		typ := byName[names[int(which)%len(names)]]
		codec := typ.Codec()
		value, err := read(codec, data, format)
		if err != nil {
			if sqlerr.From(err).Code == sqlerr.InternalError {
				t.Fatalf("%s %q: %v", typ, data, err)
			}
			return
		}
		text := string(codec.AppendText(nil, value, format))
		if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
			t.Fatalf("%s %q prints as %q", typ, data, text)
		}
		// The engine and the warehouse keep values in their binary form.
		again, err := codec.Decode(codec.AppendBinary(nil, value))
		if err != nil || string(codec.AppendText(nil, again, format)) != text {
			t.Fatalf("%s %q is %s, and after its binary form %v, %v", typ, data, text, again, err)
		}
		if typ.Ordered() && (codec.Compare(value, again) != 0 || !slices.Equal(codec.AppendKey(nil, value), codec.AppendKey(nil, again))) {
			t.Fatalf("%s %q differs from itself", typ, data)
		}
	})
}

func FuzzTextInput(f *testing.F) {
	fuzzInput(f, func(_ types.Codec, text string) []byte { return []byte(text) },
		func(codec types.Codec, data []byte, format *types.Format) (types.Datum, error) {
			// The session checks the encoding first.
			return codec.Parse(strings.ToValidUTF8(strings.ReplaceAll(string(data), "\x00", ""), ""), format)
		})
}

func FuzzBinaryInput(f *testing.F) {
	fuzzInput(f, func(codec types.Codec, text string) []byte {
		value, err := codec.Parse(text, types.DefaultFormat())
		if err != nil {
			return nil
		}
		return codec.AppendBinary(nil, value)
	}, func(codec types.Codec, data []byte, _ *types.Format) (types.Datum, error) { return codec.Decode(data) })
}
