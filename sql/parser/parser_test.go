package parser

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	pg_query "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

var splitCases = map[string][]string{
	"":                                       nil,
	" ; -- a;\n ;/* b /* ; */ ; */":          nil,
	"select 1; select 2":                     {"select 1;", "select 2"},
	`select ';', ";", $a$;$$;$a$; x`:         {`select ';', ";", $a$;$$;$a$;`, "x"},
	`select E'\';', '\'; x`:                  {`select E'\';', '\';`, "x"},
	"select E'a' \n '\\';'; x":               {"select E'a' \n '\\';';", "x"},
	"select a$b$; select $b$;$b$":            {"select a$b$;", "select $b$;$b$"},
	"select 1+-- ;\n2.e+3; x":                {"select 1+-- ;\n2.e+3;", "x"},
	"vacuum delta.`/a/*;'--`; select 1":      {"vacuum delta.`/a/*;'--`;", "select 1"},
	"a (b; c); d":                            {"a (b; c);", "d"},
	"f begin atomic case 1 end; b; end; end": {"f begin atomic case 1 end; b; end;", "end"},
	"select 1; select 'a; b":                 {"select 1;", "select 'a; b"},
}

func TestSplit(t *testing.T) {
	for message, want := range splitCases {
		statements, err := Split(message)
		var got []string
		for _, s := range statements {
			got = append(got, s.Text)
			if !strings.HasPrefix(message[s.Offset:], s.Text) {
				t.Errorf("%q: %q is not at %d", message, s.Text, s.Offset)
			}
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("Split(%q) = %q, %v; want %q", message, got, err, want)
		}
	}
	for _, message := range []string{"select '\x00'", "select '\xff'", "select '\xe2\x82"} {
		if _, err := Split(message); !sqlerr.Is(err, sqlerr.CharacterNotInRepertoire) {
			t.Errorf("Split(%q): %v", message, err)
		}
	}
}

// The depth check is sound only if the scanner hides no token that the grammar sees.
func FuzzScannerAgreesWithPostgres(f *testing.F) {
	for message := range splitCases {
		f.Add(message)
	}
	f.Add(`select U&"a""b", u&'x', b'01', n'a', 0x1F, 1_000, .5e-3, a=-1, a@-b, $1::int[]`)
	f.Add("''--\n'' ..0 B'0''0'")
	f.Fuzz(func(t *testing.T, text string) {
		if CheckEncoding(text) != nil {
			return
		}
		ours := map[int]bool{}
		for s := (scanner{text: text}); s.at < len(text); {
			ours[s.next().start] = true
		}
		theirs, err := pg_query.Scan(text)
		if err != nil {
			return
		}
		for _, token := range theirs.Tokens {
			comment := token.Token == pg_query.Token_C_COMMENT || token.Token == pg_query.Token_SQL_COMMENT
			if !comment && !ours[int(token.Start)] {
				t.Fatalf("%q: no token starts at %d", text, token.Start)
			}
		}
	})
}

