// Package catalog defines what a source of tables implements, and keeps track of the mounted ones.
//
// # For a connector
//
// A [Type] makes a [Plugin], which lists namespaces and finds tables. The rest is optional interfaces:
//
//   - A table is read as a [ScanTable], a [FileTable] or a [SQLTable].
//   - A [Transactor] or a [Keeper] takes part in transactions, and changes a [RowTable]. A [SQLWriter] leaves both to its source.
//   - A [Definer] takes DDL, and a [Describer] tells the system catalogs more than a schema does.
//
// An [Extension] wraps the built-in catalog, and a [TableProvider] supplies the rows of tables that are named there.
//
// # For a rule or a command
//
// A statement's [Scope] resolves names, and gives it one version of each [Catalog]. The [Manager] lists, creates, alters and drops them.
//
// # For the gateway
//
// [NewManager], [Transaction], [Meter], and the methods of Scope that claim, write and release are exported for the server and
// the planner. [Stored] and the interfaces that embed it are how the planner sees the built-in catalog.
package catalog
