package formatting

import (
	"strings"
	"time"

	"github.com/pgweir/pgweir/sql/internal/civil"
	"github.com/pgweir/pgweir/sql/internal/scan"
)

// convention is a way of naming days. A template that is read may use only one.
type convention uint8

const (
	anyConvention convention = iota
	gregorian
	isoWeeks
)

// datePattern is a pattern such as YYYY or Month.
type datePattern struct {
	write func(n dateNode, m *moment) string
	// read is nil if only to_char has the pattern.
	read       func(n dateNode, r *dateReader)
	convention convention
	// digits says that it reads a number, which therefore may touch the one before it.
	digits bool
	// calendarOnly says that it means nothing for an interval.
	calendarOnly bool
}

// dateNode is a pattern with its modifiers, or one literal character.
type dateNode struct {
	*datePattern
	text string
	// compact is the prefix FM, and translated the prefix TM.
	compact, translated bool
	// ordinal is the suffix TH or th, if any.
	ordinal string
	// separator marks a space or punctuation outside quotes.
	separator bool
	// delimited says that a number here ends by itself, and not after a fixed width.
	delimited bool
}

type dateTemplate []dateNode

const longestDatePattern = len("Y,YYY")

var (
	monthNames   = namesOf(1, 12, func(i int) string { return time.Month(i).String() })
	shortMonths  = namesOf(1, 12, func(i int) string { return time.Month(i).String()[:3] })
	romanMonths  = namesOf(1, 12, roman)
	weekdayNames = namesOf(0, 6, func(i int) string { return time.Weekday(i).String() })
	shortDays    = namesOf(0, 6, func(i int) string { return time.Weekday(i).String()[:3] })
)

func namesOf(first, last int, name func(int) string) (names []string) {
	for i := first; i <= last; i++ {
		names = append(names, name(i))
	}
	return names
}

// datePatterns has every spelling: upper case, lower case, and for names also capitalized.
var datePatterns = func() map[string]*datePattern {
	month, weekday := func(m *moment) int { return m.Month - 1 }, func(m *moment) int { return civil.Weekday(m.days) }
	afternoon, bc := func(m *moment) int { return max(m.Hour%24, 0) / 12 }, func(m *moment) int { return 1 - min(max(m.Year, 0), 1) }
	byName := map[string]*datePattern{}
	for names, p := range map[string]datePattern{
		"HH HH12":    {write: writeHour12, read: readHour12, digits: true},
		"HH24":       signedNumber(slotHour, 2, func(m *moment) int { return m.Hour }),
		"MI":         signedNumber(slotMinute, 2, func(m *moment) int { return m.Minute }),
		"SS":         signedNumber(slotSecond, 2, func(m *moment) int { return m.Second }),
		"SSSS SSSSS": number(slotSecondOfDay, 0, func(m *moment) int { return m.Hour*3600 + m.Minute*60 + m.Second }),
		"MS":         fraction(slotMilli, 3), "US": fraction(slotMicro, 6),
		"FF1": fraction(slotMicro, 1), "FF2": fraction(slotMicro, 2), "FF3": fraction(slotMicro, 3),
		"FF4": fraction(slotMicro, 4), "FF5": fraction(slotMicro, 5), "FF6": fraction(slotMicro, 6),
		"AM PM":     word(slotPM, []string{"AM", "PM"}, 0, afternoon),
		"A.M. P.M.": word(slotPM, []string{"A.M.", "P.M."}, 0, afternoon),
		"AD BC":     word(slotBC, []string{"AD", "BC"}, 0, bc).onCalendar(),
		"A.D. B.C.": word(slotBC, []string{"A.D.", "B.C."}, 0, bc).onCalendar(),

		"CC":    signedNumber(slotCentury, 2, (*moment).century),
		"Y,YYY": {write: writeGroupedYear, read: readGroupedYear, digits: true, convention: gregorian},
		"YYYY":  year(gregorian, 4), "YYY": year(gregorian, 3), "YY": year(gregorian, 2), "Y": year(gregorian, 1),
		"IYYY": year(isoWeeks, 4), "IYY": year(isoWeeks, 3), "IY": year(isoWeeks, 2), "I": year(isoWeeks, 1),
		"Q":           {write: writeQuarter, read: readNumber(slotIgnored, 1), digits: true},
		"MONTH Month": word(slotMonth, monthNames, 9, month).onCalendar().in(gregorian),
		"MON Mon":     word(slotMonth, shortMonths, 0, month).onCalendar().in(gregorian),
		"MM":          signedNumber(slotMonth, 2, func(m *moment) int { return m.Month }).in(gregorian),
		"RM":          {write: writeRomanMonth, read: readWord(slotMonth, romanMonths), convention: gregorian},
		"WW":          number(slotWeek, 2, func(m *moment) int { return (m.yearDay-1)/7 + 1 }).in(gregorian),
		"IW":          number(slotWeek, 2, func(m *moment) int { _, week := civil.ISOWeek(m.days); return week }).in(isoWeeks),
		"W":           number(slotMonthWeek, 1, func(m *moment) int { return (m.Day-1)/7 + 1 }).in(gregorian),
		"DAY Day":     word(slotWeekday, weekdayNames, 9, weekday).onCalendar(),
		"DY Dy":       word(slotWeekday, shortDays, 0, weekday).onCalendar(),
		"DDD":         number(slotYearDay, 3, func(m *moment) int { return m.yearDay }).in(gregorian),
		"IDDD":        number(slotYearDay, 3, (*moment).isoYearDay).in(isoWeeks),
		"DD":          number(slotDay, 2, func(m *moment) int { return m.Day }).in(gregorian),
		"D":           number(slotWeekday, 1, func(m *moment) int { return weekday(m) + 1 }).onCalendar().in(gregorian),
		"ID":          {write: writeISOWeekday, read: readISOWeekday, digits: true, calendarOnly: true, convention: isoWeeks},
		"J":           number(slotJulian, 1, func(m *moment) int { return m.days + civil.JulianEpoch }),

		"TZ":  {write: writeZoneName, calendarOnly: true},
		"OF":  {write: writeOffset, calendarOnly: true},
		"TZH": {write: writeZoneHour, read: readZoneHour, calendarOnly: true},
		"TZM": {write: writeZoneMinute, read: readNumber(slotZoneMinute, 2), calendarOnly: true, digits: true},
		"FX":  {write: func(dateNode, *moment) string { return "" }, read: func(_ dateNode, r *dateReader) { r.exact = true }},
	} {
		for name := range strings.FieldsSeq(names) {
			byName[name], byName[strings.ToLower(name)] = &p, &p
		}
	}
	return byName
}()

