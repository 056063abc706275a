package datetime

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/pgweir/pgweir/sql/internal/civil"
)

// AppendInterval appends i in the interval style.
func (s *Settings) AppendInterval(buf []byte, i Interval) []byte {
	return intervalWriters[s.intervalStyle](buf, i)
}

var intervalWriters = [...]func([]byte, Interval) []byte{
	intervalPostgres: appendPostgresInterval,
	intervalVerbose:  appendVerboseInterval,
	intervalSQL:      appendSQLInterval,
	intervalISO:      appendISOInterval,
}

// amounts returns the years, months, days, hours and minutes, which amountNames names.
func (i Interval) amounts() [5]int {
	c := civil.ClockOf(i.Micros)
	return [5]int{int(i.Months / 12), int(i.Months % 12), int(i.Days), c.Hour, c.Minute}
}

var amountNames = [...]string{" year", " mon", " day", " hour", " min"}

func appendAmount(buf []byte, n int, name string) []byte {
	buf = append(strconv.AppendInt(buf, int64(n), 10), name...)
	if n != 1 {
		buf = append(buf, 's')
	}
	return buf
}

// appendPostgresInterval writes "-1 years -2 mons +3 days 04:05:06".
func appendPostgresInterval(buf []byte, i Interval) []byte {
	start, afterNegative := len(buf), false
	separate := func(negative bool) {
		if len(buf) > start {
			buf = append(buf, ' ')
		}
		if afterNegative && !negative {
			buf = append(buf, '+')
		}
		afterNegative = negative
	}
	amounts := i.amounts()
	for unit, n := range amounts[:3] {
		if n != 0 {
			separate(n < 0)
			buf = appendAmount(buf, n, amountNames[unit])
		}
	}
	if i.Micros == 0 && len(buf) > start {
		return buf
	}
	if separate(i.Micros < 0); i.Micros < 0 {
		buf = append(buf, '-')
	}
	return appendClock(buf, civil.ClockOf(i.Micros))
}

// appendVerboseInterval writes "@ 1 year 2 mons -3 days 4 hours 5 mins 6 secs ago".
func appendVerboseInterval(buf []byte, i Interval) []byte {
	sign := cmp.Or(cmp.Compare(i.Months, 0), cmp.Compare(i.Days, 0), cmp.Compare(i.Micros, 0))
	if sign == 0 {
		return append(buf, "@ 0"...)
	}
	buf = append(buf, '@')
	for unit, n := range i.amounts() {
		if n != 0 {
			buf = appendAmount(append(buf, ' '), n*sign, amountNames[unit])
		}
	}
	if micros := i.Micros % civil.Minute * int64(sign); micros != 0 {
		buf = append(appendSignedSeconds(append(buf, ' '), micros), " sec"...)
		if max(micros, -micros) != civil.Second {
			buf = append(buf, 's')
		}
	}
	if sign < 0 {
		buf = append(buf, " ago"...)
	}
	return buf
}

func appendSignedSeconds(buf []byte, micros int64) []byte {
	if micros < 0 {
		buf = append(buf, '-')
	}
	return appendSeconds(buf, civil.ClockOf(micros), 1)
}

// appendSQLInterval writes "1-2" or "-3 4:05:06", and what the standard cannot say as "+1-2 -3 +4:05:06".
func appendSQLInterval(buf []byte, i Interval) []byte {
	months, days, c := int(i.Months), int(i.Days), civil.ClockOf(i.Micros)
	years := fmt.Sprintf("%d-%d", max(months, -months)/12, max(months, -months)%12)
	clock := appendMinutes(appendPadded(nil, c.Hour, 1), c)
	negative, positive := months < 0 || days < 0 || i.Micros < 0, months > 0 || days > 0 || i.Micros > 0
	switch {
	case !negative && !positive:
		return append(buf, '0')
	case negative && positive || months != 0 && (days != 0 || i.Micros != 0):
		return fmt.Appendf(buf, "%c%s %+d %c%s", signOf(months < 0), years, days, signOf(i.Micros < 0), clock)
	case negative:
		buf = append(buf, '-')
	}
	if months != 0 {
		return append(buf, years...)
	}
	if days != 0 {
		buf = append(appendPadded(buf, days, 1), ' ')
	}
	return append(buf, clock...)
}

// appendISOInterval writes "P1Y2M-3DT4H5M6S".
func appendISOInterval(buf []byte, i Interval) []byte {
	if i == (Interval{}) {
		return append(buf, "PT0S"...)
	}
	buf = append(buf, 'P')
	for unit, n := range i.amounts() {
		designator := "YMDHM"[unit]
		if designator == 'H' && i.Micros != 0 {
			buf = append(buf, 'T')
		}
		if n != 0 {
			buf = append(strconv.AppendInt(buf, int64(n), 10), designator)
		}
	}
	if micros := i.Micros % civil.Minute; micros != 0 {
		buf = append(appendSignedSeconds(buf, micros), 'S')
	}
	return buf
}
