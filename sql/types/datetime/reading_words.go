package datetime

import (
	"strings"
	"time"

	"github.com/pgweir/pgweir/sql/internal/civil"
)

type wordKind uint8

const (
	wordUnknown wordKind = iota
	wordNoise
	wordMonth
	wordWeekday
	wordMeridiem
	wordEra
	wordDST
	wordLabel
	wordMidnight
	wordNow
	wordRelativeDay
	wordEpoch
	wordInfinity
)

type keyword struct {
	kind  wordKind
	value int
}

var keywords = func() map[string]keyword {
	words := map[string]keyword{
		"at": {wordNoise, 0}, "on": {wordNoise, 0}, "sept": {wordMonth, 9}, "dst": {wordDST, 0},
		"am": {wordMeridiem, 0}, "pm": {wordMeridiem, 1}, "ad": {wordEra, 0}, "bc": {wordEra, 1},
		"allballs": {wordMidnight, 0}, "now": {wordNow, 0}, "epoch": {wordEpoch, 0},
		"yesterday": {wordRelativeDay, -1}, "today": {wordRelativeDay, 0}, "tomorrow": {wordRelativeDay, 1},
		"infinity": {wordInfinity, 1}, "+infinity": {wordInfinity, 1}, "-infinity": {wordInfinity, -1},
	}
	add := func(names string, word keyword) {
		for name := range strings.FieldsSeq(strings.ToLower(names)) {
			words[name] = word
		}
	}
	for month := time.January; month <= time.December; month++ {
		add(month.String()+" "+month.String()[:3], keyword{wordMonth, int(month)})
	}
	for day := time.Sunday; day <= time.Saturday; day++ {
		add(day.String()+" "+day.String()[:3], keyword{kind: wordWeekday})
	}
	add("tues weds thur thurs", keyword{kind: wordWeekday})
	add("t", keyword{wordLabel, int(labelClock)})
	add("j jd julian", keyword{wordLabel, int(labelJulian)})
	add("y m d h mm s dow doy isodow isoyear", keyword{wordLabel, int(labelOther)})
	return words
}()

// word reads a zone abbreviation, a key word or a zone's name, in that order of preference.
func (r *reading) word(text string) (parts, error) {
	if a, ok := abbreviations[text]; ok {
		return r.abbreviation(a)
	}
	switch word := keywords[text]; word.kind {
	case wordUnknown:
		if r.zone = namedZone(text); r.zone == nil {
			return 0, errSyntax
		}
		return partZone, nil
	case wordNoise:
		return 0, nil
	case wordMeridiem:
		r.pm = word.value == 1
		return partMeridiem, nil
	case wordEra:
		r.bc = word.value == 1
		return partEra, nil
	case wordDST:
		r.offset += 3600
		return partDST | partDaylight, nil
	case wordLabel:
		if r.label != noLabel || label(word.value) == labelClock && !r.timeOnly && !r.has(partDate) {
			return 0, errSyntax
		}
		r.label = label(word.value)
		return 0, nil
	case wordMidnight:
		r.clock, r.offset = civil.Clock{}, 0
		return partClock | partZone, nil
	case wordNow:
		return r.now(), nil
	default:
		if r.timeOnly {
			return 0, errSyntax
		}
		return r.dateWord(word), nil
	}
}

func (r *reading) abbreviation(a abbreviation) (parts, error) {
	r.offset = a.offset
	if a.place != "" {
		if r.zone = a.zone(); r.zone == nil {
			return 0, errUnknownZone(a.place)
		}
	}
	if a.daylight {
		return partZone | partDaylight, nil
	}
	return partZone, nil
}

func (r *reading) now() parts {
	days, clock := civil.Split(int64(r.settings.Zone.Local(r.settings.Now)))
	r.date, r.clock = civil.DateOf(days), civil.ClockOf(clock)
	if r.timeOnly {
		return partClock
	}
	_, r.offset = r.settings.Zone.At(r.settings.Now)
	return partDate | partClock | partZone
}

func (r *reading) dateWord(word keyword) parts {
	switch word.kind {
	case wordWeekday:
		return partWeekday
	case wordMonth:
		filled := partMonth
		// The number that was taken for the month in "8 January" was the day.
		if r.seen&(partMonth|partDay) == partMonth && !r.namedMonth && r.date.Month >= 1 && r.date.Month <= 31 {
			r.date.Day, filled = r.date.Month, partDay
		}
		r.date.Month, r.namedMonth = word.value, true
		return filled
	case wordRelativeDay:
		today, _ := civil.Split(int64(r.settings.Zone.Local(r.settings.Now)))
		r.date = civil.DateOf(today + word.value)
		return partDate
	case wordEpoch:
		r.date, r.constant = civil.DateOf(int(UnixEpoch)), true
	default:
		r.infinity, r.constant = TimestampInfinity, true
		if word.value < 0 {
			r.infinity = TimestampNegInfinity
		}
	}
	return partDate | partClock | partZone
}
