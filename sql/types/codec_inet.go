package types

import (
	"bytes"
	"net/netip"
	"strings"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// inetCodec serves the addresses of clients, and reads only complete addresses.
type inetCodec struct{}

func (inetCodec) Parse(text string, _ *Format) (Datum, error) {
	if address, err := netip.ParseAddr(text); err == nil && address.Zone() == "" {
		return netip.PrefixFrom(address, address.BitLen()), nil
	}
	prefix, err := netip.ParsePrefix(text)
	if err != nil && strings.Contains(text, "/") {
		return nil, sqlerr.Unsupported(`the address "%s"`, text)
	} else if err != nil {
		return nil, errSyntax(Inet, text)
	}
	return prefix, nil
}

func (inetCodec) AppendText(buf []byte, d Datum, _ *Format) []byte {
	if prefix := d.(netip.Prefix); !prefix.IsSingleIP() {
		return prefix.AppendTo(buf)
	}
	return d.(netip.Prefix).Addr().AppendTo(buf)
}

// Decode reads the family, the bits of the mask, a flag for cidr, and the address after its length.
func (inetCodec) Decode(data []byte) (Datum, error) {
	address, ok := netip.AddrFromSlice(data[min(4, len(data)):])
	if !ok || int(data[1]) > address.BitLen() {
		return nil, errBinary(`invalid external "inet" value`)
	}
	return netip.PrefixFrom(address, int(data[1])), nil
}

func (inetCodec) AppendBinary(buf []byte, d Datum) []byte {
	prefix := d.(netip.Prefix)
	address := prefix.Addr().AsSlice()
	return append(append(buf, 2+bit(prefix.Addr().Is6()), byte(prefix.Bits()), 0, byte(len(address))), address...)
}

func (c inetCodec) Compare(a, b Datum) int {
	return bytes.Compare(c.AppendKey(nil, a), c.AppendKey(nil, b))
}

// AppendKey orders by the family, the network, the length of the mask and then the address.
func (inetCodec) AppendKey(buf []byte, d Datum) []byte {
	prefix := d.(netip.Prefix)
	buf = append(append(buf, bit(prefix.Addr().Is6())), prefix.Masked().Addr().AsSlice()...)
	return append(append(buf, byte(prefix.Bits())), prefix.Addr().AsSlice()...)
}
