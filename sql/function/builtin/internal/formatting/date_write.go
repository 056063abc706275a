package formatting

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/internal/civil"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
)

// moment is a timestamp or an interval, split into the fields that patterns write.
type moment struct {
	civil.Date
	civil.Clock
	days, yearDay int
	zoneName      string
	offset        int
	isInterval    bool
}

func momentOf(local datetime.Timestamp) *moment {
	days, clock := civil.Split(int64(local))
	date := civil.DateOf(days)
	return &moment{Date: date, Clock: civil.ClockOf(clock), days: days, yearDay: date.YearDay()}
}

func timestampToChar(_ *function.Call, template dateTemplate, t datetime.Timestamp) (types.Datum, error) {
	if !t.IsFinite() {
		return nil, nil
	}
	return template.write(momentOf(t))
}

func timestamptzToChar(c *function.Call, template dateTemplate, t datetime.Timestamp) (types.Datum, error) {
	if !t.IsFinite() {
		return nil, nil
	}
	zone := c.Env.Format().Zone
	m := momentOf(zone.Local(t))
	m.zoneName, m.offset = zone.At(t)
	return template.write(m)
}

func intervalToChar(_ *function.Call, template dateTemplate, i datetime.Interval) (types.Datum, error) {
	date := civil.Date{Year: int(i.Months / 12), Month: int(i.Months % 12), Day: int(i.Days)}
	return template.write(&moment{
		Date: date, Clock: civil.ClockOf(i.Micros), isInterval: true,
		days: date.Days(), yearDay: int(i.Months)*civil.DaysPerMonth + date.Day,
	})
}

func (t dateTemplate) write(m *moment) (types.Datum, error) {
	if len(t) == 0 {
		return nil, nil
	}
	var text strings.Builder
	for _, n := range t {
		switch {
		case n.datePattern == nil:
			text.WriteString(n.text)
		case n.calendarOnly && m.isInterval:
			return nil, sqlerr.New(sqlerr.InvalidDatetimeFormat, "invalid format specification for an interval value").
				WithHint("Intervals are not tied to specific calendar dates.")
		default:
			text.WriteString(n.write(n, m))
		}
	}
	return text.String(), nil
}

func (n dateNode) number(value, width int) string {
	if n.compact {
		width = 0
	}
	return n.withOrdinal(fmt.Sprintf("%0*d", width, value))
}

func (n dateNode) signedNumber(value, width int, roomForSign bool) string {
	if roomForSign {
		width++
	}
	return n.number(value, width)
}

func (n dateNode) withOrdinal(digits string) string {
	if n.ordinal == "" {
		return digits
	}
	return digits + ordinalSuffix(digits, n.ordinal)
}

func (n dateNode) word(word string, width int) string {
	if n.compact {
		width = 0
	}
	return fmt.Sprintf("%-*s", width, inCaseOf(n.text, word))
}

func pow10(n int) int { return int(math.Pow10(n)) }

func (m *moment) writtenYear(c convention) int {
	y := m.Year
	if c == isoWeeks {
		y, _ = civil.ISOWeek(m.days)
	}
	if !m.isInterval {
		y, _ = civil.EraYear(y)
	}
	return y
}

func (m *moment) century() int {
	switch {
	case m.isInterval:
		return m.Year / 100
	case m.Year > 0:
		return (m.Year + 99) / 100
	}
	return m.Year/100 - 1
}

func (m *moment) isoYearDay() int {
	year, _ := civil.ISOWeek(m.days)
	return m.days - civil.ISOWeekStart(year, 1) + 1
}

func writeHour12(n dateNode, m *moment) string {
	return n.signedNumber(cmp.Or(m.Hour%12, 12), 2, m.Hour < 0)
}

func writeISOWeekday(n dateNode, m *moment) string { return n.number(civil.ISOWeekday(m.days), 1) }

func writeGroupedYear(n dateNode, m *moment) string {
	y := m.writtenYear(gregorian)
	return n.withOrdinal(fmt.Sprintf("%d,%03d", y/1000, y%1000))
}

func writeQuarter(n dateNode, m *moment) string {
	if m.Month == 0 {
		return ""
	}
	return n.number((m.Month-1)/3+1, 1)
}

// writeRomanMonth counts the months of a negative interval back from December.
func writeRomanMonth(n dateNode, m *moment) string {
	month := m.Month
	switch {
	case month < 0:
		month += 13
	case month > 0:
	case m.Year > 0:
		month = 12
	case m.Year < 0:
		month = 1
	default:
		return ""
	}
	return n.word(roman(month), len("VIII"))
}

func writeZoneName(n dateNode, m *moment) string { return inCaseOf(n.text, m.zoneName) }

func (m *moment) zoneHour(width int) string {
	if m.offset < 0 {
		return fmt.Sprintf("-%0*d", width, -m.offset/3600)
	}
	return fmt.Sprintf("+%0*d", width, m.offset/3600)
}

func writeZoneHour(_ dateNode, m *moment) string { return m.zoneHour(2) }

func writeZoneMinute(_ dateNode, m *moment) string {
	return fmt.Sprintf("%02d", max(m.offset, -m.offset)/60%60)
}

func writeOffset(n dateNode, m *moment) string {
	text := m.zoneHour(2)
	if n.compact {
		text = m.zoneHour(0)
	}
	if m.offset%3600 != 0 {
		text += ":" + writeZoneMinute(n, m)
	}
	return text
}
