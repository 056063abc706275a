package parser

import "strings"

type tokenKind uint8

const (
	endOfText    tokenKind = iota
	word                   // a keyword or an unquoted name
	quotedName             // "name" or U&"name"
	backticked             // `path`
	stringToken            // any string constant
	number                 // a numeric constant, without its sign
	parameter              // $1
	operator               // + <= || and the like, :: := and ..
	punctuation            // ( ) [ ] , ; . and any stray byte
	unterminated           // a quote or comment that runs to the end of the text
)

type token struct {
	kind  tokenKind
	text  string
	start int
}

func (t token) end() int { return t.start + len(t.text) }

// is reports whether the token is this keyword, in any case, or this symbol.
func (t token) is(text string) bool {
	return len(t.text) == len(text) && strings.EqualFold(t.text, text)
}

// scanner finds token boundaries by PostgreSQL's lexical rules. pg_query's own scanner cannot do this job:
// it knows no backticks, and gives no tokens at all for a text with one bad token.
type scanner struct {
	text string
	at   int
	// backticks makes `…` one token. To PostgreSQL a backtick is an operator character.
	backticks bool
}

func (s *scanner) next() token {
	for {
		rest := s.text[s.at:]
		kind, length := endOfText, 0
		switch {
		case rest == "":
		case isSpace(rest[0]):
			s.at++
			continue
		case strings.HasPrefix(rest, "--"):
			s.at += lineLength(rest)
			continue
		case strings.HasPrefix(rest, "/*"):
			if length = commentLength(rest); length > 0 {
				s.at += length
				continue
			}
			length = -1
		default:
			kind, length = s.measure(rest)
		}
		if length < 0 {
			kind, length = unterminated, len(rest)
		}
		t := token{kind: kind, text: rest[:length], start: s.at}
		s.at += length
		return t
	}
}

// measure returns the kind and length of the token that starts text; the length is -1 if it never ends.
func (s *scanner) measure(text string) (tokenKind, int) {
	c := text[0]
	switch {
	case c == '\'':
		return stringToken, stringEnd(text, 0)
	case c == '"':
		return quotedName, quoteEnd(text, 0)
	case c == '`' && s.backticks && quoteEnd(text, 0) > 0:
		return backticked, quoteEnd(text, 0)
	case c == '$':
		return measureDollar(text)
	case isDigit(c), c == '.' && len(text) > 1 && isDigit(text[1]):
		return number, numberLength(text)
	case isLetter(c):
		return measureWord(text)
	case strings.HasPrefix(text, "::"), strings.HasPrefix(text, ":="), strings.HasPrefix(text, ".."):
		return operator, 2
	case isOperator(c):
		return operator, s.operatorLength(text)
	}
	return punctuation, 1
}

// measureWord also takes the constants that start with a letter: E'…', B'…', X'…', U&'…' and U&"…".
func measureWord(text string) (tokenKind, int) {
	lower, rest := text[0]|0x20, text[1:]
	switch {
	case strings.HasPrefix(rest, "'") && strings.IndexByte("ebx", lower) >= 0:
		return stringToken, stringEnd(text, 1)
	case lower == 'u' && strings.HasPrefix(rest, "&'"):
		return stringToken, stringEnd(text, 2)
	case lower == 'u' && strings.HasPrefix(rest, `&"`):
		return quotedName, quoteEnd(text, 2)
	}
	return word, span(text, 0, func(c byte) bool { return isLetter(c) || isDigit(c) || c == '$' })
}

func measureDollar(text string) (tokenKind, int) {
	if end := span(text, 1, isDigit); end > 1 {
		return parameter, end
	}
	end := span(text, 1, func(c byte) bool { return isLetter(c) || isDigit(c) })
	if end == len(text) || text[end] != '$' {
		return punctuation, 1
	}
	tag := text[:end+1]
	body := strings.Index(text[len(tag):], tag)
	if body < 0 {
		return stringToken, -1
	}
	return stringToken, body + 2*len(tag)
}

