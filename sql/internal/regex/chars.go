package regex

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// charSet is a set of characters.
type charSet struct {
	ascii [2]uint64
	// ranges are the other members, first and last. With inverted, they are those that are not members.
	ranges   [][2]rune
	inverted bool
}

func (s *charSet) has(r rune) bool {
	if r < utf8.RuneSelf {
		return s.ascii[r>>6]&(1<<(r&63)) != 0
	}
	return slices.ContainsFunc(s.ranges, func(span [2]rune) bool { return r >= span[0] && r <= span[1] }) != s.inverted
}

func (s *charSet) add(first, last rune, ignoreCase bool) {
	for r := first; r <= last && r < utf8.RuneSelf; r++ {
		s.ascii[r>>6] |= 1 << (r & 63)
		if ignoreCase && isLetter(r) {
			s.ascii[1] |= 1 << ((r ^ 0x20) & 63)
		}
	}
	if last >= utf8.RuneSelf {
		s.ranges = append(s.ranges, [2]rune{first, last})
	}
}

// addAll adds a set that is not inverted.
func (s *charSet) addAll(other *charSet) {
	s.ascii[0], s.ascii[1] = s.ascii[0]|other.ascii[0], s.ascii[1]|other.ascii[1]
	s.ranges = append(s.ranges, other.ranges...)
}

func (p *parser) complement(s *charSet) *charSet {
	if p.stopAtNewline {
		s.add('\n', '\n', false)
	}
	return &charSet{ascii: [2]uint64{^s.ascii[0], ^s.ascii[1]}, ranges: s.ranges, inverted: true}
}

func isLetter(r rune) bool { return r|0x20 >= 'a' && r|0x20 <= 'z' }

// classRanges has the first and the last character of each range of a class.
var classRanges = map[string]string{
	"alnum": "09AZaz", "alpha": "AZaz", "ascii": "\x00\x7f", "blank": "\t\t  ", "cntrl": "\x00\x1f\x7f\u009f",
	"digit": "09", "graph": "!~", "lower": "az", "print": " ~", "punct": "!/:@[`{~", "space": "\t\r  ",
	"upper": "AZ", "word": "09AZaz__", "xdigit": "09AFaf",
}

func class(name string, ignoreCase bool) *charSet {
	s := &charSet{}
	for span := range slices.Chunk([]rune(classRanges[name]), 2) {
		s.add(span[0], span[1], ignoreCase)
	}
	return s
}

const classEscapes = "dswDSW"

func escapeClass(letter rune) *charSet {
	i := strings.IndexRune(classEscapes, letter)
	s := class([]string{"digit", "space", "word"}[i%3], false)
	if i < 3 {
		return s
	}
	return &charSet{ascii: [2]uint64{^s.ascii[0], ^s.ascii[1]}, ranges: [][2]rune{{utf8.RuneSelf, math.MaxInt32}}}
}

// bracket reads what follows a [.
func (p *parser) bracket() *charSet {
	s, negated := &charSet{}, p.accept("^")
	atDash := func() bool { return p.at("-") && !strings.HasPrefix(p.rest, "-]") }
	for first := true; p.count() && (first || !p.accept("]")); first = false {
		if !first && atDash() {
			p.fail(badRange)
		}
		low, members := p.bracketItem()
		if members != nil {
			s.addAll(members)
			continue
		}
		high := low
		if atDash() {
			p.next()
			if high, members = p.bracketItem(); p.rest == "" && members == nil {
				p.fail(badBrackets)
			} else if members != nil || high < low {
				p.fail(badRange)
			}
		}
		s.add(low, high, p.ignoreCase)
	}
	if negated {
		return p.complement(s)
	}
	return s
}

// bracketItem reads a character, or else a class.
func (p *parser) bracketItem() (rune, *charSet) {
	switch {
	case p.rest == "":
		p.fail(badBrackets)
		return 0, nil
	case p.accept("[:"):
		name := p.bracketName(":]")
		if classRanges[name] == "" {
			p.fail(badClass)
		}
		return 0, class(name, p.ignoreCase)
	case p.accept("[."):
		return p.collatingElement(".]"), nil
	case p.accept("[="):
		return 0, p.char(p.collatingElement("=]")).chars
	case !p.accept(`\`):
		return p.next(), nil
	case p.at(classEscapes):
		return 0, escapeClass(p.next())
	case p.backrefNumber() != 0:
		p.fail(badEscape)
	}
	return p.escapedChar(), nil
}

func (p *parser) bracketName(closing string) string {
	name, rest, _ := strings.Cut(p.rest, closing)
	if p.rest = rest; rest == "" {
		p.fail(badBrackets)
	}
	return name
}

func (p *parser) collatingElement(closing string) rune {
	name := p.bracketName(closing)
	r, size := utf8.DecodeRuneInString(name)
	if name == "" {
		p.fail(badCollating)
	} else if size < len(name) {
		p.abort(sqlerr.Unsupported(`the named collating element "%s" in a regular expression`, name))
	}
	return r
}

func isWordAt(text string, i int) bool {
	return i >= 0 && i < len(text) && (isLetter(rune(text[i])) || text[i] == '_' || text[i] >= '0' && text[i] <= '9')
}

// assertions are keyed by their escape letters. ^ and $ are those that also match beside a newline.
var assertions = map[rune]func(text string, at int) bool{
	'A': func(_ string, at int) bool { return at == 0 },
	'Z': func(text string, at int) bool { return at == len(text) },
	'^': func(text string, at int) bool { return at == 0 || text[at-1] == '\n' },
	'$': func(text string, at int) bool { return at == len(text) || text[at] == '\n' },
	'm': func(text string, at int) bool { return !isWordAt(text, at-1) && isWordAt(text, at) },
	'M': func(text string, at int) bool { return isWordAt(text, at-1) && !isWordAt(text, at) },
	'y': func(text string, at int) bool { return isWordAt(text, at-1) != isWordAt(text, at) },
	'Y': func(text string, at int) bool { return isWordAt(text, at-1) == isWordAt(text, at) },
}

func assertion(letter rune) *node { return &node{kind: kindAssert, holds: assertions[letter]} }