func TestDepth(t *testing.T) {
	repeat := strings.Repeat
	shapes := map[string]func(n int) string{
		"terms":       func(n int) string { return "select 1" + repeat("+1", n) },
		"casts":       func(n int) string { return "select 1" + repeat("::int", n) },
		"unions":      func(n int) string { return "select 1, 2" + repeat(" union all select 1, 2", n) },
		"joins":       func(n int) string { return "select from a" + repeat(" join b on x and y", n) },
		"nots":        func(n int) string { return "select " + repeat("not ", n) + "true" },
		"signs":       func(n int) string { return "select " + repeat("+", n) + "a" },
		"parentheses": func(n int) string { return "select " + repeat("(", n) + "1" + repeat(")", n) },
		"subqueries":  func(n int) string { return repeat("select (", n) + "1" + repeat(")", n) },
		"cases":       func(n int) string { return "select " + repeat("case when a then ", n) + "1" + repeat(" end", n) },
		"betweens":    func(n int) string { return "select a" + repeat(" between 1 and 2 isnull", n) },
		"keywords":    func(n int) string { return "select 1" + repeat(" + t.or", n) },
		"calls":       func(n int) string { return "select 1" + repeat(" + f(1, 2)", n) },
		"zones":       func(n int) string { return "select a" + repeat(" at time zone 'UTC'", n) },
		"backticks":   func(n int) string { return "select 1 ` 1" + repeat("+1", n) + " ` 1" },
		"labels": func(n int) string {
			return "select 1" + repeat(" union select 1 case"+repeat(" union select 1", 98)+" union select 1 end", n/100)
		},
		"nested chains": func(n int) string {
			return "select " + repeat("(", n/300) + "1" + repeat(repeat("+1", 300)+")", n/300)
		},
	}
	for name, shape := range shapes {
		if _, err := Chain()(Statement{Text: shape(600)}); err != nil {
			t.Errorf("600 %s: %v", name, err)
		}
		if _, err := Chain()(Statement{Text: shape(100_000)}); !sqlerr.Is(err, sqlerr.StatementTooComplex) {
			t.Errorf("100,000 %s: %v", name, err)
		}
	}
	for _, flat := range []string{
		"select 1 in (1" + repeat(", -1", 50_000) + ")",
		"values (1, 'a')" + repeat(", (1+1, 'b'::text)", 50_000),
		"select a = 0" + repeat(" or a = 1 and b between 1 and 2", 5000),
		"select case" + repeat(" when a = 1 then b + 1", 5000) + " end",
	} {
		if _, err := Chain()(Statement{Text: flat}); err != nil {
			t.Errorf("%.40s…: %v", flat, err)
		}
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"select 'é' frm t":               `42601 at 27: syntax error at or near "t"`,
		"select 1 +;":                    `42601 at 21: syntax error at or near ";"`,
		"select 1::float(99)":            "22023 at 27: precision for type float must be less than 54 bits",
		"explain (format json) select 1": "0A000 at 20: EXPLAIN (FORMAT JSON) is not supported",
		"explain (fast) select 1":        `42601 at 20: unrecognized EXPLAIN option "fast"`,
	} {
		_, err := Chain()(Statement{Text: text, Offset: 10})
		if got := describe(err); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func describe(err error) string {
	if err == nil {
		return "no error"
	}
	e := sqlerr.From(err)
	return fmt.Sprintf("%s at %d: %s", e.Code, e.Position, e.Message)
}

func TestExplainOptions(t *testing.T) {
	node, err := Chain()(Statement{Text: "explain (analyze, verbose off, verify 1, costs false, format text) select 1"})
	if err != nil {
		t.Fatal(err)
	}
	if explain := node.(*plan.Explain); !explain.Analyze || explain.Verbose || !explain.Verify {
		t.Errorf("got %+v", explain)
	}
}

func TestCursor(t *testing.T) {
	long := strings.Repeat("p", 100)
	c := NewCursor(Statement{Text: `Move /* c */ Ab."C""d".U&"\0061" TO E'a\n' $$b'$$ "` + long + "\" `/x/*y` -7 Word select 1;"})
	c.Expect("move")
	got := []any{c.QualifiedName(), c.Accept("to", "x"), c.Accept("TO"), c.Literal(), c.Literal(), c.Path(), c.Path(), c.Integer(), c.Value(), c.Rest().Text}
	want := []any{[]string{"ab", `C"d`, "a"}, false, true, "a\n", "b'", long, "/x/*y", int64(-7), "Word", "select 1;"}
	if err := c.End(); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, %v", got, err)
	}

	for text, want := range map[string]string{
		"a b":    `42601 at 3: syntax error at or near "b"`,
		"a":      "42601 at 2: syntax error at end of input",
		"a 'b":   `42601 at 3: unterminated quoted string at or near "'b"`,
		"a '' c": `42601 at 6: syntax error at or near "c"`,
	} {
		c := NewCursor(Statement{Text: text})
		c.Name()
		c.Literal()
		if got := describe(c.End()); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
