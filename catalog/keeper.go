package catalog

import "github.com/pgweir/pgweir/store"

// Keeper is a Plugin that keeps entries in the gateway's store, such as the tables that were declared over its source.
// They outlive ALTER CATALOG, and go with DROP CATALOG. Like a Transactor, it is seen by statements through a View.
type Keeper interface {
	// Keep follows Initialize. Its entries are those that are committed, and are only for reading.
	Keep(committed Kept)
	// BeginKeeping is a Transactor's Begin. Edits belong to the session's transaction, and are stored just after End.
	BeginKeeping(own Kept) Tx
}

// Kept is one catalog's part of the store.
type Kept struct {
	tx        *store.Tx
	namespace string
}

// keptBy counts in the type, since a static catalog may change that and keep its ID.
func keptBy(d Definition, tx *store.Tx) Kept { return Kept{tx, "catalog/" + d.Type + "/" + d.ID} }

// Read returns the entries as they are now.
func (k Kept) Read() store.Entries { return k.tx.Read(k.namespace) }

// Edit changes the entries.
func (k Kept) Edit(edit store.Edit) error { return k.tx.Edit(k.namespace, edit) }

// forget removes what a dropped catalog kept.
func (m *Manager) forget(d Definition) {
	tx := m.store.Begin()
	err := keptBy(d, tx).Edit(func(draft *store.Draft) error {
		for key := range draft.Under("") {
			draft.Delete(key)
		}
		return nil
	})
	if err == nil {
		err = tx.End(true)
	}
	if err != nil { // no later catalog has the same ID, so the entries only take up room
		m.log.Warn("the entries of a dropped catalog stay in the store", "catalog", d.Name, "error", err)
	}
}
