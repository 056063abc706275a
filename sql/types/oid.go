package types

import (
	_ "embed"
	"strconv"
	"strings"
)

// OID identifies a type, with PostgreSQL's numbers.
type OID uint32

// The types that have values here. Each also has an array type, except Unknown and Void.
const (
	Bool        OID = 16
	Bytea       OID = 17
	Char        OID = 18 // the one-byte "char"
	Name        OID = 19
	Int8        OID = 20
	Int2        OID = 21
	Int4        OID = 23
	Text        OID = 25
	ObjectID    OID = 26 // oid
	JSON        OID = 114
	Float4      OID = 700
	Float8      OID = 701
	Unknown     OID = 705
	Bpchar      OID = 1042
	Varchar     OID = 1043
	Date        OID = 1082
	Time        OID = 1083
	Timestamp   OID = 1114
	Timestamptz OID = 1184
	Interval    OID = 1186
	Numeric     OID = 1700
	Record      OID = 2249
	Void        OID = 2278
	UUID        OID = 2950
	JSONB       OID = 3802
	JSONPath    OID = 4072
)

// The types of the system catalogs. They have values, which neither come from a source nor go to one.
const (
	Int2Vector   OID = 22
	RegProc      OID = 24
	XID          OID = 28
	CID          OID = 29
	OIDVector    OID = 30
	NodeTree     OID = 194
	Inet         OID = 869
	ACLItem      OID = 1033
	RegProcedure OID = 2202
	RegOper      OID = 2203
	RegOperator  OID = 2204
	RegClass     OID = 2205
	RegType      OID = 2206
	RegNamespace OID = 4089
	RegRole      OID = 4096
	RegCollation OID = 4191
)

// The pseudo-types of function signatures.
const (
	Any                   OID = 2276
	AnyArray              OID = 2277
	AnyElement            OID = 2283
	AnyNonArray           OID = 2776
	AnyCompatible         OID = 5077
	AnyCompatibleArray    OID = 5078
	AnyCompatibleNonArray OID = 5079
)

// Category is PostgreSQL's typcategory, which steers implicit casts.
type Category byte

// The categories that type resolution asks about.
const (
	CategoryDateTime Category = 'D'
	CategoryNumeric  Category = 'N'
	CategoryPseudo   Category = 'P'
	CategoryString   Category = 'S'
	CategoryTimespan Category = 'T'
)

type typeInfo struct {
	name, sqlName string
	category      Category
	preferred     bool
	size          int16
	elem, array   OID
}

// builtinTSV lists every built-in type of PostgreSQL 16, also those without values here:
// overloads resolve as in PostgreSQL only if the same candidates compete.
//
//go:embed pg_type.tsv
var builtinTSV string

var infoByOID, oidByName = loadBuiltins()

func loadBuiltins() (map[OID]typeInfo, map[string]OID) {
	infos, oids := map[OID]typeInfo{}, map[string]OID{}
	number := func(s string) int {
		n, _ := strconv.Atoi(s)
		return n
	}
	for line := range strings.Lines(builtinTSV) {
		f := strings.Split(strings.TrimSpace(line), "\t")
		oid := OID(number(f[0]))
		oids[f[1]] = oid
		infos[oid] = typeInfo{
			name: f[1], sqlName: f[2], category: Category(f[3][0]), preferred: f[4] == "t",
			size: int16(number(f[5])), elem: OID(number(f[6])), array: OID(number(f[7])),
		}
	}
	return infos, oids
}

// ByName finds a built-in type by its catalog name, such as "int4", "_int4" or "int4[]".
func ByName(name string) (OID, bool) {
	if elem, ok := strings.CutSuffix(name, "[]"); ok {
		name = "_" + elem
	}
	oid, ok := oidByName[name]
	return oid, ok
}

// Name returns the catalog name, such as "int4".
func (o OID) Name() string { return infoByOID[o].name }

// String returns the SQL name, such as "integer".
func (o OID) String() string {
	if info, ok := infoByOID[o]; ok {
		return info.sqlName
	}
	return "type " + strconv.Itoa(int(o))
}

// Category returns the type's category.
func (o OID) Category() Category { return infoByOID[o].category }

// Preferred reports whether implicit casts favour this type within its category.
func (o OID) Preferred() bool { return infoByOID[o].preferred }

// Size returns typlen: the size in bytes, or a negative number if it varies.
func (o OID) Size() int16 { return infoByOID[o].size }

// Elem returns the element type of an array type, or 0.
func (o OID) Elem() OID { return infoByOID[o].elem }

// Array returns the array type of an element type, or 0.
func (o OID) Array() OID { return infoByOID[o].array }
