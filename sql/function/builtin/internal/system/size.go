package system

import (
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types/numeric"
)

// sizeUnits are each 1024 times the one before.
var sizeUnits = []string{"bytes", "kB", "MB", "GB", "TB", "PB"}

// prettySize takes the first unit in which the size is below 10240.
func prettySize(size numeric.Value) string {
	const limit = 10240
	if !size.IsFinite() {
		return size.String() + " " + sizeUnits[len(sizeUnits)-1]
	}
	if size.Abs().Cmp(numeric.FromInt(limit)) < 0 {
		return size.String() + " " + sizeUnits[0]
	}
	bytes := size.Abs().Trunc(0).Coefficient()
	for unit := 1; ; unit++ {
		n := new(big.Int).Rsh(bytes, uint(10*unit-1)) // halves, for rounding
		n.Rsh(n.Add(n, big.NewInt(1)), 1)
		if n.Cmp(big.NewInt(limit)) < 0 || unit == len(sizeUnits)-1 {
			return n.Mul(n, big.NewInt(int64(size.Sign()))).String() + " " + sizeUnits[unit]
		}
	}
}

var sizePattern = regexp.MustCompile(`(?s)^\s*([+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)\s*(.*?)\s*$`)

func sizeBytes(text string) (int64, error) {
	invalid := sqlerr.New(sqlerr.InvalidParameterValue, `invalid size: "%s"`, text)
	parts := sizePattern.FindStringSubmatch(text)
	if parts == nil {
		return 0, invalid
	}
	size, err := numeric.Parse(parts[1])
	if err != nil {
		return 0, err
	}
	if name := parts[2]; name != "" && !strings.EqualFold(name, "B") {
		unit := slices.IndexFunc(sizeUnits, func(unit string) bool { return strings.EqualFold(unit, name) })
		if unit < 0 {
			return 0, invalid.WithDetail(`Invalid size unit: "%s".`, name).
				WithHint(`Valid units are "bytes", "B", "kB", "MB", "GB", "TB", and "PB".`)
		}
		if size, err = size.Mul(numeric.FromInt(1 << (10 * unit))); err != nil {
			return 0, err
		}
	}
	n, fits := size.Int64()
	if !fits {
		return 0, sqlerr.New(sqlerr.NumericValueOutOfRange, "bigint out of range")
	}
	return n, nil
}