func (p datePattern) in(c convention) datePattern {
	p.convention = c
	return p
}

func (p datePattern) onCalendar() datePattern {
	p.calendarOnly = true
	return p
}

// number is padded with zeros to a width. Without one, it is read as wide as its pattern is long.
func number(to slot, width int, value func(*moment) int) datePattern {
	write := func(n dateNode, m *moment) string { return n.number(value(m), width) }
	return datePattern{write: write, read: readNumber(to, width), digits: true}
}

// signedNumber is a number whose minus sign does not count toward its width.
func signedNumber(to slot, width int, value func(*moment) int) datePattern {
	write := func(n dateNode, m *moment) string { return n.signedNumber(value(m), width, value(m) < 0) }
	return datePattern{write: write, read: readNumber(to, width), digits: true}
}

func fraction(to slot, width int) datePattern {
	write := func(n dateNode, m *moment) string {
		n.compact = false
		return n.number(m.Micro/pow10(6-width), width)
	}
	return datePattern{write: write, read: readFraction(to, width), digits: true}
}

// year has the last digits of the year, or all of them for a width of 4.
func year(c convention, width int) datePattern {
	write := func(n dateNode, m *moment) string {
		y := m.writtenYear(c)
		if width < 4 {
			y %= pow10(width)
		}
		return n.signedNumber(y, width, m.writtenYear(gregorian) < 0 && width > 1)
	}
	return datePattern{write: write, read: readYear(width), digits: true, convention: c}
}

// word is one of a list of names, padded with spaces to a width.
func word(to slot, names []string, width int, index func(*moment) int) datePattern {
	write := func(n dateNode, m *moment) string {
		n.compact = n.compact || n.translated
		return n.word(names[index(m)], width)
	}
	return datePattern{write: write, read: readWord(to, names)}
}

func parseDateTemplate(text string) (dateTemplate, error) {
	template := dateTemplate{}
	for text != "" {
		var n dateNode
		var prefix string
		if prefix, text = cutAny(text, "FM", "fm", "TM", "tm"); text == "" {
			break
		}
		n.compact, n.translated = strings.EqualFold(prefix, "FM"), strings.EqualFold(prefix, "TM")
		for size := min(len(text), longestDatePattern); size > 0 && n.datePattern == nil; size-- {
			n.text = text[:size]
			n.datePattern = datePatterns[n.text]
		}
		if n.datePattern != nil {
			if n.ordinal, text = cutAny(text[len(n.text):], "TH", "th", "SP"); n.ordinal == "SP" {
				n.ordinal = "" // spelling out is accepted and has no effect
			}
			template = append(template, n)
			continue
		}
		literal, rest, quoted := cutLiteral(text)
		for _, r := range literal {
			template = append(template, dateNode{text: string(r), separator: !quoted && isSeparator(literal[0])})
		}
		text = rest
	}
	for i, n := range template {
		template[i].delimited = n.compact || n.ordinal != "" || i+1 == len(template) || !template[i+1].startsWithDigit()
	}
	return template, nil
}

func (n dateNode) startsWithDigit() bool {
	if n.datePattern != nil {
		return n.digits
	}
	return scan.IsDigit(n.text[0])
}

func isSeparator(c byte) bool { return scan.IsSpace(c) || c > ' ' && c <= '~' && !scan.IsAlnum(c) }

// cutAny takes the first of the prefixes that s has, if any.
func cutAny(s string, prefixes ...string) (found, rest string) {
	for _, prefix := range prefixes {
		if rest, ok := strings.CutPrefix(s, prefix); ok {
			return prefix, rest
		}
	}
	return "", s
}
