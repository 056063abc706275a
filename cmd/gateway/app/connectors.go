package app

import (
	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/files"
	"github.com/pgweir/pgweir/connectors/hive"
	"github.com/pgweir/pgweir/connectors/iceberg"
	"github.com/pgweir/pgweir/connectors/kafka"
	"github.com/pgweir/pgweir/connectors/mysql"
	"github.com/pgweir/pgweir/connectors/postgres"
	"github.com/pgweir/pgweir/connectors/sqlite"
	"github.com/pgweir/pgweir/connectors/trino"
)

// connectorTypes returns the catalog types that every build has. A new connector is a line here.
func connectorTypes() []catalog.Type {
	return []catalog.Type{
		postgres.Type(),
		mysql.Type(),
		sqlite.Type(),
		trino.Type(),
		iceberg.Type(),
		hive.Type(),
		kafka.Type(),
		files.Type(),
	}
}
