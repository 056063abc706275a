package types

import (
	"strings"

	"github.com/pgweir/pgweir/sql/seal"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Objects knows the names of what the reg* types stand for, as one statement sees them. It is safe for concurrent use.
type Objects interface {
	seal.Interface
	// Find returns the oid that a name means as a value of the type t.
	Find(t OID, name string) (uint32, error)
	// Name returns the shortest name that Find reads as this oid, or "" if there is no such object.
	Name(t OID, oid uint32) string
}

var systemCodecs = func() map[OID]Codec {
	oid := oidCodec{intCodec{ObjectID, 4}}
	codecs := map[OID]Codec{
		XID: oidCodec{intCodec{XID, 4}}, CID: oidCodec{intCodec{CID, 4}},
		Inet: inetCodec{}, ACLItem: aclCodec{}, NodeTree: nodeTreeCodec{},
		Int2Vector: vectorCodec{arrayCodec{Int2, intCodec{Int2, 2}}}, OIDVector: vectorCodec{arrayCodec{ObjectID, oid}},
	}
	for _, alias := range Aliases() {
		codecs[alias] = aliasCodec{oid, alias}
	}
	return codecs
}()

// Aliases lists the reg* types: oids that read and print as names.
func Aliases() []OID {
	return []OID{RegProc, RegProcedure, RegOper, RegOperator, RegClass, RegType, RegNamespace, RegRole, RegCollation}
}

// IsVector reports whether the type is int2vector or oidvector: an array that starts at 0, with a text form of its own.
func (o OID) IsVector() bool { return o == Int2Vector || o == OIDVector }

// NewVector returns an int2vector or an oidvector.
func NewVector(elems []Datum) *Array {
	vector := NewArray(elems)
	if len(elems) > 0 {
		vector.Dims[0].Lower = 0
	}
	return vector
}

type aliasCodec struct {
	oidCodec
	alias OID
}

// none is the text of the oid 0. "-" would be the name of an operator.
func (c aliasCodec) none() string {
	if c.alias == RegOper || c.alias == RegOperator {
		return "0"
	}
	return "-"
}

func (c aliasCodec) Parse(text string, f *Format) (Datum, error) {
	switch {
	case text == c.none():
		return int64(0), nil
	case text != "" && strings.Trim(text, "0123456789") == "":
		return c.oidCodec.Parse(text, f)
	case f != nil && f.Objects != nil:
		oid, err := f.Objects.Find(c.alias, text)
		return int64(oid), err
	case c.alias == RegType:
		t, err := ParseName(text)
		return int64(t.OID), err
	}
	return nil, sqlerr.Unsupported("a name as a value of type %s here", c.alias)
}

func (c aliasCodec) AppendText(buf []byte, d Datum, f *Format) []byte {
	oid, name := OID(d.(int64)), ""
	switch {
	case oid == 0:
		name = c.none()
	case c.alias == RegType && oid.Name() != "":
		name = oid.String()
	case f != nil && f.Objects != nil:
		name = f.Objects.Name(c.alias, uint32(oid))
	}
	if name == "" {
		return c.oidCodec.AppendText(buf, d, f)
	}
	return append(buf, name...)
}

type vectorCodec struct{ arrayCodec }

func (c vectorCodec) Parse(text string, f *Format) (Datum, error) {
	var elems []Datum
	for word := range strings.FieldsSeq(text) {
		elem, err := c.elem.Parse(word, f)
		if err != nil {
			return nil, err
		}
		elems = append(elems, elem)
	}
	return NewVector(elems), nil
}

func (c vectorCodec) AppendText(buf []byte, d Datum, f *Format) []byte {
	for i, elem := range d.(*Array).Elems {
		if i > 0 {
			buf = append(buf, ' ')
		}
		buf = c.elem.AppendText(buf, elem, f)
	}
	return buf
}

func (c vectorCodec) Decode(data []byte) (Datum, error) {
	d, err := c.arrayCodec.Decode(data)
	if err != nil {
		return nil, err
	}
	vector := d.(*Array)
	for _, elem := range vector.Elems {
		if elem == nil || len(vector.Dims) != 1 || vector.Dims[0].Lower != 0 {
			return nil, errBinary("invalid %svector data", c.elemOID.Name())
		}
	}
	return vector, nil
}

// AppendBinary gives an empty vector its one dimension, which an empty array lacks.
func (c vectorCodec) AppendBinary(buf []byte, d Datum) []byte {
	return c.arrayCodec.AppendBinary(buf, &Array{Dims: []Dim{{Len: len(d.(*Array).Elems)}}, Elems: d.(*Array).Elems})
}

// aclCodec holds an aclitem as its text: grantee=privileges/grantor.
type aclCodec struct{ textCodec }

func (aclCodec) Parse(text string, _ *Format) (Datum, error) {
	_, rest, granted := strings.Cut(text, "=")
	privileges, grantor, _ := strings.Cut(rest, "/")
	if !granted || grantor == "" || strings.Trim(privileges, "arwdDxtXUCTcsA*") != "" {
		return nil, errSyntax(ACLItem, text)
	}
	return text, nil
}

// nodeTreeCodec is that of a value which only the system catalogs make, and only pg_get_expr reads.
type nodeTreeCodec struct{ textCodec }

func (nodeTreeCodec) Parse(string, *Format) (Datum, error) {
	return nil, sqlerr.New(sqlerr.FeatureNotSupported, "cannot accept a value of type pg_node_tree")
}
