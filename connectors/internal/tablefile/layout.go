package tablefile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/schema"
)

// node is a field as a file has it, with Parquet's many spellings of lists and maps made one.
type node struct {
	name string
	id   int
	// kind is Struct, List or Map, or 0 for a leaf.
	kind     Kind
	children []*node
	// defined is the definition level from which the value is not NULL. A list or map has entries from the next level on.
	defined int16
	// repeats is the repetition level of a list's or map's entries.
	repeats int16
	// column is the index of a leaf, or of the first leaf below.
	column int
}

// layoutOf reads a file's schema.
func layoutOf(s *schema.Schema) *node {
	var b layoutBuilder
	return b.value(s.Root(), 0, 0)
}

type layoutBuilder struct{ columns int }

// field starts from the levels of a field's parent. A repeated field outside a list is a list itself.
func (b *layoutBuilder) field(n schema.Node, defined, repeats int16) *node {
	switch n.RepetitionType() {
	case parquet.Repetitions.Repeated:
		list := &node{name: n.Name(), id: int(n.FieldID()), kind: List, defined: defined, repeats: repeats + 1, column: b.columns}
		list.children = []*node{b.value(n, defined+1, repeats+1)}
		return list
	case parquet.Repetitions.Optional:
		defined++
	}
	return b.value(n, defined, repeats)
}

// value starts from a node's own levels.
func (b *layoutBuilder) value(n schema.Node, defined, repeats int16) *node {
	made := &node{name: n.Name(), id: int(n.FieldID()), defined: defined, repeats: repeats + 1, column: b.columns}
	group, ok := n.(*schema.GroupNode)
	if !ok {
		b.columns++
		return made
	}
	if made.kind = kindOf(group); made.kind != Struct {
		defined, repeats = defined+1, repeats+1
		entry := group.Field(0)
		if group, _ = entry.(*schema.GroupNode); made.kind == List && isElement(entry, n.Name()) {
			made.children = []*node{b.value(entry, defined, repeats)}
			return made
		}
	}
	for i := range group.NumFields() {
		made.children = append(made.children, b.field(group.Field(i), defined, repeats))
	}
	if made.kind == Map && len(made.children) == 1 {
		made.kind = List // of keys alone
	}
	return made
}

func kindOf(group *schema.GroupNode) Kind {
	if group.NumFields() != 1 || group.Field(0).RepetitionType() != parquet.Repetitions.Repeated {
		return Struct
	}
	entry, _ := group.Field(0).(*schema.GroupNode)
	switch group.ConvertedType() {
	case schema.ConvertedTypes.List:
		return List
	case schema.ConvertedTypes.Map, schema.ConvertedTypes.MapKeyValue:
		if entry != nil && (entry.NumFields() == 1 || entry.NumFields() == 2) {
			return Map
		}
	}
	return Struct
}

// isElement applies Parquet's rules for the lists of old writers, whose repeated field is the element itself.
func isElement(entry schema.Node, list string) bool {
	group, ok := entry.(*schema.GroupNode)
	return !ok || group.NumFields() != 1 || group.Name() == "array" || group.Name() == list+"_tuple" ||
		group.Field(0).RepetitionType() == parquet.Repetitions.Repeated
}

// find returns the child of a struct that holds a field, or nil.
func (n *node) find(f *Field) *node {
	first := func(test func(*node) bool) *node {
		if i := slices.IndexFunc(n.children, test); i >= 0 {
			return n.children[i]
		}
		return nil
	}
	switch {
	case f.Constant:
		return nil
	case f.MatchID && first(func(c *node) bool { return c.id > 0 }) != nil:
		return first(func(c *node) bool { return c.id == f.ID })
	}
	names := f.Stored
	if len(names) == 0 {
		names = []string{f.Name}
	}
	if exact := first(func(c *node) bool { return slices.Contains(names, c.name) }); exact != nil {
		return exact
	}
	return first(func(c *node) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, c.name) })
	})
}

// infer returns the field that holds all of a node's values.
func (n *node) infer(s *schema.Schema) (f Field, err error) {
	f = Field{Name: n.name, ID: max(n.id, 0), Type: Type{Kind: n.kind}}
	if n.kind == 0 {
		if f.Type = sourceOf(s.Column(n.column)).Type; f.Type.Kind == 0 {
			return f, fmt.Errorf("column %q has the unknown type %s", s.Column(n.column).Path(), s.Column(n.column).LogicalType())
		}
	}
	for _, child := range n.children {
		inner, err := child.infer(s)
		if err != nil {
			return f, err
		}
		f.Type.Fields = append(f.Type.Fields, inner)
	}
	return f, nil
}
