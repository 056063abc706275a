package analyzer

import (
	"maps"
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// eachMessage visits a parse tree, parents first.
func eachMessage(tree protoreflect.Message, visit func(protoreflect.Message)) {
	visit(tree)
	tree.Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		switch {
		case field.Message() == nil:
		case field.IsList():
			for i := range value.List().Len() {
				eachMessage(value.List().Get(i).Message(), visit)
			}
		default:
			eachMessage(value.Message(), visit)
		}
		return true
	})
}

// withoutLocations returns a copy of a tree that equals any other of the same SQL, and the last location that it had.
func withoutLocations(node *pg.Node) (_ *pg.Node, last int32) {
	node = proto.CloneOf(node)
	eachMessage(node.ProtoReflect(), func(m protoreflect.Message) {
		if field := m.Descriptor().Fields().ByName("location"); field != nil {
			last = max(last, int32(m.Get(field).Int()))
			m.Clear(field)
		}
	})
	return node, last
}

const selectPrefix = "SELECT "

// parseExpression returns nil unless text is one expression.
func parseExpression(text string) *pg.Node {
	tree, err := pg.Parse(selectPrefix + text)
	if err != nil || len(tree.Stmts) != 1 || len(tree.Stmts[0].Stmt.GetSelectStmt().GetTargetList()) != 1 {
		return nil
	}
	return tree.Stmts[0].Stmt.GetSelectStmt().TargetList[0].GetResTarget().Val
}

// tokens returns those of the statement, without comments.
func (b *Binder) tokens() []*pg.ScanToken {
	if b.scanned == nil {
		result, err := pg.Scan(b.text)
		if err != nil {
			raise(nil, err)
		}
		for i, t := range result.Tokens {
			if t.Token == pg.Token_USCONST { // the library gets the end of U&'…' wrong
				if t.End = int32(len(b.text)); i+1 < len(result.Tokens) {
					t.End = result.Tokens[i+1].Start
				}
			}
		}
		b.scanned = slices.DeleteFunc(result.Tokens, func(t *pg.ScanToken) bool { return t.Token == pg.Token_SQL_COMMENT || t.Token == pg.Token_C_COMMENT })
	}
	return b.scanned
}

func (b *Binder) tokenAt(location int32) int {
	i, _ := slices.BinarySearchFunc(b.tokens(), location, func(t *pg.ScanToken, location int32) int { return int(t.Start - location) })
	return i
}

func nesting(t *pg.ScanToken) int {
	return map[pg.Token]int{pg.Token_ASCII_40: 1, pg.Token_ASCII_41: -1}[t.Token]
}

// spanOf finds an expression in the statement's text. The grammar does not say where one ends,
// so this takes the shortest run of tokens that parses to the same tree.
func (b *Binder) spanOf(node *pg.Node) (start, end int32) {
	want, lastLocation := withoutLocations(node)
	tokens, first := b.tokens(), b.tokenAt(int32(position(node)-1))
	depth, lowest := 0, 0
	for last := first; last < len(tokens); last++ {
		depth += nesting(tokens[last])
		if lowest = min(lowest, depth); first+lowest < 0 {
			break
		}
		if tokens[last].Start < lastLocation || depth != lowest {
			continue
		}
		start, end = tokens[first+lowest].Start, tokens[last].End // each unmatched ")" has its "(" just before
		if parsed := parseExpression(b.text[start:end]); parsed != nil {
			if got, _ := withoutLocations(parsed); proto.Equal(got, want) {
				return start, end
			}
		}
	}
	refuse(node, "storing this expression")
	return 0, 0
}

// querySpan finds the query of CREATE [MATERIALIZED] VIEW: after the first AS outside parentheses, and before WITH [NO] DATA.
func (b *Binder) querySpan() (start, end int32) {
	tokens, depth := b.tokens(), 0
	as := slices.IndexFunc(tokens, func(t *pg.ScanToken) bool {
		depth += nesting(t)
		return depth == 0 && t.Token == pg.Token_AS
	})
	last := len(tokens) - 1
	if tokens[last].Token == pg.Token_DATA_P && tokens[last-1].Token == pg.Token_WITH {
		last -= 2
	} else if tokens[last].Token == pg.Token_DATA_P && tokens[last-1].Token == pg.Token_NO && tokens[last-2].Token == pg.Token_WITH {
		last -= 3
	}
	return tokens[as+1].Start, tokens[last].End
}

// edited returns a span of the statement in which the tokens at some locations are replaced.
func (b *Binder) edited(start, end int32, replacements map[int32]string) string {
	var text strings.Builder
	for _, location := range slices.Sorted(maps.Keys(replacements)) {
		text.WriteString(b.text[start:location] + replacements[location])
		start = b.tokens()[b.tokenAt(location)].End
	}
	return text.String() + b.text[start:end]
}
