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

// clusterGaveUp reports whether a cluster has met a limit of its own, or another version of a table. The local engine would not.
func clusterGaveUp(err error) bool {
	return sqlerr.Is(err, sqlerr.StatementTooComplex) || sqlerr.Is(err, sqlerr.TRSerializationFailure)
}
