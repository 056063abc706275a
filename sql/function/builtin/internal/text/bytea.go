package text

import (
	"bytes"
	"crypto/md5" //nolint:gosec // SQL's md5() asks for it by name.
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"hash"
	"math/bits"
	"slices"

	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/value"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

func registerBytea(t define.Table) {
	t.Func("length(bytea) octet_length(bytea)", function.Pure1(func(b []byte) int64 { return int64(len(b)) }))
	t.Func("bit_length(bytea)", function.Of1(func(b []byte) (int64, error) { return checkInt4(8 * int64(len(b))) }))
	t.Func("bit_count(bytea)", function.Pure1(func(b []byte) (n int64) {
		for _, c := range b {
			n += int64(bits.OnesCount8(c))
		}
		return n
	}))
	t.Func("position(bytea,bytea)", function.Pure2(func(b, sought []byte) int64 { return int64(bytes.Index(b, sought) + 1) }))
	t.Func("||(bytea,bytea) byteacat(bytea,bytea)", function.Of2(func(a, b []byte) ([]byte, error) { return joinBytes(a, b) }))
	t.Func("substring(bytea,int4) substring(bytea,int4,int4) substr(bytea,int4) substr(bytea,int4,int4)", subBytes)
	t.Func("overlay(bytea,bytea,int4) overlay(bytea,bytea,int4,int4)", overlayBytes)
	t.Func("ltrim(bytea,bytea)", function.Pure2(trimLeftBytes))
	t.Func("rtrim(bytea,bytea)", function.Pure2(trimRightBytes))
	t.Func("btrim(bytea,bytea)", function.Pure2(func(b, set []byte) []byte { return trimLeftBytes(trimRightBytes(b, set), set) }))
	t.Func("get_byte(bytea,int4)", getBits(8))
	t.Func("get_bit(bytea,int8)", getBits(1))
	t.Func("set_byte(bytea,int4,int4)", setBits(8))
	t.Func("set_bit(bytea,int8,int4)", setBits(1))

	md5Hex := func(b []byte) string { return hex.EncodeToString(digest(md5.New, b)) }
	t.Func("md5(bytea)", function.Pure1(md5Hex))
	t.Func("md5(text)", function.Pure1(func(s string) string { return md5Hex([]byte(s)) })).
		IgnoresCollation().Spell(function.DuckDB, "md5($1)")
	t.Func("hashtext(text)", function.Pure1(func(s string) int64 { return int64(int32(lookup3(s, 0))) })).IgnoresCollation()
	t.Func("hashtextextended(text,int8)", function.Pure2(lookup3)).IgnoresCollation()
	for name, newHash := range map[string]func() hash.Hash{
		"sha224": sha256.New224, "sha256": sha256.New, "sha384": sha512.New384, "sha512": sha512.New,
	} {
		t.Func(name+"(bytea)", function.Pure1(func(b []byte) []byte { return digest(newHash, b) }))
	}
}

func digest(newHash func() hash.Hash, b []byte) []byte {
	h := newHash()
	h.Write(b)
	return h.Sum(nil)
}

func joinBytes(parts ...[]byte) ([]byte, error) {
	size := 0
	for _, part := range parts {
		size += len(part)
	}
	if err := value.CheckSize(size); err != nil {
		return nil, err
	}
	return bytes.Join(parts, nil), nil
}

func clamp(b []byte, n int64) int { return int(min(n, int64(len(b)))) }

func subBytes(_ *function.Call, args []types.Datum) (types.Datum, error) {
	skip, take, err := span(args)
	b := args[0].([]byte)
	return slices.Clip(b[clamp(b, skip):clamp(b, skip+take)]), err
}

func overlayBytes(_ *function.Call, args []types.Datum) (types.Datum, error) {
	b, replacement := args[0].([]byte), args[1].([]byte)
	keep, resume, err := gap(args, len(replacement))
	if err != nil {
		return nil, err
	}
	return joinBytes(b[:clamp(b, keep)], replacement, b[clamp(b, resume):])
}

func trimLeftBytes(b, set []byte) []byte {
	for len(b) > 0 && slices.Contains(set, b[0]) {
		b = b[1:]
	}
	return b
}

func trimRightBytes(b, set []byte) []byte {
	for len(b) > 0 && slices.Contains(set, b[len(b)-1]) {
		b = b[:len(b)-1]
	}
	return slices.Clip(b)
}

// locate finds field n of those that are width bits wide, counted from the low bit of the first byte.
func locate(b []byte, n, width int64) (index, shift int64, mask byte, err error) {
	if count := int64(len(b)) * 8 / width; n < 0 || n >= count {
		return 0, 0, 0, sqlerr.New(sqlerr.ArrayElementError, "index %d out of valid range, 0..%d", n, count-1)
	}
	return n * width / 8, n * width % 8, 0xff >> (8 - width), nil
}

func getBits(width int64) function.Eval {
	return function.Of2(func(b []byte, n int64) (int64, error) {
		index, shift, mask, err := locate(b, n, width)
		if err != nil {
			return 0, err
		}
		return int64(b[index] >> shift & mask), nil
	})
}

func setBits(width int64) function.Eval {
	return function.Of3(func(b []byte, n, to int64) ([]byte, error) {
		index, shift, mask, err := locate(b, n, width)
		if err != nil {
			return nil, err
		}
		if width == 1 && to != 0 && to != 1 {
			return nil, sqlerr.New(sqlerr.InvalidParameterValue, "new bit must be 0 or 1")
		}
		b = slices.Clone(b)
		b[index] = b[index]&^(mask<<shift) | byte(to)<<shift
		return b, nil
	})
}