// stringEnd returns the end of the string that opens at text[open], with the pieces that continue it on later lines.
func stringEnd(text string, open int) int {
	prefix := text[0] | 0x20
	escapes, bits := prefix == 'e', prefix == 'b' || prefix == 'x'
	for i := open + 1; i < len(text); i++ {
		switch {
		case escapes && text[i] == '\\', !bits && strings.HasPrefix(text[i:], "''"):
			i++
		case text[i] == '\'':
			gap := continuationLength(text[i+1:])
			if gap == 0 {
				return i + 1
			}
			i += gap
		}
	}
	return -1
}

// continuationLength returns the length of white space with a line break, and the quote after it, or 0.
// PostgreSQL also allows comments there, but pg_query does not, and it is pg_query that we must agree with.
func continuationLength(text string) int {
	lineBreak := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\'' && lineBreak:
			return i + 1
		case isSpace(c):
			lineBreak = lineBreak || c == '\n' || c == '\r'
		default:
			return 0
		}
	}
	return 0
}

// quoteEnd returns the end of the name that opens at text[open], in which a doubled quote stands for one.
func quoteEnd(text string, open int) int {
	for i := open + 1; i < len(text); i++ {
		if text[i] != text[open] {
			continue
		}
		if i++; i == len(text) || text[i] != text[open] {
			return i
		}
	}
	return -1
}

func lineLength(text string) int {
	return span(text, 0, func(c byte) bool { return c != '\n' && c != '\r' })
}

// commentLength returns the length of a block comment, which may nest, or 0 if it never ends.
func commentLength(text string) int {
	depth := 0
	for i := 0; i+1 < len(text); i++ {
		switch text[i : i+2] {
		case "/*":
			depth++
			i++
		case "*/":
			if depth--; depth == 0 {
				return i + 2
			}
			i++
		}
	}
	return 0
}

// numberLength takes in the letters that follow the digits: they are a radix, an exponent or an error.
func numberLength(text string) int {
	digit := func(c byte) bool { return isDigit(c) || c == '_' }
	// A digit beyond the radix starts the next number: 0b12 is 0b1 and 2.
	if len(text) > 3 && text[0] == '0' && (text[1]|0x20 == 'b' || text[1]|0x20 == 'o') {
		highest := byte('7')
		if text[1]|0x20 == 'b' {
			highest = '1'
		}
		if end := span(text, 2, func(c byte) bool { return isDigit(c) && c <= highest || c == '_' }); end > 2 && end < len(text) && isDigit(text[end]) {
			return end
		}
	}
	end := span(text, 0, digit)
	// pg_query leaves two dots alone only after plain digits.
	if strings.HasPrefix(text[end:], ".") && (!strings.HasPrefix(text[end:], "..") || strings.Contains(text[:end], "_")) {
		end = span(text, end+1, digit)
	}
	if rest := text[end:]; len(rest) > 2 && rest[0]|0x20 == 'e' && (rest[1] == '+' || rest[1] == '-') {
		end += 2
	}
	return span(text, end, func(c byte) bool { return isLetter(c) || isDigit(c) })
}

func (s *scanner) operatorLength(text string) int {
	end := 1
	for end < len(text) && isOperator(text[end]) {
		if rest := text[end:]; strings.HasPrefix(rest, "--") || strings.HasPrefix(rest, "/*") || s.backticks && rest[0] == '`' {
			break
		}
		if end++; end > maxNameLength {
			// No operator is this long. Stopping keeps a long run of signs from being scanned again for each one.
			break
		}
	}
	// Only an operator with a character from outside standard SQL may end in a sign: a=-1 is a = -1.
	if !strings.ContainsAny(text[:end], "~!@#^&|`?%") {
		end = max(1, len(strings.TrimRight(text[:end], "+-")))
	}
	return end
}

func span(text string, from int, accept func(byte) bool) int {
	for from < len(text) && accept(text[from]) {
		from++
	}
	return from
}

func isSpace(c byte) bool    { return c == ' ' || c == '\t' || c == '\n' || c == '\r' || c == '\f' }
func isDigit(c byte) bool    { return c >= '0' && c <= '9' }
func isLetter(c byte) bool   { return c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' || c >= 0x80 }
func isOperator(c byte) bool { return strings.IndexByte("+-*/<>=~!@#%^&|`?", c) >= 0 }
