package text

import (
	"bufio"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Encoding finds one by a name such as windows-1250 or shift_jis.
func Encoding(name string) (encoding.Encoding, bool) {
	found, err := htmlindex.Get(name)
	return found, err == nil && found != encoding.Replacement
}

// decode returns UTF-8. A byte order mark overrides the encoding, which may be nil.
func decode(in io.Reader, named encoding.Encoding) io.Reader {
	buffered := bufio.NewReader(in)
	head, _ := buffered.Peek(4) // the next Read meets the same end
	var decoder transform.Transformer = &western{isUTF8: named == unicode.UTF8}
	switch {
	case named != nil && named != unicode.UTF8:
		decoder = named.NewDecoder()
	case len(head) == 4 && head[1] == 0 && head[3] == 0:
		decoder = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	case len(head) == 4 && head[0] == 0 && head[2] == 0:
		decoder = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	}
	return transform.NewReader(buffered, unicode.BOMOverride(decoder))
}

// western reads UTF-8 or Windows-1252, as the first byte outside ASCII shows, however late that comes.
type western struct {
	transform.NopResetter
	isUTF8 bool
	legacy transform.Transformer
}

func (w *western) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	if w.legacy != nil {
		return w.legacy.Transform(dst, src, atEOF)
	}
	written, read, err = encoding.UTF8Validator.Transform(dst, src, atEOF)
	w.isUTF8 = w.isUTF8 || utf8.RuneCount(src[:read]) < read
	if err != encoding.ErrInvalidUTF8 { //nolint:errorlint // it is not wrapped
		return written, read, err
	} else if w.isUTF8 {
		return written, read, sqlerr.New(sqlerr.CharacterNotInRepertoire, `invalid byte sequence for encoding "UTF8": 0x%02x`, src[read]).
			WithHint("If the file has another encoding, name that in the option ENCODING.")
	}
	w.legacy = charmap.Windows1252.NewDecoder()
	more, further, err := w.legacy.Transform(dst[written:], src[read:], atEOF)
	return written + more, read + further, err
}
