package jsonrow

import (
	"bytes"

	"github.com/pgweir/pgweir/connectors/internal/cell"
	"github.com/pgweir/pgweir/sql/types"
)

// maxFields is the most fields that are inferred. Objects whose keys are data could have any number.
const maxFields = 1500

// Field is a column that holds the values of a key.
type Field struct {
	Name, Key string
	Type      types.Type
	// Inferred says that the type comes from a sample, and so must lose nothing of a later value.
	Inferred bool
}

// Sample infers fields from objects. The zero value has seen none.
type Sample struct {
	// Keys are in the order of their first appearance.
	Keys   []string
	values map[string]seen
}

type seen struct {
	shape  cell.Shape
	nested bool
}

// Add accounts for an object.
func (s *Sample) Add(o *Object) {
	for _, m := range o.Members {
		s.add(m.Name(), seen{shapeOf(m.Value), m.Value[0] == '{' || m.Value[0] == '['})
	}
}

// Merge accounts for all that another sample has seen.
func (s *Sample) Merge(other *Sample) {
	for _, key := range other.Keys {
		s.add(key, other.values[key])
	}
}

func (s *Sample) add(key string, value seen) {
	if s.values == nil {
		s.values = map[string]seen{}
	}
	if before, known := s.values[key]; known {
		s.values[key] = seen{before.shape & value.shape, before.nested || value.nested}
	} else if len(s.Keys) < maxFields {
		s.Keys, s.values[key] = append(s.Keys, key), value
	}
}

func shapeOf(value []byte) cell.Shape {
	switch value[0] {
	case 'n':
		return cell.Unseen
	case 't', 'f':
		return cell.Bool
	case '"':
		return cell.ISOShapeOf(value[1 : len(value)-1])
	case '{', '[':
		return 0
	}
	if bytes.ContainsAny(value, ".eE") {
		return cell.Point
	}
	return cell.Point | cell.ShapeOf(value)&cell.Integer
}

// Fields returns a field for each key. Scalars of several kinds are text, and anything that is nested is jsonb.
func (s *Sample) Fields() []Field {
	fields := make([]Field, len(s.Keys))
	for i, name := range cell.Names(s.Keys) {
		values := s.values[s.Keys[i]]
		if fields[i] = (Field{Name: name, Key: s.Keys[i], Type: values.shape.Type(), Inferred: true}); values.nested {
			fields[i].Type = types.Of(types.JSONB)
		}
	}
	return fields
}
