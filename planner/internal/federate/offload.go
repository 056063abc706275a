package federate

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/planner/internal/interpret"
	"github.com/pgweir/pgweir/sql/dialect"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// The values of Offload.Engine that name no cluster.
const (
	LocalEngine = "local"
	AutoEngine  = "auto"
)

// Offload says when a cluster reads the twins of a plan's tables. All twins on one cluster have one source,
// so the ordinary planning then sends it the largest subtrees that it computes exactly.
type Offload struct {
	// Engine is LocalEngine, AutoEngine or a cluster's name. Empty is local.
	Engine string
	// Bytes is the estimated input from which AutoEngine uses a cluster.
	Bytes    float64
	Catalogs *catalog.Scope
}

// candidate is a scan of a table whose catalog has a twin.
type candidate struct {
	scan *plan.Scan
	home *catalog.Catalog
	// bytes estimates what the gateway would have to take in.
	bytes float64
}

// offload returns the plan with twins in the place of tables, and notes where it runs and why.
func (p *planner) offload(root plan.Node) (plan.Node, error) {
	if cmp.Or(p.Offload.Engine, LocalEngine) == LocalEngine {
		return root, nil
	}
	scans := userScans(root)
	if len(scans) == 0 {
		return root, nil
	} else if !p.Pushdown {
		p.engine = "local, since gateway.pushdown is off"
		return root, nil
	}
	byCluster, err := p.candidates(root, scans)
	if err != nil {
		return nil, err
	}
	name, why := p.Offload.Engine, "as gateway.engine says"
	if name == AutoEngine {
		if name, why = p.choose(root, byCluster); name == "" {
			p.engine = "local, " + why
			return root, nil
		}
	}
	cluster, err := p.cluster(name)
	if err != nil {
		return nil, err
	}
	twins, err := p.twins(cluster.Cluster(), byCluster[cluster.Name()])
	own := false
	for _, scan := range scans {
		table := scan.Table.Name()
		if own = own || table.Catalog == cluster.Name(); table.Catalog != cluster.Name() &&
			!slices.ContainsFunc(byCluster[cluster.Name()], func(c candidate) bool { return c.scan == scan }) {
			p.note(fmt.Sprintf("catalog %s has no TRINO_TWIN on %s", table.Catalog, cluster.Name()))
		}
	}
	if p.engine, p.offloaded = cluster.Name()+", "+why, len(twins) > 0; !p.offloaded && !own {
		p.engine = "local, since " + cluster.Name() + " can read none of the tables"
	}
	return plan.Transform(root, func(n plan.Node) plan.Node {
		if scan, ok := n.(*plan.Scan); ok && twins[scan] != nil {
			return &plan.Scan{Table: twins[scan], Cols: scan.Cols, Ordinals: scan.Ordinals}
		}
		return n
	}), err
}

// userScans leaves out those of system relations, so that a client's own queries work whatever the cluster does.
func userScans(root plan.Node) (scans []*plan.Scan) {
	plan.Walk(root, func(n plan.Node) {
		if scan, ok := n.(*plan.Scan); ok {
			if _, system := scan.Table.(*interpret.Table); !system && !catalog.IsSystemSchema(scan.Table.Name().Namespace) {
				scans = append(scans, scan)
			}
		}
	})
	return scans
}

func (p *planner) cluster(name string) (*catalog.Catalog, error) {
	const hint = "gateway.engine takes local, auto or the name of a catalog of type TRINO, with which TRINO_TWIN starts too."
	c, err := p.Offload.Catalogs.Catalog(name)
	switch {
	case sqlerr.Is(err, sqlerr.InvalidCatalogName):
		return nil, sqlerr.New(sqlerr.InvalidCatalogName, `cluster "%s" does not exist`, name).WithHint(hint)
	case err == nil && c.Cluster() == nil:
		return nil, sqlerr.New(sqlerr.WrongObjectType, `catalog "%s" is not a cluster`, name).WithHint(hint)
	}
	return c, err
}

// candidates groups by their cluster the scans whose catalogs have twins.
func (p *planner) candidates(root plan.Node, scans []*plan.Scan) (map[string][]candidate, error) {
	// A SQL source filters its own rows, whereas the gateway reads every file that it cannot rule out.
	fetched := map[plan.Node]plan.Node{}
	plan.Walk(root, func(n plan.Node) {
		if filter, ok := n.(*plan.Filter); ok {
			if scan, ok := filter.Input.(*plan.Scan); ok && scan.Files == nil {
				fetched[scan] = filter
			}
		}
	})
	byCluster := map[string][]candidate{}
	for _, scan := range scans {
		home, err := p.Offload.Catalogs.Catalog(scan.Table.Name().Catalog)
		if err != nil {
			return nil, err
		}
		name, _ := home.Twin()
		if name == "" {
			continue
		}
		if cluster, err := p.Offload.Catalogs.Catalog(name); err == nil { // else it matters only if it is chosen
			name = cluster.Name()
		}
		rows := p.Of(cmp.Or(fetched[scan], plan.Node(scan))).Rows
		byCluster[name] = append(byCluster[name], candidate{scan, home, rows * width(scan.Cols)})
	}
	return byCluster, nil
}

