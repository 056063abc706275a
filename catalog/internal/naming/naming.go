// Package naming has the names on which name resolution and the system catalogs must agree.
package naming

// TemporarySchema is what the system catalogs call ddl.TemporarySchema. A session sees no other session's.
const TemporarySchema = "pg_temp_1"

// GatewayViewPrefix starts the name that a view such as gateway.queries has in pg_catalog.
const GatewayViewPrefix = "gateway_"
