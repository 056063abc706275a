package jsonpath

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	symbolToken
	wordToken
	stringToken
	variableToken
	numberToken
)

type token struct {
	kind tokenKind
	text string
}

const (
	blanks = " \t\n\r\f"
	// separators end a word.
	separators = blanks + `?%$.[]{}()|&!=<>@#,*:-+/"`
	// maxTokens bounds the depth of every recursion over a path.
	maxTokens = 100_000
)

var (
	numberPattern = regexp.MustCompile(strings.ReplaceAll(
		`^(?:0[xX][[:xdigit:]](?:_?[[:xdigit:]])*|0[oO][0-7](?:_?[0-7])*|0[bB][01](?:_?[01])*|`+
			`(?:(?:0|[1-9](?:_?\d)*)(?:\.(?:DIGITS)?)?|\.DIGITS)(?:[eE][-+]?DIGITS)?)`, "DIGITS", `\d(?:_?\d)*`))
	symbolPattern = regexp.MustCompile(`^(?:&&|\|\||\*\*|<=|>=|==|<>|!=|.)`)
	escapePattern = regexp.MustCompile(`^\\(?:x([[:xdigit:]]{2})|u([[:xdigit:]]{4})|u\{([[:xdigit:]]{1,6})\})`)
)

func syntaxError(format string, args ...any) *sqlerr.Error {
	return sqlerr.New(sqlerr.SyntaxError, format+" of jsonpath input", args...)
}

// tokenize returns the tokens of a path, the last of which is an endToken.
func tokenize(text string) (tokens []token, err error) {
	for text = strings.TrimLeft(text, blanks); text != "" && err == nil; text = strings.TrimLeft(text, blanks) {
		if len(tokens) > maxTokens {
			return nil, sqlerr.New(sqlerr.StatementTooComplex, "a jsonpath can have at most %d tokens", maxTokens)
		}
		if comment, ok := strings.CutPrefix(text, "/*"); ok {
			if _, text, ok = strings.Cut(comment, "*/"); !ok {
				return nil, syntaxError("unexpected end of comment at end")
			}
			continue
		}
		var t token
		t, text, err = cutToken(text)
		tokens = append(tokens, t)
	}
	return append(tokens, token{}), err
}

func startsWord(text string) bool { return text != "" && !strings.Contains(separators, text[:1]) }

func cutToken(text string) (t token, rest string, err error) {
	if number := numberPattern.FindString(text); number != "" {
		if rest = text[len(number):]; startsWord(rest) {
			err = syntaxError(`trailing junk after numeric literal at or near "%s%.1s"`, number, rest)
		}
		return token{numberToken, number}, rest, err
	}
	t.kind = wordToken
	if name, ok := strings.CutPrefix(text, "$"); ok && (startsWord(name) || strings.HasPrefix(name, `"`)) {
		t.kind, text = variableToken, name
	} else if text[0] == '"' {
		t.kind = stringToken
	}
	switch {
	case text[0] == '"':
		if t.text, rest, err = cutEscaped(text[1:], `"`); rest == "" && err == nil {
			err = syntaxError("unterminated quoted string at end")
		}
		return t, strings.TrimPrefix(rest, `"`), err
	case startsWord(text):
		t.text, rest, err = cutEscaped(text, separators)
		return t, rest, err
	}
	symbol := symbolPattern.FindString(text)
	return token{symbolToken, strings.Replace(symbol, "<>", "!=", 1)}, text[len(symbol):], nil
}

// cutEscaped decodes the text before the first of the stops that no backslash precedes.
func cutEscaped(text, stops string) (decoded, rest string, err error) {
	var out []byte
	for text != "" && !strings.Contains(stops, text[:1]) {
		if text[0] != '\\' {
			out, text = append(out, text[0]), text[1:]
			continue
		}
		var r rune
		if r, text, err = cutEscape(text); err == nil && utf16.IsSurrogate(r) {
			r, text, err = completePair(r, text)
		}
		if err != nil {
			return "", "", err
		}
		out = utf8.AppendRune(out, r)
	}
	return string(out), text, nil
}

func cutEscape(text string) (rune, string, error) {
	if parts := escapePattern.FindStringSubmatch(text); parts != nil {
		code, _ := strconv.ParseInt(parts[1]+parts[2]+parts[3], 16, 32)
		switch {
		case code == 0:
			return 0, "", sqlerr.New(sqlerr.UntranslatableCharacter, "unsupported Unicode escape sequence").
				WithDetail(`\u0000 cannot be converted to text.`)
		case code > utf8.MaxRune:
			return 0, "", sqlerr.New(sqlerr.SyntaxError, "invalid Unicode code point")
		}
		return rune(code), text[len(parts[0]):], nil
	}
	r, size := utf8.DecodeRuneInString(text[1:])
	if size == 0 || r == 'x' || r == 'u' {
		return 0, "", syntaxError(`invalid escape sequence at or near "%.6s"`, text)
	}
	if i := strings.IndexRune("bfnrtv", r); i >= 0 {
		r = rune("\b\f\n\r\t\v"[i])
	}
	return r, text[1+size:], nil
}

func completePair(high rune, text string) (rune, string, error) {
	if strings.HasPrefix(text, `\u`) {
		low, rest, err := cutEscape(text)
		if r := utf16.DecodeRune(high, low); r != utf8.RuneError || err != nil {
			return r, rest, err
		}
	}
	return 0, "", sqlerr.New(sqlerr.InvalidTextRepresentation, "invalid input syntax for type jsonpath").
		WithDetail("Unicode low surrogate must follow a high surrogate.")
}
