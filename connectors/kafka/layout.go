package kafka

import (
	"slices"

	"github.com/pgweir/pgweir/connectors/internal/declared"
	"github.com/pgweir/pgweir/connectors/internal/jsonrow"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// part is what a column shows of a record. Those from firstField on are the fields of its value.
type part int

const (
	partitionPart part = iota
	offsetPart
	timestampPart
	keyPart
	valuePart
	headersPart
	errorPart
	firstField
)

var recordColumns = [firstField]struct {
	name string
	oid  types.OID
}{
	{"_partition", types.Int4}, {"_offset", types.Int8}, {"_timestamp", types.Timestamptz},
	{"_key", types.Bytea}, {"_value", types.Bytea}, {"_headers", types.JSONB}, {"_error", types.Text},
}

// partNamed returns firstField for any name but those of recordColumns.
func partNamed(name string) (p part) {
	for p < firstField && recordColumns[p].name != name {
		p++
	}
	return p
}

// layout is a table's columns: those that were declared or inferred, and then the rest of the record's own.
type layout struct {
	columns []plan.TableColumn
	parts   []part
	fields  []jsonrow.Field
	// ordinals has the column of each of the record's own parts.
	ordinals [firstField]int
}

func newLayout(columns []declared.Column, inferred []jsonrow.Field) (*layout, error) {
	l := &layout{}
	for _, f := range inferred {
		if partNamed(f.Name) == firstField { // or else it is left to _value
			l.addField(f)
		}
	}
	for _, c := range columns {
		p := partNamed(c.Name)
		if p == firstField {
			l.addField(jsonrow.Field{Name: c.Name, Key: c.Name, Type: c.Type})
			continue
		} else if own := types.Of(recordColumns[p].oid); p != keyPart && p != valuePart && !c.Type.Equal(own) {
			return nil, sqlerr.New(sqlerr.DatatypeMismatch, "column %q must be of type %s", c.Name, own)
		}
		l.add(c.Name, c.Type, p)
	}
	for p := range firstField {
		if !slices.Contains(l.parts, p) {
			l.add(recordColumns[p].name, types.Of(recordColumns[p].oid), p)
		}
		l.ordinals[p] = slices.Index(l.parts, p)
	}
	return l, nil
}

func (l *layout) addField(f jsonrow.Field) {
	l.add(f.Name, f.Type, firstField+part(len(l.fields)))
	l.fields = append(l.fields, f)
}

func (l *layout) add(name string, t types.Type, p part) {
	l.columns, l.parts = append(l.columns, plan.TableColumn{Name: name, Type: t}), append(l.parts, p)
}

func (l *layout) typeOf(p part) types.Type { return l.columns[l.ordinals[p]].Type }
