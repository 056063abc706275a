package planner

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/planner/internal/federate"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// offload reads the session's choice of an engine.
func (x execution) offload() federate.Offload {
	engine, _ := x.session.Setting("gateway.engine")
	if x.local || engine == federate.LocalEngine {
		return federate.Offload{}
	}
	size, _ := x.session.Setting("gateway.offload_size")
	return federate.Offload{Engine: engine, Bytes: bytesOf(size), Catalogs: x.session.Scope()}
}

// bytesOf reads a size as SHOW prints it.
func bytesOf(size string) float64 {
	digits := strings.TrimRight(size, "kMGTB")
	n, _ := strconv.ParseFloat(digits, 64) // it was checked when it was set
	return math.Ldexp(n, 10*slices.Index([]string{"", "kB", "MB", "GB", "TB"}, size[len(digits):]))
}

// namesCluster reports whether the session has chosen a cluster. The engine auto leaves alone a query that one source runs whole.
func (x execution) namesCluster() bool {
	engine := x.offload().Engine
	return engine != "" && engine != federate.AutoEngine
}

// bringHome reports whether a query that failed on a cluster before its first row is to run locally, and tells the client.
// The cluster has then met a limit of its own, or a later version of a table.
func (x execution) bringHome(err error) bool {
	if !sqlerr.Is(err, sqlerr.StatementTooComplex) && !sqlerr.Is(err, sqlerr.TRSerializationFailure) {
		return false
	}
	x.session.Notice(sqlerr.New(sqlerr.SuccessfulCompletion, "the query starts again on the local engine").WithDetail("%s", sqlerr.From(err).Message))
	return true
}
