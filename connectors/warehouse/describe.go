package warehouse

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/ddl"
)

func (v *view) DescribeNamespaces(context.Context) (described []catalog.NamespaceDescription, _ error) {
	for _, o := range v.draft.members(0) {
		described = append(described, catalog.NamespaceDescription{ID: o.OID, Name: o.Name, Comment: o.Comment, Owner: o.Owner})
	}
	if oid := v.tx.session.temporarySchema.Load(); oid != 0 {
		described = append(described, catalog.NamespaceDescription{ID: oid, Name: ddl.TemporarySchema})
	}
	return described, nil
}

func (v *view) DescribeRelations(ctx context.Context, selection catalog.Selection) (described []*catalog.Relation, _ error) {
	namespaces, _ := v.DescribeNamespaces(ctx)
	for _, namespace := range namespaces {
		if selection.Namespaces != nil && !slices.Contains(selection.Namespaces, namespace.Name) {
			continue
		}
		for _, o := range v.draft.members(namespace.ID) {
			picks := func(oid uint32, name string) bool {
				return (selection.IDs == nil || slices.Contains(selection.IDs, oid)) && (selection.Names == nil || slices.Contains(selection.Names, name))
			}
			if picks(o.OID, o.Name) || o.findIndex(func(x index) bool { return picks(x.OID, x.Name) }) != nil {
				described = append(described, v.draft.description(o, selection.Detail))
			}
		}
	}
	return described, nil
}

func (s state) relationName(o *object) catalog.RelationName {
	return catalog.RelationName{ID: o.OID, Namespace: s.nameOf(o).Namespace, Name: o.Name}
}

func (s state) description(o *object, detail catalog.Detail) *catalog.Relation {
	r := &catalog.Relation{RelationName: s.relationName(o), Kind: o.Kind, Comment: o.Comment, Owner: o.Owner, Unpopulated: o.Unpopulated, Rows: -1}
	if o.holdsRows() {
		r.Rows = 0
		for _, segment := range s.segments(o.OID) {
			r.Rows, r.Bytes = r.Rows+float64(segment.live()), r.Bytes+segment.Bytes
		}
	}
	for _, x := range o.Indexes {
		r.Indexes = append(r.Indexes, o.describeIndex(x))
	}
	if detail&catalog.WithColumns != 0 {
		for _, c := range o.Columns {
			described := catalog.Column{Number: c.Number, Name: c.Name, Type: c.Type, NotNull: c.NotNull, Generated: c.Generated, Identity: c.Identity, Comment: c.Comment}
			if c.Identity == "" {
				described.Default = written(c.Default)
			}
			r.Columns = append(r.Columns, described)
		}
	}
	if detail&catalog.WithKeys != 0 {
		s.describeConstraints(o, r)
	}
	if detail&catalog.WithDependencies != 0 {
		r.Reads, r.Sequence = s.dependencies(o), s.describeSequence(o.Sequence)
	}
	return r
}

func written(e *ddl.Expression) catalog.Expression {
	if e == nil {
		return catalog.Expression{}
	}
	return catalog.Expression{SQL: e.SQL, Written: true}
}

func (o *object) numbersOf(names []string) (numbers []int) {
	for _, name := range names {
		numbers = append(numbers, o.Columns[o.ordinal(name)].Number)
	}
	return numbers
}

func (o *object) describeIndex(x index) catalog.Index {
	described := catalog.Index{
		ID: x.OID, Name: x.Name, Method: cmp.Or(x.Method, "btree"), Comment: x.Comment, Unique: x.Unique, Primary: x.Constraint == ddl.PrimaryKey,
		NullsNotDistinct: x.NullsNotDistinct, Include: o.numbersOf(x.Include), Where: written(x.Where),
	}
	if x.Constraint != "" {
		described.Comment = "" // the two share one, which shows on the constraint
	}
	for _, key := range x.Keys {
		part := catalog.IndexKey{Expression: written(key.Expression), Direction: key.Direction}
		if key.Expression == nil {
			part.Number = o.Columns[o.ordinal(key.Column)].Number
		} else {
			part.Name = key.Label
		}
		described.Keys = append(described.Keys, part)
	}
	return described
}

func (s state) describeConstraints(o *object, r *catalog.Relation) {
	labelled := func(kind ddl.ConstraintKind, l label) catalog.Constraint {
		return catalog.Constraint{ID: l.OID, Kind: kind, Name: l.Name, Comment: l.Comment}
	}
	for _, check := range o.Checks {
		c := labelled(ddl.Check, check.label)
		c.Columns, c.Check, c.NotValid = o.numbersOf(check.Condition.Reads), written(check.Condition), check.NotValid
		r.Constraints = append(r.Constraints, c)
	}
	for _, x := range o.Indexes {
		if x.Constraint != "" {
			c := labelled(x.Constraint, x.label)
			c.Columns, c.Index = o.numbersOf(x.columns()), x.Name
			r.Constraints = append(r.Constraints, c)
		}
	}
	for _, key := range o.ForeignKeys {
		parent, c := s.object(key.Parent), labelled(ddl.ForeignKey, key.label)
		x := parent.indexOf(key.Index)
		c.Columns, c.Referenced = permute(key.Columns, key.Written), permute(parent.numbersOf(x.columns()), key.Written)
		c.References, c.Index, c.NotValid = s.relationName(parent), x.Name, key.NotValid
		c.MatchFull, c.OnDelete, c.OnUpdate = key.MatchFull, key.OnDelete, key.OnUpdate
		r.Constraints = append(r.Constraints, c)
	}
	for _, user := range s.users(o.OID) {
		if slices.ContainsFunc(user.ForeignKeys, func(key foreignKey) bool { return key.Parent == o.OID }) {
			r.ReferencedBy = append(r.ReferencedBy, s.relationName(user))
		}
	}
}

func (s state) dependencies(o *object) (reads []catalog.Dependency) {
	if o.Query == nil {
		return nil
	}
	used := map[uint32][]int{}
	for _, oid := range o.Query.Sequences {
		used[oid] = nil
	}
	for _, reference := range o.Query.Relations {
		numbers := used[reference.OID]
		for _, c := range reference.Columns {
			if c.Used {
				numbers = append(numbers, c.Number)
			}
		}
		used[reference.OID] = numbers
	}
	for _, oid := range slices.Sorted(maps.Keys(used)) {
		if read := s.object(oid); read != nil {
			slices.Sort(used[oid])
			reads = append(reads, catalog.Dependency{RelationName: s.relationName(read), Columns: slices.Compact(used[oid])})
		}
	}
	return reads
}

func (s state) describeSequence(q *sequence) *catalog.SequenceDescription {
	if q == nil {
		return nil
	}
	described := &catalog.SequenceDescription{Type: q.Type, Start: q.Start, Increment: q.Increment, Min: q.Min, Max: q.Max, Cache: q.Cache, Cycle: q.Cycle}
	if now := q.counter.now(); now.Called {
		described.Last = &now.Last
	}
	if owner := s.object(q.Table); owner != nil {
		described.Owner, described.OwnerColumn = s.relationName(owner), q.Column
		described.Identity = owner.Columns[owner.numbered(q.Column)].Identity != ""
	}
	return described
}
