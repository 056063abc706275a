package files_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/pgweir/pgweir/test/internal/harness"
)

const (
	cleanCSV = `id,name,zip,price,day,paid
1,Zoë “Z”,00501,1234.50,2024-03-04,true
2,"two
lines, ""quoted""",10001,0.10,2024-12-31,false
3,,,-7,,
`
	cleanJSON = `{"id": 1, "name": "Zoë “Z”", "zip": "00501", "price": 1234.50, "day": "2024-03-04", "paid": true}
{"id": 2, "name": "two\nlines, \"quoted\"", "zip": "10001", "price": 0.10, "day": "2024-12-31", "paid": false}
{"id": 3, "name": null, "price": -7}
`
	cleanTable = `id bigint, name text, zip text, price numeric, day date, paid boolean
1|Zoë “Z”|00501|1234.50|2024-03-04|t
2|two
lines, "quoted"|10001|0.10|2024-12-31|f
3|NULL|NULL|-7|NULL|NULL`
)

func replaced(text string, pairs ...string) string {
	return strings.NewReplacer(pairs...).Replace(text)
}

func encoded(t *testing.T, e encoding.Encoding, text string) string {
	bytes, err := e.NewEncoder().String(text)
	harness.Must(t, err)
	return bytes
}

func TestASavedFileReadsLikeACleanOne(t *testing.T) {
	f := mount(t)
	with := func(delimiter string) string { return replaced(cleanCSV, "s, ", "s, ", ",", delimiter) }
	german := replaced(with(";"), "1234.50", "1.234,50", "0.10", "0,10", "2024-03-04", "04.03.2024", "2024-12-31", "31.12.2024")
	saved := map[string]string{
		"tabs.tsv": with("\t"), "tabs_as_csv.csv": with("\t"), "pipes.csv": with("|"), "spaces.csv": with(", "), "german.csv": german,
		"excel_hint.csv":   "sep=;\r\n" + german,
		"old_mac.csv":      replaced(cleanCSV, "two\n", "two\n", "\n", "\r"),
		"title.csv":        "Sales, 2024\n\n" + cleanCSV,
		"padded_title.csv": "Sales,,,,,\nExported:,2024-01-01,,,,\n,,,,,\n" + cleanCSV + ",,,,,\n",
		"german_title.csv": "Umsatz, gesamt\n" + german,
		"grouped.csv":      "Who,,,What,,\n" + cleanCSV,
		"comments.csv":     "# made by a tool\n# version 2\n" + cleanCSV,
		"margin.csv":       replaced(cleanCSV, "two\n", "two\n", "\n", ",,\n"),
		"appended.csv":     replaced(cleanCSV, "\n3,", "\n\uFEFFid,name,zip,price,day,paid\n3,"),
		"american.csv":     replaced(cleanCSV, "1234.50", `"1,234.50"`, "2024-03-04", "3/4/2024", "2024-12-31", "12/31/2024", "true", "TRUE"),
		"british.csv":      replaced(cleanCSV, "2024-03-04", "04/03/2024", "2024-12-31", "31/12/2024"),
		"all_quoted.csv":   `"id","name","zip","price","day","paid"` + "\n" + `"1","Zoë “Z”","00501","1234.50","2024-03-04","true"` + "\n" + `"2","two` + "\n" + `lines, ""quoted""","10001","0.10","2024-12-31","false"` + "\n" + `"3","","","-7","",""`,
		"array.json":       "[\n" + replaced(strings.TrimSpace(cleanJSON), "}\n", "},\n", `, "`, ",\n  \"") + "\n]\n",
	}
	for extension, clean := range map[string]string{".csv": cleanCSV, ".jsonl": cleanJSON} {
		for name, content := range map[string]string{
			"clean": clean, "bom": "\uFEFF" + clean, "crlf": replaced(clean, "\n", "\r\n"), "unended": strings.TrimSpace(clean),
			"empty_rows": "\n" + replaced(clean, "false\n", "false\n\n \n", "}\n", "}\n\n") + "\n\n", "windows": encoded(t, charmap.Windows1252, clean),
			"utf16":     encoded(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), replaced(clean, "\n", "\r\n")),
			"utf16_big": encoded(t, unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), clean),
		} {
			saved[name+extension] = content
		}
		saved["packed"+strings.ToUpper(extension)+".gz"] = gzipped(clean)
	}
	for name, content := range saved {
		f.put(name, content)
		f.shows(`"`+name+`"`, cleanTable)
	}
}

