package parser

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// RenameColumn returns an expression that names its columns bare, with one of them renamed.
func RenameColumn(expression, from, to string) (string, error) {
	const prefix = "SELECT "
	text := prefix + expression
	tree, err := pg.Parse(text)
	if err != nil {
		return "", err
	}
	var starts []int32
	err = protorange.Range(tree.ProtoReflect(), func(path protopath.Values) error {
		if message, ok := path.Index(-1).Value.Interface().(protoreflect.Message); ok {
			if ref, ok := message.Interface().(*pg.ColumnRef); ok && ref.Fields[0].GetString_().GetSval() == from {
				starts = append(starts, ref.Location)
			}
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	scanned, err := pg.Scan(text)
	if err != nil {
		return "", err
	}
	for _, token := range slices.Backward(scanned.Tokens) {
		if slices.Contains(starts, token.Start) {
			text = joinTokens(joinTokens(text[:token.Start], QuoteName(to)), text[token.End:])
		}
	}
	return text[len(prefix):], nil
}

// joinTokens puts a space between two texts unless punctuation parts them. In NOT"a", only the quote did.
func joinTokens(left, right string) string {
	const punctuation = " ()[],:"
	if right == "" || strings.Contains(punctuation, left[len(left)-1:]) || strings.Contains(punctuation, right[:1]) {
		return left + right
	}
	return left + " " + right
}
