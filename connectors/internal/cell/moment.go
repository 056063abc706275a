package cell

import (
	"bytes"
	"time"

	"github.com/pgweir/pgweir/sql/types/datetime"
)

// moment is a date or a timestamp as it was written. The zero value is none.
type moment struct {
	// days has the date if the day comes first, and if the month does. Each counts only if it is among orders.
	days              [2]datetime.Date
	orders            Shape
	micros            int64
	hasClock, hasZone bool
}

func (m moment) shape() Shape {
	switch {
	case m.orders == 0:
		return 0
	case m.hasZone:
		return m.orders | Instant
	case m.hasClock:
		return m.orders | Timestamp
	}
	return m.orders | Date | Timestamp
}

// scanner reads fields until one is malformed.
type scanner struct {
	text   []byte
	failed bool
}

func (s *scanner) accept(c byte) bool {
	found := len(s.text) > 0 && s.text[0] == c
	if found {
		s.text = s.text[1:]
	}
	return found
}

func (s *scanner) expect(c byte) { s.failed = !s.accept(c) || s.failed }

// number reads from least to most digits, whose value is below limit.
func (s *scanner) number(least, most, limit int) (n int) {
	i := 0
	for ; i < most && i < len(s.text) && isDigit(s.text[i]); i++ {
		n = n*10 + int(s.text[i]-'0')
	}
	s.text, s.failed = s.text[i:], s.failed || i < least || n >= limit
	return n
}

func readMoment(text []byte) (m moment) {
	if m.readUsual(text) {
		return m
	}
	return readAnyMoment(text)
}

// readUsual is a short cut for what programs mostly write: 2006-01-02T15:04:05, with a Z or without.
func (m *moment) readUsual(t []byte) bool {
	if len(t) != 19 && (len(t) != 20 || t[19] != 'Z') || t[4] != '-' || t[7] != '-' || t[10] != 'T' && t[10] != ' ' || t[13] != ':' || t[16] != ':' {
		return false
	}
	var highest byte
	pair := func(tens, ones byte) int {
		highest = max(highest, tens-'0', ones-'0')
		return int(tens-'0')*10 + int(ones-'0')
	}
	year, month, day := pair(t[0], t[1])*100+pair(t[2], t[3]), pair(t[5], t[6]), pair(t[8], t[9])
	hour, minute, second := pair(t[11], t[12]), pair(t[14], t[15]), pair(t[17], t[18])
	if highest > 9 || hour > 23 || minute > 59 || second > 59 {
		return false
	}
	m.set(Orders, year, month, day)
	m.micros, m.hasClock, m.hasZone = int64(hour*3600+minute*60+second)*1e6, true, len(t) == 20
	return m.orders != 0
}

func readAnyMoment(text []byte) (m moment) {
	if len(text) < len("1/2/2006") || len(text) > 48 {
		return m
	}
	s := scanner{text: text}
	if m.readDate(&s); s.failed {
		s, m = scanner{text: text}, moment{}
		m.readNamedDate(&s)
	}
	if m.hasClock = len(s.text) > 0 && !s.failed; m.hasClock {
		if s.accept(','); !s.accept('T') {
			s.expect(' ')
		}
		m.micros = s.clock()
		m.readZone(&s)
	}
	if s.failed || len(s.text) > 0 {
		return moment{}
	}
	return m
}

func (m *moment) set(order Shape, year, month, day int) {
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if year == 0 || month < 1 || month > 12 || day < 1 || day > 28 && t.Day() != day {
		return
	}
	m.orders |= order
	for i, o := range [...]Shape{DayFirst, MonthFirst} {
		if order&o != 0 {
			m.days[i] = datetime.Date(t.Unix()/86400) + datetime.UnixEpoch
		}
	}
}

func (m *moment) readDate(s *scanner) {
	run, rest := digits(s.text)
	if s.failed = len(rest) == 0 || rest[0] != '-' && rest[0] != '/' && rest[0] != '.'; s.failed {
		return
	}
	separator, first := rest[0], s.number(1, 4, 10000)
	s.expect(separator)
	second := s.number(1, 2, 32)
	s.expect(separator)
	if len(run) == 4 {
		m.set(Orders, first, second, s.number(1, 2, 32))
	} else if year := s.number(4, 4, 10000); separator == '.' { // nobody puts the month first among dots
		m.set(Orders, year, second, first)
	} else {
		m.set(DayFirst, year, second, first)
		m.set(MonthFirst, year, first, second)
	}
}

// readNamedDate reads one whose month has its English name.
func (m *moment) readNamedDate(s *scanner) {
	s.failed = true
	for start := 5; start+4 <= len(s.text); start++ {
		if year, rest := digits(s.text[start:]); len(year) == 4 && (s.text[start-1] == ' ' || s.text[start-1] == '-') {
			for _, layout := range [...]string{"2 Jan 2006", "2-Jan-2006", "Jan 2, 2006", "Jan 2 2006", "2 January 2006", "January 2, 2006"} {
				if t, err := time.Parse(layout, string(s.text[:start+4])); err == nil {
					m.set(Orders, t.Year(), int(t.Month()), t.Day())
					s.text, s.failed = rest, false
					return
				}
			}
			return
		}
	}
}

// clock reads a time of day, in microseconds.
func (s *scanner) clock() int64 {
	hour := s.number(1, 2, 24)
	s.expect(':')
	seconds, nanos := s.number(2, 2, 60)*60, 0
	if s.accept(':') {
		if seconds += s.number(2, 2, 60); s.accept('.') {
			before := len(s.text)
			nanos = s.number(1, 9, 1e9)
			for range 9 - (before - len(s.text)) {
				nanos *= 10
			}
		}
	}
	if half, rest := cutAny(s.text, " AM", " am", " PM", " pm"); half != "" {
		s.text, s.failed = rest, s.failed || hour < 1 || hour > 12
		if hour %= 12; half[1]|' ' == 'p' {
			hour += 12
		}
	}
	micros := nanos / 1000
	if left := nanos % 1000; left > 500 || left == 500 && micros%2 == 1 {
		micros++
	}
	return int64(hour*3600+seconds)*1e6 + int64(micros)
}

func (m *moment) readZone(s *scanner) {
	if m.hasZone = len(s.text) > 0; !m.hasZone {
		return
	}
	s.accept(' ')
	if name, rest := cutAny(s.text, "Z", "UTC", "GMT"); name != "" {
		s.text = rest
		return
	}
	sign := int64(1)
	if !s.accept('-') {
		sign = -1
		s.expect('+')
	}
	minutes := s.number(2, 2, 16) * 60
	if s.accept(':') || len(s.text) > 0 {
		minutes += s.number(2, 2, 60)
	}
	m.micros += sign * int64(minutes) * 60e6
}

// isTime asks for seconds, since 12:30 may be minutes, a score or a ratio.
func isTime(text []byte) bool {
	if len(text) < len("1:02:03") || len(text) > 24 || bytes.Count(text, []byte(":")) != 2 {
		return false
	}
	s := scanner{text: text}
	s.clock()
	return !s.failed && len(s.text) == 0
}
