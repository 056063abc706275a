package kafka

import (
	"encoding/base64"
	"strings"

	"github.com/pgweir/pgweir/connectors/internal/cell"
	"github.com/pgweir/pgweir/connectors/kafka/internal/cluster"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types/jsonb"
)

// binaryKey is that of the object which stands for a value that is no text.
const binaryKey = "base64"

// headersToJSON returns an object, in which a repeated header has an array of its values.
func headersToJSON(headers []*cluster.Header) jsonb.Value {
	values := map[string][]jsonb.Value{}
	for _, h := range headers {
		var value jsonb.Value
		if cell.CheckText(h.Value) != nil {
			value = jsonb.NewObject([]jsonb.Member{{Key: binaryKey, Value: jsonb.NewString(base64.StdEncoding.EncodeToString(h.Value))}})
		} else if h.Value != nil {
			value = jsonb.NewString(string(h.Value))
		}
		key := strings.ToValidUTF8(strings.ReplaceAll(string(h.Key), "\x00", "\uFFFD"), "\uFFFD")
		values[key] = append(values[key], value)
	}
	var members []jsonb.Member
	for key, all := range values {
		if members = append(members, jsonb.Member{Key: key, Value: all[0]}); len(all) > 1 {
			members[len(members)-1].Value = jsonb.NewArray(all)
		}
	}
	return jsonb.NewObject(members)
}

func headersFromJSON(object jsonb.Value) (headers []*cluster.Header, _ error) {
	const maxHeaders = 10_000
	invalid := sqlerr.New(sqlerr.InvalidParameterValue, "_headers must be a JSON object with up to %d strings", maxHeaders).
		WithHint(`An array repeats a header, and {"%s": "…"} is a value in bytes.`, binaryKey)
	for _, m := range object.Members() {
		values := []jsonb.Value{m.Value}
		if m.Value.Kind() == jsonb.Array {
			values = m.Value.Elems()
		}
		for _, value := range values {
			h := &cluster.Header{Key: []byte(m.Key)}
			if encoded, _ := value.Field(binaryKey); encoded.Kind() == jsonb.String {
				var err error
				if h.Value, err = base64.StdEncoding.DecodeString(encoded.Str()); err != nil {
					return nil, invalid
				}
			} else if value.Kind() == jsonb.String {
				h.Value = []byte(value.Str())
			} else if value.Kind() != jsonb.Null {
				return nil, invalid
			}
			headers = append(headers, h)
		}
	}
	if object.Kind() != jsonb.Object || len(headers) > maxHeaders {
		return nil, invalid
	}
	return headers, nil
}
