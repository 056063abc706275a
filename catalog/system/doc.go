// Package system has the relations that describe the gateway: pg_catalog, information_schema, and its own views.
//
// An extension that keeps roles implements [Access], in terms of [Role], [Object] and [Grant]. The rest is exported for the gateway's
// own layers: [New], [Find] and [Register] for the wiring, [Table] and [Printer] for the planner, and [Server] for the server.
//
// A statement reads through a snapshot, which asks each source for as little as it can. A system relation is a definition: a function
// that yields an item for each row, and one for each column that takes its value from the item.
package system
