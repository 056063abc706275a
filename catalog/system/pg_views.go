package system

import (
	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/ddl"
)

func viewDefinition(it item) any { return it.viewDefinition(it.class.relation, false) }

// relationViews defines the views of pg_catalog that list relations.
func relationViews() map[string]definition {
	by := func(name string) keys { return keys{name: name, spaceName: "schemaname"} }
	views := map[string]definition{
		"pg_tables": {rows: 1000, keys: by("tablename"), each: eachOfKind(0, ddl.Table), fields: fields{
			"schemaname": spaceName, "tablename": tableName, "tableowner": ownerName,
			"hasindexes": hasIndex, "hastriggers": hasTriggers, "hasrules rowsecurity": false,
		}},
		"pg_views": {rows: 1000, keys: by("viewname"), each: eachOfKind(0, ddl.View), fields: fields{
			"schemaname": spaceName, "viewname": tableName, "viewowner": ownerName, "definition": viewDefinition,
		}},
		"pg_matviews": {rows: 1000, keys: by("matviewname"), each: eachOfKind(0, ddl.MaterializedView), fields: fields{
			"schemaname": spaceName, "matviewname": tableName, "matviewowner": ownerName,
			"hasindexes": hasIndex, "ispopulated": isPopulated, "definition": viewDefinition,
		}},
		"pg_indexes": {rows: 1000, keys: by("tablename"), each: eachIndex, fields: fields{
			"schemaname": spaceName, "tablename": tableName, "indexname": className,
			"indexdef": func(it item) any { return it.indexDefinition(it.class, 0, false) },
		}},
		"pg_sequences": {rows: 1000, keys: by("sequencename"), each: eachSequence, fields: sequenceFields(fields{
			"schemaname": spaceName, "sequencename": tableName, "sequenceowner": ownerName,
			"last_value": func(it item) any { return when(it.maySeeValue(it.class.relation), lastValue(it.class.relation)) },
		}, "data_type", "start_value", "increment_by", "min_value", "max_value", "cache_size", "cycle")},
	}
	// The gateway counts no scans or writes. The user's relations are all that is not the system's.
	for scope, wanted := range map[string]func(*space) bool{
		"all": func(*space) bool { return true }, "sys": (*space).isSystem, "user": func(n *space) bool { return !n.isSystem() },
	} {
		among := func(each func(*query, func(item))) func(*query, func(item)) {
			return func(q *query, yield func(item)) {
				each(q, func(it item) {
					if wanted(it.class.space) {
						yield(it)
					}
				})
			}
		}
		tables := definition{rows: 1000, keys: keys{class: "relid", name: "relname", spaceName: "schemaname"}, fields: fields{
			"relid": tableOID, "schemaname": spaceName, "relname": tableName, "indexrelid": classOID, "indexrelname": className,
			"n_live_tup": func(it item) any { return int64(max(it.class.Rows, 0)) },
			"seq_scan seq_tup_read idx_scan idx_tup_read idx_tup_fetch n_tup_ins n_tup_upd n_tup_del n_tup_hot_upd n_tup_newpage_upd": 0,
			"n_dead_tup n_mod_since_analyze n_ins_since_vacuum vacuum_count autovacuum_count analyze_count autoanalyze_count":         0,
			"heap_blks_read heap_blks_hit idx_blks_read idx_blks_hit":                                                                 0,
		}}
		indexes := tables
		tables.each, indexes.each = among(eachOfKind(0, ddl.Table, ddl.MaterializedView)), among(eachIndex)
		for _, prefix := range []string{"pg_stat_", "pg_statio_"} {
			views[prefix+scope+"_tables"], views[prefix+scope+"_indexes"] = tables, indexes
		}
	}
	return views
}

// maySeeValue reports whether the session's role may know where a sequence stands.
func (s *snapshot) maySeeValue(sequence *relation) bool {
	allows := func(privilege string) bool {
		return s.access().Allows(s.session.User(), sequence.object(), privilege, false)
	}
	return allows("SELECT") || allows("USAGE")
}

func lastValue(r *relation) any {
	if q := r.with(catalog.WithDependencies).Sequence; q != nil && q.Last != nil {
		return *q.Last
	}
	return nil
}
