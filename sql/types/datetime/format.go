package datetime

import (
	"bytes"
	"strconv"
	"time"

	"github.com/pgweir/pgweir/sql/internal/civil"
)

// AppendDate appends d in the date style.
func (s *Settings) AppendDate(buf []byte, d Date) []byte {
	if !d.IsFinite() {
		return appendInfinity(buf, d < 0)
	}
	date := civil.DateOf(int(d))
	return appendEra(s.appendDate(buf, date), date)
}

// AppendTime appends t, which every date style writes alike.
func AppendTime(buf []byte, t Time) []byte { return appendClock(buf, civil.ClockOf(int64(t))) }

// AppendTimestamp appends t in the date style.
func (s *Settings) AppendTimestamp(buf []byte, t Timestamp) []byte {
	if !t.IsFinite() {
		return appendInfinity(buf, t < 0)
	}
	return appendEra(s.appendLocal(buf, t))
}

// AppendTimestamptz appends t in the date style and the session's zone.
func (s *Settings) AppendTimestamptz(buf []byte, t Timestamp) []byte {
	const maxAbbreviation = 10
	if !t.IsFinite() {
		return appendInfinity(buf, t < 0)
	}
	name, offset := s.Zone.At(t)
	buf, date := s.appendLocal(buf, t+Timestamp(offset)*civil.Second)
	if s.style == styleISO {
		return appendEra(appendOffset(buf, offset), date)
	}
	buf = append(buf, ' ')
	for i, r := range name {
		if i < maxAbbreviation {
			buf = append(buf, string(r)...)
		}
	}
	return appendEra(buf, date)
}

func (s *Settings) appendLocal(buf []byte, t Timestamp) ([]byte, civil.Date) {
	days, clock := civil.Split(int64(t))
	date := civil.DateOf(days)
	if s.style != stylePostgres {
		return AppendTime(append(s.appendDate(buf, date), ' '), Time(clock)), date
	}
	first, second := time.Month(date.Month).String()[:3], string(appendPadded(nil, date.Day, 2))
	if s.order == orderDMY {
		first, second = second, first
	}
	buf = append(buf, time.Weekday(civil.Weekday(days)).String()[:3]+" "+first+" "+second+" "...)
	year, _ := civil.EraYear(date.Year)
	return appendPadded(append(AppendTime(buf, Time(clock)), ' '), year, 4), date
}

func (s *Settings) appendDate(buf []byte, d civil.Date) []byte {
	year, _ := civil.EraYear(d.Year)
	numbers, widths := [3]int{d.Month, d.Day, year}, [3]int{2, 2, 4}
	if s.style == styleISO {
		numbers, widths = [3]int{year, d.Month, d.Day}, [3]int{4, 2, 2}
	} else if s.style == styleGerman || s.order == orderDMY {
		numbers = [3]int{d.Day, d.Month, year}
	}
	separator := [...]byte{styleISO: '-', styleSQL: '/', stylePostgres: '-', styleGerman: '.'}[s.style]
	for i, n := range numbers {
		if i > 0 {
			buf = append(buf, separator)
		}
		buf = appendPadded(buf, n, widths[i])
	}
	return buf
}

func appendEra(buf []byte, d civil.Date) []byte {
	if d.Year <= 0 {
		return append(buf, " BC"...)
	}
	return buf
}

func appendInfinity(buf []byte, negative bool) []byte {
	if negative {
		buf = append(buf, '-')
	}
	return append(buf, "infinity"...)
}

// appendPadded appends the magnitude of n, with leading zeros up to a width.
func appendPadded(buf []byte, n, width int) []byte {
	n = max(n, -n)
	for limit := 10; width > 1; width, limit = width-1, limit*10 {
		if n < limit {
			buf = append(buf, '0')
		}
	}
	return strconv.AppendInt(buf, int64(n), 10)
}

// appendClock appends hh:mm:ss and any fraction, without a sign.
func appendClock(buf []byte, c civil.Clock) []byte {
	return appendMinutes(appendPadded(buf, c.Hour, 2), c)
}

// appendMinutes appends what follows the hours.
func appendMinutes(buf []byte, c civil.Clock) []byte {
	buf = appendPadded(append(buf, ':'), c.Minute, 2)
	return appendSeconds(append(buf, ':'), c, 2)
}

func appendSeconds(buf []byte, c civil.Clock, width int) []byte {
	buf = appendPadded(buf, c.Second, width)
	if c.Micro == 0 {
		return buf
	}
	return bytes.TrimRight(appendPadded(append(buf, '.'), c.Micro, 6), "0")
}

// appendOffset appends +hh, +hh:mm or +hh:mm:ss.
func appendOffset(buf []byte, seconds int) []byte {
	buf = appendPadded(append(buf, signOf(seconds < 0)), seconds/3600, 2)
	if seconds%3600 != 0 {
		buf = appendPadded(append(buf, ':'), seconds/60%60, 2)
	}
	if seconds%60 != 0 {
		buf = appendPadded(append(buf, ':'), seconds%60, 2)
	}
	return buf
}

func signOf(negative bool) byte {
	if negative {
		return '-'
	}
	return '+'
}
