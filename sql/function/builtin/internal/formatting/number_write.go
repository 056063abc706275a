package formatting

import (
	"fmt"
	"strings"

	"github.com/pgweir/pgweir/sql/internal/scan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// numberWriter lays digits out along a template, place by place. The point is a place too.
type numberWriter struct {
	*numberTemplate
	out     []byte
	compact bool
	// digits has no sign, and starts after so many blank places. next is the first that is not yet written.
	digits       string
	blanks, next int
	// lastShown is the last of the digits that FM keeps, or -1 to keep them all.
	lastShown int
	// place counts the places written. A closing sign follows lastPlace.
	place, lastPlace int
	// afterDigit says that the last place got a digit, so that a group separator shows.
	afterDigit bool

	sign byte
	// opening goes before the first digit, and closing after the last.
	opening, closing string
}

// overflow fills the places of a number that does not fit.
func overflow(whole, fraction int) string {
	return strings.Repeat("#", whole) + "." + strings.Repeat("#", fraction)
}

func (t *numberTemplate) writeRoman(n float64) types.Datum {
	const width, largest = 15, 3999
	w := numberWriter{numberTemplate: t, compact: t.has["FM"], digits: strings.Repeat("#", width)}
	if n >= 1 && n <= largest {
		w.digits = roman(int(n))
	}
	if !w.compact {
		w.digits = fmt.Sprintf("%*s", width, w.digits)
	}
	for _, n := range t.nodes {
		if n.pattern == "RN" {
			w.out = append(w.out, inCaseOf(n.text, w.digits)...)
		}
		w.decoration(n)
	}
	return w.text()
}

// write lays out a number that has so many digits after its point.
func (t *numberTemplate) write(number string, fraction int) (types.Datum, error) {
	w := numberWriter{numberTemplate: t, compact: t.has["FM"], sign: '+', lastShown: -1}
	negative, digits := scan.Sign(number)
	if negative {
		w.sign = '-'
	}
	whole, _, _ := strings.Cut(digits, ".")
	places := t.whole + t.shift
	if w.digits, w.blanks = digits, places-len(whole); w.blanks < 0 {
		w.digits, w.blanks = overflow(places, fraction), 0
	}
	w.planSign(places, fraction)
	if w.compact && t.has["."] && strings.Contains(w.digits, ".") {
		w.lastShown = max(len(strings.TrimRight(w.digits, "0"))-1, min(t.zerosEnd-w.blanks, len(w.digits)-1))
	}
	for _, n := range t.nodes {
		switch n.pattern {
		case "9", "0", ".":
			w.writePlace(n, fraction)
		case "TH":
			if err := w.writeOrdinal(n); err != nil {
				return nil, err
			}
		default:
			w.decoration(n)
		}
	}
	return w.text(), nil
}

// text ends where the template first asked for a digit that was not there.
func (w *numberWriter) text() string {
	text, _, _ := strings.Cut(string(w.out), "\x00")
	return text
}

func (w *numberWriter) planSign(places, fraction int) {
	negative := w.sign == '-'
	switch {
	case w.placesMinus():
	case w.has["S"] && w.signPlace >= 0 && w.signPlace != places:
		w.opening = string(w.sign)
	case w.has["S"]:
		w.closing = string(w.sign)
	case w.has["PR"] && negative:
		w.opening, w.closing = "<", ">"
	case negative:
		w.opening = "-"
	case w.has["PR"] && !w.compact:
		w.opening, w.closing = " ", " "
	case !w.compact:
		w.opening = " "
	}
	if w.lastPlace = places + fraction - 1; w.has["."] {
		w.lastPlace++
	}
}

func (w *numberWriter) writePlace(n numberNode, fraction int) {
	padded := w.firstZero >= 0 && w.place >= w.firstZero
	// The 0 of 0.5 is not shown, unless FM leaves nothing after the point.
	loneZero := w.firstZero < 0 && w.next == 0 && w.digits[0] == '0' && fraction != 0
	endsAtPoint := w.lastShown >= 0 && w.digits[w.lastShown] == '.'
	if (w.place >= w.blanks || padded) && (!loneZero || endsAtPoint) {
		w.out, w.opening = append(w.out, w.opening...), ""
	}
	w.afterDigit = false
	switch digit := scan.First(w.digits[w.next:]); {
	case w.place < w.blanks && padded:
		w.out, w.afterDigit = append(w.out, '0'), true
	case w.place < w.blanks:
		w.blank()
	case digit == '.':
		w.out = append(w.out, digit)
	case w.lastShown >= 0 && w.next > w.lastShown && n.pattern != "0":
	case loneZero && endsAtPoint:
		w.out = append(w.out, digit)
	case loneZero:
		w.blank()
	default:
		w.out, w.afterDigit = append(w.out, digit), true
	}
	if w.place >= w.blanks {
		w.next = min(w.next+1, len(w.digits))
	}
	if w.place == w.lastPlace && w.next != w.lastShown {
		w.out = append(w.out, w.closing...)
	}
	w.place++
}

func (w *numberWriter) blank() {
	if !w.compact {
		w.out = append(w.out, ' ')
	}
}

func (w *numberWriter) writeOrdinal(n numberNode) error {
	switch {
	case w.digits[0] == '#' || w.sign == '-' || w.has["."]:
	case !scan.IsDigit(w.digits[len(w.digits)-1]):
		return sqlerr.New(sqlerr.InvalidTextRepresentation, `"%s" is not a number`, w.digits)
	default:
		w.out = append(w.out, ordinalSuffix(w.digits, n.text)...)
	}
	return nil
}

// decoration writes what stands between the places.
func (w *numberWriter) decoration(n numberNode) {
	switch {
	case n.pattern == "":
		w.out = append(w.out, n.text...)
	case n.pattern == "L":
		w.out = append(w.out, ' ') // the C locale has no currency symbol
	case n.pattern == "," && w.afterDigit:
		w.out = append(w.out, ',')
	case n.pattern == "SG", n.pattern == "MI" && w.sign == '-', n.pattern == "PL" && w.sign == '+':
		w.out = append(w.out, w.sign)
	case n.pattern == ",", n.pattern == "MI", n.pattern == "PL":
		w.blank()
	}
}
