package cell

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/sql/types"
)

// read infers a column from values, and returns its type and each value or error.
func read(values ...string) string {
	shape := Unseen
	for _, value := range values {
		shape &= ShapeOf([]byte(value))
	}
	t := shape.Type()
	r, results := NewReader(Column{Type: t, Inferred: true, Style: shape}), []string{t.String()}
	for _, value := range values {
		wire, err := r.Read([]byte(value))
		var datum types.Datum
		if err == nil {
			datum, err = t.Codec().Decode(wire)
		}
		if err != nil {
			results = append(results, "error: "+err.Error())
		} else {
			results = append(results, string(t.Codec().AppendText(nil, datum, types.DefaultFormat())))
		}
	}
	return strings.Join(results, "|")
}

func TestColumns(t *testing.T) {
	for values, want := range map[string]string{
		"1| -2 |-9223372036854775808":        "bigint|1|-2|-9223372036854775808",
		"1|9223372036854775808":              "numeric|1|9223372036854775808",
		"1|007":                              "text|1|007",
		"+4712345678":                        "text|+4712345678",
		"1.10|.5|1.5E+3|−2":                  "numeric|1.10|0.5|1500|-2",
		"(1,007.25)|7.25-":                   "numeric|-1007.25|-7.25",
		"(7)":                                "text|(7)",
		"12E3":                               "text|12E3",
		"1,234.50|1,000":                     "numeric|1234.50|1000",
		"1.234,50|1.000|1 234,5":             "numeric|1234.50|1000|1234.5",
		"1,234":                              `numeric|error: the number "1,234" is ambiguous: it may be 1234 or 1.234`,
		"192.168.100.200":                    "text|192.168.100.200",
		"1.5|1,5":                            "text|1.5|1,5",
		"TRUE|false":                         "boolean|t|f",
		"2024-02-29|2024/3/1|4 Mar 2024":     "date|2024-02-29|2024-03-01|2024-03-04",
		"2023-02-29":                         "text|2023-02-29",
		"03/04/2024|13/04/2024":              "date|2024-04-03|2024-04-13",
		"03/04/2024|04/13/2024":              "date|2024-03-04|2024-04-13",
		"13/04/2024|04/13/2024":              "text|13/04/2024|04/13/2024",
		"03.04.2024":                         "date|2024-04-03",
		"01/01/2024|03/04/2024":              `date|2024-01-01|error: the date "03/04/2024" is ambiguous: its day or its month may come first`,
		"2024-01-02|1/13/2024 12:05 AM":      "timestamp without time zone|2024-01-02 00:00:00|2024-01-13 00:05:00",
		"2024-01-02T03:04:05.1234567+0130":   "timestamp with time zone|2024-01-02 01:34:05.123457+00",
		"2024-01-02 03:04|2024-01-02T03:04Z": "text|2024-01-02 03:04|2024-01-02T03:04Z",
		"1:02:03 PM|23:59:59.5":              "time without time zone|13:02:03|23:59:59.5",
	} {
		if got := read(strings.Split(values, "|")...); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", values, got, want)
		}
	}
}

func TestNames(t *testing.T) {
	long := strings.Repeat("é", 40)
	got, want := Names([]string{"a", "", "a", long, long}), []string{"a", "column2", "a_2", long[:62], long[:60] + "_2"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// FuzzAValueFitsItsOwnShape also compares ISO timestamps with PostgreSQL's input.
func FuzzAValueFitsItsOwnShape(f *testing.F) {
	for _, seed := range []string{"-0", "1'234.5e-3", "2024-02-29T23:59:59.9999995-15:59", "Mar 4, 2024 1:02 pm", "31.12.0001", "1:02:03"} {
		f.Add(seed)
	}
	iso := regexp.MustCompile(`^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d{1,6})?(Z|[+-]\d\d:\d\d)$`)
	f.Fuzz(func(t *testing.T, text string) {
		kind, got, _ := strings.Cut(read(text), "|")
		if kind != "text" && strings.HasPrefix(got, "error") && !strings.Contains(got, "ambiguous") {
			t.Fatalf("as %s: %s", kind, got)
		}
		if codec := types.Of(types.Timestamptz).Codec(); kind != "text" && iso.MatchString(text) {
			if want, err := codec.Parse(text, types.DefaultFormat()); err != nil || string(codec.AppendText(nil, want, types.DefaultFormat())) != got {
				t.Fatalf("got %s, want %v, %v", got, want, err)
			}
		}
	})
}

func TestUsualMomentsReadAsAny(t *testing.T) {
	for _, usual := range []string{"2024-02-29T23:59:59Z", "0001-01-01 00:00:00", "2023-12-31T20:50:50"} {
		for i := range len(usual) {
			for c := range byte(128) {
				text := []byte(usual)
				text[i] = c
				if got, want := readMoment(text), readAnyMoment(text); got != want {
					t.Errorf("%q: got %v, want %v", text, got, want)
				}
			}
		}
	}
}

func TestShortDecimals(t *testing.T) {
	for text, want := range map[string]string{
		"-12.50": "-12.50", "7": "7", "7.": "7", "-0.0": "0.0", "999999999.999999999": "999999999.999999999",
		"": "", "-": "", ".5": "", "1.2.3": "", "1..": "", "1e3": "", "--1": "", "9999999999.999999999": "",
	} {
		if value, ok := readShortDecimal([]byte(text)); ok != (want != "") || ok && value.String() != want {
			t.Errorf("%q: got %v, %v", text, value, ok)
		}
	}
}
