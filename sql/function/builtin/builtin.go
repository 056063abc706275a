// Package builtin implements PostgreSQL's everyday functions, one family to a package under internal.
//
// It is exported for the wiring of the gateway. An extension has no use for it.
package builtin

import (
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/aggregate"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/arithmetic"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/array"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/backend"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/calendar"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/compare"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/define"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/formatting"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/json"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/pattern"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/spelling"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/system"
	"github.com/pgweir/pgweir/sql/function/builtin/internal/text"
)

//go:generate go run ./internal/manual ../../../docs/functions.md

// Registry returns a new registry with every built-in function.
func Registry() *function.Registry {
	table := define.NewTable()
	for _, register := range []func(define.Table){
		aggregate.Register,
		arithmetic.Register,
		array.Register,
		backend.Register,
		calendar.Register,
		compare.Register,
		formatting.Register,
		json.Register,
		pattern.Register,
		system.Register,
		text.Register,
		spelling.Register, // last, since it adds to what the others define
	} {
		register(table)
	}
	return table.Registry
}