func TestUnusualTables(t *testing.T) {
	f := mount(t)
	for i, c := range [][2]string{
		{"price\n1,5\n22,75\n3\n", "price numeric\n1.5\n22.75\n3"},
		{"note\na;b\nplain\nc\n", "note text\na;b\nplain\nc"},
		{"Report\n\nn\n1\n2\n", "n bigint\n1\n2"},
		{",a,a, Client ID \n0,\"\",,x \n", "column1 bigint, a text, a_2 text, Client ID text\n0||NULL|x "},
		{"a,,c\n1,2,3\n", "a bigint, column2 bigint, c bigint\n1|2|3"},
		{"a,b\n", "a text, b text\n"},
		{"a,b\n5\" disk,N/A\nx,1\n", "a text, b text\n5\" disk|N/A\nx|1"},
		{"n,m\n12345678901234567890123,0.1234567890123456789012\n", "n numeric, m numeric\n12345678901234567890123|0.1234567890123456789012"},
		{"a;b\n1.234;5,5\n", "a numeric, b numeric\n1234|5.5"},
		{"a,b\n1.234,03/04/2024\n5.678,25/04/2024\n", "a numeric, b date\n1.234|2024-04-03\n5.678|2024-04-25"},
		{"a,b\n03/04/2024,04/25/2024\n", "a date, b date\n2024-03-04|2024-04-25"},
	} {
		f.put(fmt.Sprint("t", i, ".csv"), c[0])
		f.shows(fmt.Sprint("t", i), c[1])
	}
	f.put("empty.csv", "")
	f.Expect("SELECT count(*) FROM empty", "0")
	long := strings.Repeat("x", 300_000)
	f.put("long.csv", "a;b\n"+strings.Repeat("\""+long+"\r\n\";caf\xe9\r\n", 3))
	f.Expect("SELECT DISTINCT length(a), b FROM long", "300001|café")
}

func TestAnAmbiguousFileNamesItsOption(t *testing.T) {
	f := mount(t)
	for i, c := range []struct{ content, code, cause, option, setting, want string }{
		{"id,day\n1,03/04/2024\n", "22007", `line 2: column "day": the date "03/04/2024" is ambiguous`, "DATE_ORDER", "'DMY'", "1|2024-04-03"},
		{"id;n\n1;1.234\n", "22P02", `the number "1.234" is ambiguous`, "DECIMAL", "','", "1|1234"},
		{"id,n\n1,\"1,234\"\n", "22P02", `the number "1,234" is ambiguous`, "DECIMAL", "'.'", "1|1234"},
		{"1,ann\n2,bob\n", "22P04", "line 1 may be a header or a row of data", "HEADER", "false", "1|ann\n2|bob"},
		{"land,2023\nNO,5\n", "22P04", "may be a header", "HEADER", "true", "NO|5"},
		{"a,b\n1,2\n3,4\n5\n", "22P04", "line 4: the row has 1 values", "PAD_ROWS", "true", "1|2\n3|4\n5|NULL"},
		{"a,b\nx,1\ny,2\nTotal,3\n\n", "22P04", "line 4: the last row may hold totals", "FOOTER_ROWS", "1", "x|1\ny|2"},
		{"a,b\nx,1\nTotal,3\n", "22P04", "may hold totals", "FOOTER_ROWS", "0", "x|1\nTotal|3"},
		{"a,b\nx,1\ny,2\n(2 rows)\n", "22P04", "line 4: the row has 1 values", "FOOTER_ROWS", "1", "x|1\ny|2"},
		{"a,b\n,kg\nx,1\ny,2\n", "22P04", "may hold units", "UNIT_ROWS", "1", "x|1\ny|2"},
		{"a,b\n1,\"x\\\"y\"\n", "22P04", "is followed by more text", "ESCAPE", `'\'`, `1|x"y`},
		{"a\tb\n1\t\"open\n", "22P04", "line 2: a quoted value does not end", "QUOTE", "''", `1|"open`},
		{"a,b\né,1\n\xe9,2\n", "22021", "line 3: invalid byte sequence", "ENCODING", "'latin1'", "Ã©|1\né|2"},
	} {
		name := fmt.Sprint("t", i)
		f.put(name+".csv", c.content)
		f.Fails("TABLE "+name, c.code, c.cause)
		f.Fails("TABLE "+name, c.code, c.option)
		f.Expect("CREATE TABLE "+name+" () WITH ("+c.option+" = "+c.setting+"); TABLE "+name, c.want)
	}
	f.put("dates.csv", "id,day\n1,03/04/2024\n")
	f.Expect("SELECT id FROM dates", "1")
	f.Exec("ALTER CATALOG f SET (DATE_ORDER = MDY)")
	f.Expect("SELECT dates.day, t0.day FROM dates, t0", "2024-03-04|2024-04-03")
	f.ExpectError("ALTER CATALOG f SET (DELIMITER = 'ab')", "22023")
	f.ExpectError("CREATE TABLE dates () WITH (encoding = 'klingon')", "22023")
}

