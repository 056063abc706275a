package delimited

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pgweir/pgweir/connectors/files/internal/text"
)

// FuzzRows checks that any text is read without a panic, and that a strict CSV is split as encoding/csv does it.
func FuzzRows(f *testing.F) {
	for _, seed := range []string{"a,b\n1,\"x\"\"\ny\"\n", "Title\n\n;a\r\n1;2,5\r\n", "sep=|\na|\"", "\xff\xfea\x00\t\x00", "\"\"\n,\r"} {
		f.Add(seed, uint8(0))
	}
	f.Fuzz(func(t *testing.T, content string, skip uint8) {
		dialect := Dialect{Quote: '"', Escape: '"'}
		r, err := NewReader(text.NewWindow(strings.NewReader(content), nil), Options{Dialect: dialect, SkipRows: int(skip%4) - 1, UnitRows: -1, FooterRows: int(skip%3) - 1, NoHeader: skip > 127})
		for row := []Cell(nil); err == nil; {
			if row, err = r.Next(); err == nil && len(row) != len(r.Header) {
				t.Fatalf("a row has %d cells for %d columns", len(row), len(r.Header))
			}
		}
		library := csv.NewReader(strings.NewReader(content))
		library.FieldsPerRecord, dialect.Delimiter = -1, ','
		want, err := library.ReadAll()
		if err != nil || !utf8.ValidString(content) || strings.ContainsAny(content, "\r\x00\uFEFF") {
			return
		}
		var got [][]string
		for s := (scanner{Dialect: dialect, window: text.NewWindow(strings.NewReader(content), nil)}); ; {
			row, err := s.next()
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				t.Fatal(err)
			} else if len(row) > 1 || row[0].Quoted || len(row[0].Text) > 0 {
				got = append(got, nil)
				for _, c := range row {
					got[len(got)-1] = append(got[len(got)-1], string(c.Text))
				}
			}
		}
		if !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
