package datetime

import (
	"strings"
	"time"

	"github.com/pgweir/pgweir/sql/internal/civil"
	"github.com/pgweir/pgweir/sql/internal/scan"
)

// posixRules is a zone such as "CET-1CEST,M3.5.0,M10.5.0/3", which changes twice in every year.
type posixRules struct {
	standard, daylight period
	start, end         transition
}

// transition is a day of the year, and the local time in seconds at which the clocks change.
type transition struct {
	day     func(year int) int
	seconds int
}

func (r posixRules) at(unix int64) period {
	year := time.Unix(unix, 0).UTC().Year()
	when := func(t transition, from period) int64 {
		return int64(t.day(year))*secondsPerDay + civil.UnixSeconds + int64(t.seconds-from.offset)
	}
	start, end := when(r.start, r.standard), when(r.end, r.daylight)
	if start <= unix && unix < end || end < start && (unix < end || start <= unix) {
		return r.daylight
	}
	return r.standard
}

// parsePOSIXZone returns nil if spec is not a POSIX zone.
func parsePOSIXZone(spec string) *Zone {
	const maxLength, unitedStates = 255, ",M3.2.0,M11.1.0"
	p := posixParser{rest: spec, ok: len(spec) <= maxLength}
	standard := period{name: p.name()}
	standard.offset = -p.seconds()
	zone := &Zone{name: spec, rules: standard}
	if p.rest != "" {
		daylight := period{p.name(), standard.offset + 3600}
		if p.rest != "" && p.rest[0] != ',' {
			daylight.offset = -p.seconds()
		}
		if p.rest == "" {
			p.rest = unitedStates
		}
		zone.rules = posixRules{standard, daylight, p.transition(), p.transition()}
		p.ok = p.ok && daylight.name != "" && p.rest == ""
	}
	if !p.ok {
		return nil
	}
	return zone
}

type posixParser struct {
	rest string
	ok   bool
}

func (p *posixParser) accept(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

func (p *posixParser) name() (name string) {
	if p.accept("<") {
		var closed bool
		name, p.rest, closed = strings.Cut(p.rest, ">")
		p.ok = p.ok && closed
		return name
	}
	name, p.rest = scan.While(p.rest, func(c byte) bool { return !scan.IsDigit(c) && c != ',' && c != '+' && c != '-' })
	return name
}

// number reads the separator and then a number from low to high.
func (p *posixParser) number(separator string, low, high int) (n int) {
	p.ok = p.accept(separator) && scan.IsDigit(scan.First(p.rest)) && p.ok
	n, p.rest, _ = scan.Int(p.rest, 32)
	p.ok = p.ok && n >= low && n <= high
	return n
}

func (p *posixParser) seconds() int {
	var negative bool
	negative, p.rest = scan.Sign(p.rest)
	seconds := p.number("", 0, 7*24-1) * 3600
	if scan.First(p.rest) == ':' {
		seconds += p.number(":", 0, 59) * 60
	}
	if scan.First(p.rest) == ':' {
		seconds += p.number(":", 0, 60)
	}
	if negative {
		return -seconds
	}
	return seconds
}

func (p *posixParser) transition() transition {
	t := transition{seconds: 2 * 3600}
	switch {
	case p.accept(",M"): // week 5 is the last
		month, week, weekday := p.number("", 1, 12), p.number(".", 1, 5), p.number(".", 0, 6)
		t.day = func(year int) int {
			first := civil.Date{Year: year, Month: month, Day: 1}.Days()
			day := (weekday-civil.Weekday(first)+7)%7 + 7*(week-1)
			if day >= civil.DaysInMonth(year, month) {
				day -= 7
			}
			return first + day
		}
	case p.accept(",J"): // February 29 is not counted
		date := civil.DateOf(civil.Date{Year: 2001, Month: 1, Day: p.number("", 1, 365)}.Days())
		t.day = func(year int) int { return civil.Date{Year: year, Month: date.Month, Day: date.Day}.Days() }
	default:
		day := p.number(",", 0, 365)
		t.day = func(year int) int { return civil.Date{Year: year, Month: 1, Day: day + 1}.Days() }
	}
	if p.accept("/") {
		t.seconds = p.seconds()
	}
	return t
}
