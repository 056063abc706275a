package files

import (
	"path"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/files/internal/delimited"
	"github.com/pgweir/pgweir/connectors/files/internal/text"
	"github.com/pgweir/pgweir/connectors/internal/cell"
)

// settings is how a table's files are read. It is comparable.
type settings struct {
	// format and pattern are empty where the files' names decide.
	format, pattern string
	encoding        string
	csv             delimited.Options
	// headerKnown says that an option has told whether there is a header.
	headerKnown bool
	null        string
	// marks and orders are those that may be meant.
	marks, orders cell.Shape
	// sampleRows is 0 for all rows of all files.
	sampleRows int
}

func defaultSettings() settings {
	csv := delimited.Options{Dialect: delimited.Dialect{Quote: '"'}, SkipRows: -1, UnitRows: -1, FooterRows: -1}
	return settings{csv: csv, marks: cell.Marks, orders: cell.Orders, sampleRows: 50_000}
}

const (
	mustBeSwitch    = "true or false"
	mustBeCharacter = "one ASCII character"
	mustBeCount     = "a number of rows"
)

// readOptions are those of a table. A catalog takes them too, for all its tables.
var readOptions = []struct {
	key, mustBe string
	set         func(s *settings, value string) (ok bool)
}{
	{"format", "parquet, csv, tsv or jsonl", func(s *settings, value string) bool {
		s.format = "." + strings.ToLower(value)
		return formats[s.format] != nil
	}},
	{"pattern", "a pattern of file names, such as *.csv", func(s *settings, value string) bool {
		_, err := path.Match(value, "")
		s.pattern = value
		return err == nil
	}},
	{"encoding", "the name of an encoding, such as utf-8 or windows-1250", func(s *settings, value string) (ok bool) {
		_, ok = text.Encoding(value)
		s.encoding = value
		return ok
	}},
	{"delimiter", mustBeCharacter, func(s *settings, value string) bool { return setCharacter(&s.csv.Delimiter, value) && value != "" }},
	{"quote", mustBeCharacter + ", or empty", func(s *settings, value string) bool { return setCharacter(&s.csv.Quote, value) }},
	{"escape", mustBeCharacter, func(s *settings, value string) bool { return setCharacter(&s.csv.Escape, value) }},
	{"header", mustBeSwitch, func(s *settings, value string) bool {
		has, ok := catalog.ParseSwitch(value)
		s.csv.NoHeader, s.headerKnown = !has, true
		return ok
	}},
	{"skip_rows", mustBeCount, func(s *settings, value string) bool { return setCount(&s.csv.SkipRows, value) }},
	{"unit_rows", mustBeCount, func(s *settings, value string) bool { return setCount(&s.csv.UnitRows, value) }},
	{"footer_rows", "a number up to 1000", func(s *settings, value string) bool {
		return setCount(&s.csv.FooterRows, value) && s.csv.FooterRows <= 1000
	}},
	{"pad_rows", mustBeSwitch, func(s *settings, value string) (ok bool) {
		s.csv.PadRows, ok = catalog.ParseSwitch(value)
		return ok
	}},
	{"null", "", func(s *settings, value string) bool {
		s.null = value
		return true
	}},
	{"decimal", "'.' or ','", func(s *settings, value string) bool {
		s.marks = map[string]cell.Shape{".": cell.Point, ",": cell.Comma}[value]
		return s.marks != 0
	}},
	{"date_order", "DMY or MDY", func(s *settings, value string) bool {
		s.orders = map[string]cell.Shape{"DMY": cell.DayFirst, "MDY": cell.MonthFirst}[strings.ToUpper(value)]
		return s.orders != 0
	}},
	{"sample_rows", mustBeCount + ", or 0 for all", func(s *settings, value string) bool { return setCount(&s.sampleRows, value) }},
}

func setCharacter(target *byte, value string) bool {
	if value == `\t` {
		value = "\t"
	}
	*target = (value + "\x00")[0]
	return len(value) <= 1 && *target != '\n' && *target != '\r'
}

func setCount(target *int, value string) bool {
	n, err := strconv.ParseUint(value, 10, 24)
	*target = int(n)
	return err == nil
}

// with returns the settings after some options, of which it ignores those that are not among readOptions.
func (s settings) with(options map[string]string, invalid func(key, problem string) error) (settings, error) {
	for _, o := range readOptions {
		if value, given := options[o.key]; given && !o.set(&s, value) {
			return s, invalid(o.key, "it must be "+o.mustBe)
		}
	}
	if d := s.csv.Delimiter; d != 0 && (d == s.csv.Quote || d == s.csv.Escape) {
		return s, invalid("delimiter", "it must differ from the quote and the escape")
	}
	return s, nil
}
