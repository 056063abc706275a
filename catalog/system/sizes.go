package system

import (
	"slices"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

func sizeFunctions() map[string]implementation {
	own := func(c *class) int64 {
		if c.with(catalog.WithSize); c.isIndex {
			return c.listedIndex().Bytes
		}
		return c.Bytes
	}
	indexes := func(c *class) (bytes int64) {
		for _, x := range choose(c.isIndex, nil, c.with(catalog.WithSize).Indexes) {
			bytes += x.Bytes
		}
		return bytes
	}
	return map[string]implementation{
		"pg_table_size":          ofClass(func(_ call, c *class) any { return own(c) }),
		"pg_indexes_size":        ofClass(func(_ call, c *class) any { return indexes(c) }),
		"pg_total_relation_size": ofClass(func(_ call, c *class) any { return own(c) + indexes(c) }),
		"pg_relation_size": ofClass(func(c call, found *class) any {
			if len(c.args) > 1 && !slices.Contains([]string{"main", "fsm", "vm", "init"}, c.text(1)) {
				fail(sqlerr.InvalidParameterValue, "invalid fork name")
			}
			return choose(len(c.args) == 1 || c.args[1] == "main", own(found), 0)
		}),
		"pg_database_size": func(c call) any {
			name, bytes := c.databaseAt(0), int64(0)
			if name == "" {
				return nil
			}
			src := c.source(name, c.current())
			relations := src.find(src.spaces(), nil, 0)
			load(relations, catalog.WithSize)
			for _, r := range relations {
				bytes += own(r.own()) + indexes(r.own())
			}
			return when(!src.down, bytes)
		},
	}
}
