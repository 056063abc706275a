package kafka

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/connectors/internal/cell"
	"github.com/pgweir/pgweir/connectors/internal/jsonrow"
	"github.com/pgweir/pgweir/connectors/kafka/internal/avro"
	"github.com/pgweir/pgweir/connectors/kafka/internal/cluster"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// decoder turns records into rows in PostgreSQL's binary form. One goroutine uses it.
//
// No value depends on which columns are read: one that does not fit is NULL alone, and _error looks at them all.
type decoder struct {
	table    *table
	ordinals []int
	// needed are the columns to work out, and parses says that a field is among them.
	needed []int
	parses bool

	avro   *avro.Reader
	object jsonrow.Object
	fields *jsonrow.Decoder
	// texts has a reader for a key or a value that is declared with another type than bytea.
	texts   [firstField]*cell.Reader
	buffers [firstField][]byte

	values, row [][]byte
	// fault is the first thing that was wrong with the last record.
	fault error
}

func newDecoder(t *table, ordinals []int, current *avro.Schema) *decoder {
	d := &decoder{
		table: t, ordinals: ordinals, fields: jsonrow.NewDecoder(t.fields, 0),
		values: make([][]byte, len(t.columns)), row: make([][]byte, len(ordinals)),
	}
	checksAll := t.strict || slices.Contains(ordinals, t.ordinals[errorPart])
	for ordinal, p := range t.parts {
		if p != errorPart && (checksAll && p != headersPart || slices.Contains(ordinals, ordinal)) {
			d.needed, d.parses = append(d.needed, ordinal), d.parses || p >= firstField
		}
	}
	if d.parses = t.format != rawFormat && (d.parses || checksAll); t.format == avroFormat {
		d.avro = &avro.Reader{Registry: t.registry, Current: current}
	}
	for _, p := range []part{keyPart, valuePart} {
		if t.typeOf(p).OID != types.Bytea {
			d.texts[p] = cell.NewReader(cell.Column{Type: t.typeOf(p)})
		}
	}
	return d
}

// decode returns a row that is valid until the next call. Its error is none of the record's.
func (d *decoder) decode(ctx context.Context, r *cluster.Record) (_ [][]byte, err error) {
	if d.fault = nil; d.parses {
		if d.fault, err = d.parse(ctx, r.Value); err != nil {
			return nil, err
		} else if d.fault != nil {
			d.object.Members = d.object.Members[:0]
		}
		d.fields.Load(&d.object)
	}
	for _, ordinal := range d.needed {
		var fault error
		if d.values[ordinal], fault = d.value(r, d.table.parts[ordinal]); fault != nil {
			if d.values[ordinal] = nil; d.fault == nil {
				d.fault = fmt.Errorf("column %q: %s", d.table.columns[ordinal].Name, sqlerr.From(fault).Message)
			}
		}
	}
	var message []byte
	if d.fault != nil {
		d.fault = errors.New(strings.ToValidUTF8(strings.ReplaceAll(fmt.Sprintf("%.500s", d.fault), "\x00", " "), "?"))
		message = []byte(d.fault.Error())
	}
	d.values[d.table.ordinals[errorPart]] = message
	for i, ordinal := range d.ordinals {
		d.row[i] = d.values[ordinal]
	}
	return d.row, nil
}

func (d *decoder) parse(ctx context.Context, value []byte) (fault, err error) {
	if value == nil { // a tombstone
		d.object.Members = d.object.Members[:0]
		return nil, nil
	} else if d.avro == nil {
		return d.object.ScanWhole(jsonIn(value)), nil
	}
	object, fault, err := d.avro.Read(ctx, value)
	if fault != nil || err != nil {
		return fault, err
	}
	return d.object.ScanWhole(object), nil
}

func (d *decoder) value(r *cluster.Record, p part) ([]byte, error) {
	if p >= firstField {
		return d.fields.Value(int(p - firstField))
	}
	out := d.buffers[p][:0]
	switch {
	case p == partitionPart:
		out = binary.BigEndian.AppendUint32(out, uint32(r.Partition))
	case p == offsetPart && r.Offset >= 0:
		out = binary.BigEndian.AppendUint64(out, uint64(r.Offset))
	case p == timestampPart && r.Millis > lastMillis:
		return nil, fmt.Errorf("%d milliseconds lie beyond the year 9999", r.Millis)
	case p == timestampPart && r.Millis >= 0:
		out = binary.BigEndian.AppendUint64(out, uint64(timestampOf(r.Millis)))
	case p == headersPart:
		out = types.Of(types.JSONB).Codec().AppendBinary(out, headersToJSON(r.Headers))
	case p == keyPart:
		return d.bytes(p, r.Key)
	case p == valuePart:
		return d.bytes(p, r.Value)
	default:
		return nil, nil
	}
	d.buffers[p] = out
	return out, nil
}

func (d *decoder) bytes(p part, data []byte) ([]byte, error) {
	if data == nil || d.texts[p] == nil {
		return data, nil
	}
	return d.texts[p].Read(data)
}
