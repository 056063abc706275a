package datetime

import (
	"strings"

	"github.com/pgweir/pgweir/sql/internal/civil"
	"github.com/pgweir/pgweir/sql/internal/scan"
)

// number reads digits with an optional fraction. Their count and the parts still missing tell what they are.
func (r *reading) number(text string) (parts, error) {
	if r.label != noLabel {
		return r.labelled(r.takeLabel(), text)
	}
	known, point := r.seen, strings.IndexByte(text, '.')
	if r.timeOnly {
		known |= partDate
	}
	switch {
	case point >= 0 && known&partDate == 0:
		return r.separatedDate(text)
	case point > 2 || r.timeOnly && point < 0 && len(text) > 4:
		return r.runTogether(text, known)
	case point >= 0 && r.timeOnly:
		return 0, errSyntax
	case len(text) >= 6 && (known&partDate == 0 || known&partClock == 0):
		return r.runTogether(text, known)
	}
	return r.datePart(text, known, r.namedMonth)
}

func (r *reading) labelled(label label, text string) (parts, error) {
	n, rest, fits := scan.Int(text, 32)
	switch {
	case !fits:
		return 0, errField
	case label == labelClock:
		return r.runTogether(text, r.seen|partDate)
	case label != labelJulian:
		return 0, errSyntax
	}
	r.date, r.julian = civil.DateOf(n-civil.JulianEpoch), true
	if rest == "" {
		return partDate, nil
	}
	fraction, err := parseFraction(rest)
	r.clock = civil.ClockOf(int64(fraction * civil.Day))
	return partDate | partClock, err
}

// runTogether reads yymmdd with a year of any length, hhmmss or hhmm.
func (r *reading) runTogether(text string, known parts) (filled parts, err error) {
	digits, _, hasFraction := strings.Cut(text, ".")
	if hasFraction {
		if r.clock.Micro, err = parseMicros(text[len(digits):]); err != nil {
			return 0, err
		}
	}
	number := func(from, to int) int {
		n, _, _ := scan.Int(digits[from:to], 32)
		return n
	}
	switch n := len(digits); {
	case !hasFraction && known&partDate != partDate && n >= 6:
		r.date = civil.Date{Year: number(0, n-4), Month: number(n-4, n-2), Day: number(n-2, n)}
		r.shortYear = r.shortYear || n == 6
		return partDate, nil
	case known&partClock == 0 && (n == 4 || n == 6):
		r.clock.Hour, r.clock.Minute, r.clock.Second = number(0, 2), number(2, 4), number(4, n)
		return partClock, nil
	}
	return 0, errSyntax
}

// separatedDate reads a date such as 1999-01-08 or 8/jan/99. A month's name settles the order, so it goes first.
func (r *reading) separatedDate(text string) (parts, error) {
	var scratch [4]string
	numbers, known, namedMonth := scratch[:0], r.seen, false
	for text != "" {
		_, text = scan.While(text, func(c byte) bool { return !scan.IsAlnum(c) })
		piece, rest := scan.While(text, scan.IsDigit)
		if piece != "" {
			numbers = append(numbers, piece)
		} else {
			piece, rest = scan.While(text, scan.IsLetter)
			word := keywords[piece]
			if word.kind != wordMonth || known&partMonth != 0 {
				return 0, errSyntax
			}
			r.date.Month, known, namedMonth = word.value, known|partMonth, true
		}
		text = rest[min(1, len(rest)):]
	}
	for _, piece := range numbers {
		filled, err := r.datePart(piece, known, namedMonth)
		if err != nil {
			return 0, err
		}
		known |= filled
	}
	if known&^(partYearDay|partZone) != partDate {
		return 0, errSyntax
	}
	return known &^ r.seen, nil
}

// datePart reads a number as the next part of the date, or as a time once the date is complete.
func (r *reading) datePart(text string, known parts, namedMonth bool) (filled parts, err error) {
	n, fraction, fits := scan.Int(text, 32)
	switch {
	case !fits:
		return 0, errField
	case fraction == text:
		return 0, errSyntax
	case known&partDate == partDate:
		return r.runTogether(text, known)
	case known&partDate == partYear && len(text) == 3 && n >= 1 && n <= 366:
		r.yearDay = n
		return partYearDay | partMonth | partDay, nil
	case fraction != "":
		if r.clock.Micro, err = parseMicros(fraction); err != nil {
			return 0, err
		}
	}
	long := len(text) > 2
	switch filled = r.nextDatePart(known&partDate, long, namedMonth); {
	case filled == partYear:
		r.date.Year, r.shortYear = n, !long
	case filled == partMonth:
		r.date.Month = n
	case filled != partDay:
		return 0, errSyntax
	case known&partYear != 0 && namedMonth && long && r.shortYear: // the supposed year of 08-jan-1999 was the day
		r.date.Day, r.date.Year, r.shortYear = r.date.Year, n, false
	default:
		r.date.Day = n
	}
	return filled, nil
}

func (r *reading) nextDatePart(known parts, long, namedMonth bool) parts {
	yearFirst := long || r.settings.order == orderYMD
	switch {
	case yearFirst && (known == 0 || known == partMonth && namedMonth), known == partMonth|partDay:
		return partYear
	case known == 0 && r.settings.order == orderDMY, known == partMonth, known == partYear|partMonth:
		return partDay
	case known == 0, known == partYear, known == partDay:
		return partMonth
	}
	return 0
}
