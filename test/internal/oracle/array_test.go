package oracle

import (
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
)

func TestNullFlagCountsOnlyInAnArrayWithNulls(t *testing.T) {
	const two, null = "\x00\x00\x00\x04\x00\x00\x00\x02", "\xff\xff\xff\xff"
	for _, c := range []struct {
		oid     uint32
		last    string
		differs bool
	}{
		{pgtype.Int4ArrayOID, two, false},
		{pgtype.Int4ArrayOID, null, true},
		{pgtype.ByteaOID, two, true},
	} {
		flagged := func(flag string) string {
			array := "\x00\x00\x00\x01\x00\x00\x00" + flag + "\x00\x00\x00\x17\x00\x00\x00\x02\x00\x00\x00\x01" + two + c.last
			return quote(pgconn.FieldDescription{DataTypeOID: c.oid, Format: int16(Binary)}, []byte(array))
		}
		if set, unset := flagged("\x01"), flagged("\x00"); (set != unset) != c.differs {
			t.Errorf("type %d: got %s and %s", c.oid, set, unset)
		}
	}
}