func TestALateRowIsNeverLost(t *testing.T) {
	f := mount(t)
	f.Exec("ALTER CATALOG f SET (SAMPLE_ROWS = 100)")
	for i, c := range []struct{ extension, usual, late, cause, want string }{
		{".csv", "1", "N/A", `line 3002: column "v": the value "N/A" does not fit the inferred type bigint`, "N/A"},
		{".csv", "1", "007", `"007" does not fit`, "007"},
		{".csv", "1", "1.5", `"1.5" does not fit`, "1.5"},
		{".csv", "2024-01-01", "2024-01-01 10:00", "does not fit the inferred type date", "2024-01-01 10:00:00"},
		{".csv", "2024-01-01 10:00", "2024-01-01 10:00+02", "does not fit", "2024-01-01 10:00+02"},
		{".csv", "true", "y", "does not fit", "y"},
		{".jsonl", `{"v": 1}`, `{"v": "007"}`, `line 3001: column "v": the value "007" does not fit`, "007"},
		{".jsonl", `{"v": 1}`, `{"v": 2, "w": 3}`, `"w" has a value, but was not in the sample`, "2"},
	} {
		name, content := fmt.Sprint("t", i), strings.Repeat(c.usual+"\n", 3000)+c.late+"\n"
		if c.extension == ".csv" {
			content = "v\n" + content
		}
		f.put(name+c.extension, content)
		f.Fails("SELECT count(v) FROM "+name, "22", c.cause)
		f.Fails("SELECT count(v) FROM "+name, "22", "SAMPLE_ROWS")
		f.Expect("CREATE TABLE "+name+" () WITH (sample_rows = 0); SELECT v FROM "+name+" OFFSET 3000", c.want)
	}
	f.put("late_accent.csv", "v\n"+strings.Repeat("plain text\n", 20_000)+"caf\xe9\n")
	f.Expect("SELECT min(v) FROM late_accent", "café")
}

func TestDamagedFiles(t *testing.T) {
	f := mount(t)
	packed := gzipped("a\n" + strings.Repeat("12345\n", 100_000))
	for name, c := range map[string][3]string{
		"wide.csv":    {"a,b\n1,2\n3,4\n5,6,7\n", "22P04", "line 4: the row has 3 values"},
		"nul.csv":     {"a,b\n1,x\x00y\n", "22021", "line 2"},
		"cut.csv.gz":  {packed[:len(packed)-6], "XX001", "cut.csv.gz"},
		"not.csv.gz":  {"a,b\n1,2\n3,4\n", "XX001", "not.csv.gz"},
		"cut.jsonl":   {"{\"a\": 1}\n{\"a\": 2", "22P02", "line 2: the JSON ends unexpectedly"},
		"cut.json":    {`[{"a": 1},`, "22P02", "ends unexpectedly"},
		"bad.jsonl":   {"{\"a\": 1}\n{\"a\": NaN}\n", "22P02", "line 2: invalid JSON"},
		"bare.jsonl":  {"{\"a\": 1}\n5\n", "22P02", "expected a JSON object"},
		"deep.jsonl":  {`{"a": ` + strings.Repeat("[", 1_000_000), "22P02", "line 1"},
		"bad.parquet": {"PAR1 is not enough", "XX001", "bad.parquet"},
	} {
		f.put(name, c[0])
		f.Fails(`TABLE "`+name+`"`, c[1], c[2])
	}
}
