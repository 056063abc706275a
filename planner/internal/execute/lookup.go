package execute

import (
	"github.com/pgweir/pgweir/planner/internal/federate"
	"github.com/pgweir/pgweir/sql/plan"
)

// lookUp runs the stages of a Lookup, and connects its scan without the files that lack their keys.
func (r *Run) lookUp(n *federate.Lookup) (plan.Node, error) {
	scan := n.Scan
	for i, filter := range n.Keys {
		if keys, err := r.keys(filter); err != nil {
			return nil, err
		} else if keys != nil {
			scan = scan.Files.Index.Narrow(r.scope.Context, scan, n.Ordinals[i], keys.Elems)
		}
	}
	leaf, err := r.connect(scan)
	if err == nil {
		r.Fetches[n.Scan] = r.Fetches[scan]
		r.Fetches[n.Scan].Skipped = len(n.Scan.Files.Kept) - len(scan.Files.Kept)
	}
	return leaf, err
}
