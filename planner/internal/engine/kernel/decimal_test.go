package kernel

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/apache/arrow-go/v18/arrow/decimal128"
)

func TestMultiplyIsExactOrSaysSo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	number := func() *big.Int {
		n := new(big.Int).Lsh(big.NewInt(random.Int64()), 63)
		n.Add(n, big.NewInt(random.Int64())).Rsh(n, random.UintN(127))
		if random.IntN(2) == 0 {
			n.Neg(n)
		}
		return n
	}
	for range 20000 {
		a, b := number(), number()
		want := new(big.Int).Mul(a, b)
		got, fits := multiply(decimal128.FromBigInt(a), decimal128.FromBigInt(b))
		if fits != (want.BitLen() <= 127) || fits && got.BigInt().Cmp(want) != 0 {
			t.Fatalf("%v × %v: got %v, fits %t", a, b, got.BigInt(), fits)
		}
	}
}
