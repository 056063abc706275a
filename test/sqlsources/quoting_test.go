package sqlsources_test

import (
	"cmp"
	"fmt"
	"testing"

	"github.com/pgweir/pgweir/test/internal/awkward"
	"github.com/pgweir/pgweir/test/internal/harness"
)

// Trino has its turn in its own suite, which has a cluster running.
func TestTextStaysText(t *testing.T) {
	for kind := range emptySources {
		t.Run(kind, func(t *testing.T) { awkward.Check(t, mountEmpty(t, kind).Connect(t, "src"), "src", 1, 6) })
	}
}

func TestTextStaysTextInEverySQLMode(t *testing.T) {
	server := harness.SharedMariaDB(t)
	admin, g := server.Connect(t, ""), harness.StartGateway(t, harness.GatewayOptions{})
	defer admin.Exec("SET GLOBAL sql_mode = DEFAULT")
	modes := []string{"", "NO_BACKSLASH_ESCAPES", "ANSI_QUOTES", "ANSI,NO_BACKSLASH_ESCAPES,TRADITIONAL,HIGH_NOT_PRECEDENCE,PAD_CHAR_TO_FULL_LENGTH"}
	if !server.IsMySQL {
		modes = append(modes, "ORACLE,EMPTY_STRING_IS_NULL", "MSSQL")
	}
	for i, mode := range modes {
		t.Run(cmp.Or(mode, "none"), func(t *testing.T) {
			name := fmt.Sprint("mode", i)
			admin.Exec("SET GLOBAL sql_mode = '" + mode + "'")
			g.Mount(t, name, "mysql", emptySources["mysql"](t))
			awkward.Check(t, g.Connect(t, name), name, uint64(2+i), 3)
		})
	}
}
