package datetime

import (
	"math"
	"strings"

	"github.com/pgweir/pgweir/sql/internal/civil"
	"github.com/pgweir/pgweir/sql/internal/scan"
)

// parts is a set of the things that an input may give, each of them once.
type parts uint16

const (
	partYear parts = 1 << iota
	partMonth
	partDay
	partYearDay
	partClock
	partZone
	partDaylight // a daylight saving abbreviation, or the word dst
	partDST      // the word dst
	partMeridiem
	partEra
	partWeekday

	partDate = partYear | partMonth | partDay
)

// label is a word that says what the next token is.
type label uint8

const (
	noLabel     label = iota
	labelJulian       // J2451187
	labelClock        // the T of ISO 8601
	labelOther        // a unit, which no date may use
)

// reading gathers a date, a time and a zone from tokens in almost any order.
// Its methods for tokens return the parts that they filled.
type reading struct {
	settings *Settings
	timeOnly bool

	seen     parts
	label    label
	date     civil.Date
	yearDay  int
	clock    civil.Clock
	infinity Timestamp
	// constant marks epoch and the infinities, which no other word changes.
	constant bool
	// zone is nil if the input has a plain offset, or none.
	zone   *Zone
	offset int

	shortYear, namedMonth, julian, bc, pm bool
}

func (r *reading) has(p parts) bool { return r.seen&p == p }

func (r *reading) read(text string, maxLength int) error {
	if !r.timeOnly && r.readISO(text) {
		return r.finish()
	}
	var scratch [8]token
	tokens, err := tokenize(scratch[:0], text, maxLength)
	if err != nil {
		return err
	}
	for i, t := range tokens {
		var filled parts
		if r.timeOnly && i == 0 && startsWithDate(tokens) {
			filled, err = r.separatedDate(t.text)
		} else {
			filled, err = r.token(t)
		}
		if err != nil {
			return err
		}
		if r.seen&filled != 0 {
			return errSyntax
		}
		r.seen |= filled
	}
	return r.finish()
}

// readISO takes the commonest forms without cutting them into tokens: a date, perhaps with a time in whole seconds.
func (r *reading) readISO(text string) bool {
	const date, dateAndClock = "0000-00-00", "0000-00-00 00:00:00"
	if len(text) != len(date) && len(text) != len(dateAndClock) {
		return false
	}
	var numbers [6]int
	for i, field := 0, 0; i < len(text); i++ {
		switch c := text[i]; {
		case dateAndClock[i] == '0' && c >= '0' && c <= '9':
			numbers[field] = numbers[field]*10 + int(c-'0')
		case dateAndClock[i] == c:
			field++
		default:
			return false
		}
	}
	clock := civil.Clock{Hour: numbers[3], Minute: numbers[4], Second: numbers[5]}
	if !clock.Exists() {
		return false
	}
	if r.date, r.seen = (civil.Date{Year: numbers[0], Month: numbers[1], Day: numbers[2]}), partDate; len(text) > len(date) {
		r.clock, r.seen = clock, partDate|partClock
	}
	return true
}

// startsWithDate reports whether a date precedes a time of day, which the shapes alone must tell.
func startsWithDate(tokens []token) bool {
	if len(tokens) < 2 {
		return false
	}
	first, endsWithZone := tokens[0], tokens[len(tokens)-1].shape == shapeCompound
	return first.shape == shapeCompound && (endsWithZone || tokens[1].shape == shapeClock) ||
		first.shape == shapeNumber && strings.Contains(first.text, ".") && endsWithZone
}

func (r *reading) token(t token) (filled parts, err error) {
	switch t.shape {
	case shapeWord:
		return r.word(t.text)
	case shapeSigned:
		r.offset, err = parseOffset(t.text)
		return partZone, err
	case shapeCompound:
		return r.compound(t.text)
	case shapeNumber:
		return r.number(t.text)
	}
	if label := r.takeLabel(); label != noLabel && label != labelClock {
		return 0, errSyntax
	}
	r.clock, err = parseClock(t.text, false)
	if err == nil && (r.clock.Hour > math.MaxInt32 || !r.timeOnly && !r.clock.Exists()) {
		err = errField
	}
	return partClock, err
}

func (r *reading) takeLabel() label {
	taken := r.label
	r.label = noLabel
	return taken
}

// compound reads a date, a zone's name, or digits that run into an offset.
func (r *reading) compound(text string) (parts, error) {
	label, known := noLabel, r.seen|partDate
	if !r.timeOnly {
		label, known = r.takeLabel(), r.seen
	}
	switch {
	case label == labelJulian:
		day, offset, fits := scan.Int(text, 32)
		if !fits {
			return 0, errField
		}
		r.date, r.julian = civil.DateOf(day-civil.JulianEpoch), true
		_, err := r.token(token{shapeSigned, offset})
		return partDate | partClock | partZone, err
	case label == noLabel && known&(partMonth|partDay) != partMonth|partDay:
		return r.separatedDate(text)
	case label == noLabel && !scan.IsDigit(text[0]):
		if r.zone = namedZone(text); r.zone == nil {
			return 0, errUnknownZone(text)
		}
		return partZone, nil
	}
	minus := strings.IndexByte(text, '-')
	if label == labelOther || r.has(partClock) || minus < 0 {
		return 0, errSyntax
	}
	if _, err := r.token(token{shapeSigned, text[minus:]}); err != nil {
		return 0, err
	}
	filled, err := r.runTogether(text[:minus], known)
	return filled | partZone, err
}

// finish checks the parts against each other.
func (r *reading) finish() error {
	if r.label != noLabel {
		return errSyntax
	}
	if r.constant {
		return nil
	}
	if err := r.finishDate(); err != nil {
		return err
	}
	if r.has(partMeridiem) {
		if r.clock.Hour > 12 {
			return errField
		}
		if r.clock.Hour %= 12; r.pm {
			r.clock.Hour += 12
		}
	}
	if r.timeOnly && !r.clock.Exists() {
		return errField
	}
	if r.has(partDST) && (r.zone != nil || !r.has(partZone)) || !r.complete() {
		return errSyntax
	}
	return nil
}

func (r *reading) complete() bool {
	if !r.timeOnly {
		return r.has(partDate)
	}
	// A time in a zone whose offset changes needs a date, though a time without zone then drops both.
	return r.has(partClock) && (r.has(partDate) || r.zone == nil || r.zone.isFixed())
}

func (r *reading) finishDate() error {
	d := &r.date
	switch {
	case !r.has(partYear) || r.julian:
	case r.shortYear && !r.bc:
		if d.Year += 1900; d.Year < 1970 {
			d.Year += 100
		}
	case d.Year <= 0:
		return errField
	case r.bc:
		d.Year = 1 - d.Year
	}
	if r.has(partYearDay) {
		*d = civil.DateOf(civil.Date{Year: d.Year, Month: 1, Day: r.yearDay}.Days())
	}
	if r.has(partMonth) && (d.Month < 1 || d.Month > 12) || r.has(partDay) && (d.Day < 1 || d.Day > 31) {
		return errMonthOrDay
	}
	if r.has(partDate) && !d.Exists() {
		return errField
	}
	return nil
}
