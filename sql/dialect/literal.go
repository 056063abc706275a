package dialect

import (
	"strings"

	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
)

// plainText prints a value for an engine that keeps it as text, or whose years run from 1 to 9999. A timestamptz is in
// UTC and does not say so, and a char(n) has no padding.
func plainText(t types.Type, value types.Datum) (text string, ok bool) {
	if t.OID == types.Timestamptz {
		t = types.Of(types.Timestamp)
	}
	if text, ok = value.(string); !ok {
		text = string(t.Codec().AppendText(nil, value, types.DefaultFormat()))
	}
	switch value.(type) {
	case datetime.Date, datetime.Timestamp:
		return text, text[4] == '-' && !strings.HasSuffix(text, "BC")
	}
	if t.OID == types.Bpchar {
		text = strings.TrimRight(text, " ")
	}
	return text, true
}