// width estimates the bytes of a row.
func width(columns []plan.Column) (bytes float64) {
	const varying = 16
	for _, c := range columns {
		if size := c.Type.OID.Size(); size > 0 {
			bytes += float64(size)
		} else {
			bytes += varying
		}
	}
	return max(bytes, 1)
}

// choose returns the cluster that would spare the gateway the most input, if that is enough.
func (p *planner) choose(root plan.Node, byCluster map[string][]candidate) (cluster, why string) {
	if len(byCluster) == 0 {
		return "", "since no table has a twin"
	}
	if whole, _ := p.offer(root); whole != nil {
		return "", "since " + whole.Catalog + " runs the whole query"
	}
	most := -1.0
	for _, name := range slices.Sorted(maps.Keys(byCluster)) {
		bytes := 0.0
		for _, c := range byCluster[name] {
			bytes += c.bytes
		}
		if bytes > most {
			cluster, most = name, bytes
		}
	}
	if most < p.Offload.Bytes {
		return "", fmt.Sprintf("since the estimated input of %s is below gateway.offload_size (%s)", size(most), size(p.Offload.Bytes))
	}
	return cluster, fmt.Sprintf("since the estimated input of %s reaches gateway.offload_size (%s)", size(most), size(p.Offload.Bytes))
}

func size(bytes float64) string {
	units := []string{"B", "kB", "MB", "GB", "TB"}
	for bytes >= 10*1024 && len(units) > 1 {
		bytes, units = bytes/1024, units[1:]
	}
	return fmt.Sprintf("%.0f%s", bytes, units[0])
}

// twins asks a cluster for several tables at once, and notes why it cannot read the others.
func (p *planner) twins(cluster catalog.Cluster, candidates []candidate) (map[*plan.Scan]plan.Table, error) {
	const atOnce = 8
	found, refusals := make([]catalog.SQLTable, len(candidates)), make([]*dialect.Refusal, len(candidates))
	var lookups errgroup.Group
	lookups.SetLimit(atOnce)
	for i, c := range candidates {
		schema := p.estimated(c.scan)
		lookups.Go(func() (err error) {
			defer sqlerr.Recover(&err, "finding the twin of "+c.scan.Table.Name().String())
			if found[i], err = p.twin(cluster, c, schema); errors.As(err, &refusals[i]) {
				return nil
			}
			return err
		})
	}
	if err := lookups.Wait(); err != nil {
		return nil, err
	}
	twins := map[*plan.Scan]plan.Table{}
	for i, c := range candidates {
		if refusals[i] != nil {
			p.note(fmt.Sprintf("%s is not offloaded: %v", c.scan.Table.Name(), refusals[i]))
		} else {
			twins[c.scan] = found[i]
		}
	}
	return twins, nil
}

// estimated returns a scan's schema with what is known from its files, which its twin will lack.
func (p *planner) estimated(scan *plan.Scan) *plan.Schema {
	schema, rows := *scan.Table.Schema(), p.Of(scan)
	schema.Rows, schema.Columns = rows.Rows, slices.Clone(schema.Columns)
	for i, ordinal := range scan.Ordinals {
		if ordinal != plan.PositionOrdinal {
			schema.Columns[ordinal].Stats.Distinct = rows.Domain(scan.Cols[i].Ref())
		}
	}
	return &schema
}

func (p *planner) twin(cluster catalog.Cluster, c candidate, schema *plan.Schema) (catalog.SQLTable, error) {
	request := catalog.TwinRequest{Name: c.scan.Table.Name(), Schema: schema, Ordinals: c.scan.Ordinals}
	_, request.Catalog = c.home.Twin()
	var reason string
	switch pinned, ok := c.scan.Table.(catalog.PinnedTable); {
	case slices.Contains(c.scan.Ordinals, plan.PositionOrdinal):
		reason = "the statement changes it"
	case c.scan.Only:
		reason = "the cluster has no ONLY"
	case ok:
		request.Pin = &catalog.Pin{}
		*request.Pin, reason = pinned.Pin()
	case p.Offload.Catalogs.Written(c.home): // a trigger or a view could carry a write to any table
		reason = "its catalog has uncommitted writes"
	}
	if reason != "" {
		return nil, &dialect.Refusal{Reason: reason}
	}
	if err := p.requireOwnName(c); err != nil {
		return nil, err
	}
	return cluster.Twin(p.Scope.Context, request)
}

// requireOwnName refuses a name with capitals that a cluster, which has none, could take for another's.
func (p *planner) requireOwnName(c candidate) error {
	name := c.scan.Table.Name()
	if name.Namespace+name.Table == strings.ToLower(name.Namespace+name.Table) {
		return nil
	}
	clashes := func(own string, names []string) bool {
		return slices.ContainsFunc(names, func(other string) bool { return other != own && strings.EqualFold(other, own) })
	}
	namespaces, err := c.home.Namespaces(p.Scope.Context)
	if err != nil {
		return err
	}
	tables, err := c.home.Tables(p.Scope.Context, name.Namespace)
	if err == nil && (clashes(name.Namespace, namespaces) || clashes(name.Table, tables)) {
		return &dialect.Refusal{Reason: "its name differs from another only in case"}
	}
	return err
}
