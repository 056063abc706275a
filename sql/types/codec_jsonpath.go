package types

import "github.com/pgweir/pgweir/sql/internal/jsonpath"

// pathCodec keeps a jsonpath as its exact text.
type pathCodec struct{ byteaCodec }

// pathVersion precedes the text in the binary form.
const pathVersion = 1

func (pathCodec) Parse(text string, _ *Format) (Datum, error) {
	path, err := jsonpath.Parse(text)
	if err != nil {
		return nil, err
	}
	return []byte(path.Exact()), nil
}

func (pathCodec) AppendText(buf []byte, d Datum, _ *Format) []byte {
	path, err := jsonpath.Parse(string(d.([]byte)))
	if err != nil { // It comes from a source whose language is newer.
		return append(buf, d.([]byte)...)
	}
	return append(buf, path.String()...)
}

func (pathCodec) AppendBinary(buf []byte, d Datum) []byte {
	return append(append(buf, pathVersion), d.([]byte)...)
}

func (pathCodec) Decode(data []byte) (Datum, error) {
	if len(data) == 0 {
		return nil, checkSize(data, 1)
	}
	if data[0] != pathVersion {
		return nil, errBinary("unsupported jsonpath version number: %d", data[0])
	}
	text, err := decodeText(data[1:])
	return []byte(text), err
}
