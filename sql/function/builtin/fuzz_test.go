package builtin_test

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/pgweir/pgweir/sql/function/builtin"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// fuzzCalls calls each function on a value and a text in the function's own small language. The rest of a call's
// arguments follow its signature. Whatever they are, the call gives valid text or an error that has a SQLSTATE.
func fuzzCalls(f *testing.F, calls ...string) {
	registry := builtin.Registry()
	f.Fuzz(func(t *testing.T, value, program string) {
		if both := value + " " + program; !utf8.ValidString(both) || strings.Contains(both, "\x00") {
			return
		}
		// Some patterns take ages by their nature. They must stop when told to.
		ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		defer cancel()
		session := recordedSession{ctx: ctx, format: types.DefaultFormat()}
		for _, call := range calls {
			words := strings.Fields(call)
			got, err := session.answer(registry, words[0], slices.Concat([]string{value, program}, words[1:]))
			if err != nil && !errors.Is(err, context.DeadlineExceeded) && sqlerr.From(err).Code == sqlerr.InternalError || !utf8.ValidString(got) {
				t.Fatalf("%s gives %q, %v", call, got, err)
			}
		}
	})
}

func FuzzTemplates(f *testing.F) {
	recorded, err := os.ReadFile("testdata/formatting.tsv")
	if err != nil {
		f.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(recorded)), "\n")[1:] {
		fields := strings.Split(line, "\t")
		f.Add(fields[1], fields[2])
	}
	fuzzCalls(f, "to_char(timestamp,text)", "to_char(timestamptz,text)", "to_char(interval,text)", "to_date(text,text)",
		"to_timestamp(text,text)", "to_char(numeric,text)", "to_char(int4,text)", "to_char(int8,text)", "to_char(float4,text)",
		"to_char(float8,text)", "to_number(text,text)")
}

func FuzzPatterns(f *testing.F) {
	for _, pattern := range []string{
		`^(a|é)*?(\w+)\s\2$`, `(?ix) [[:alpha:][.-.]a-z\d]{1,3} # c`, `(?<=a)(?!b)\m\x41\u00e9\y`, `***=a(`, `%#"a_#"%`, `\1\&`,
	} {
		f.Add("aé word word\nA", pattern)
	}
	fuzzCalls(f, "~(text,text)", "~~*(text,text)", "regexp_matches(text,text,text) g", `regexp_replace(text,text,text,text) <\1\&> gn`,
		"regexp_replace(text,text,text) x", "regexp_split_to_array(text,text)", "substring(text,text,text) #")
}

func FuzzJSONPath(f *testing.F) {
	for _, path := range []string{
		`strict $.a[0 to last, 1].**{1 to 2}.type()`, `lax $.* ? (@ like_regex "^é" flag "i" || !exists(@.b) && (@ > $x) is unknown)`,
		`-$.a[*].double().abs() % 0x1F / 1.5e1`, `$.keyvalue()."k\u00e9y" starts with "a"`,
	} {
		f.Add(`{"a": [1, -2.5, "3", null, {"b": true}], "c": "é"}`, path)
	}
	fuzzCalls(f, `jsonb_path_query(jsonb,jsonpath,jsonb,bool) {"x":1} f`, "@@(jsonb,jsonpath)", "#>(json,_text)", "#-(jsonb,_text)")
}
