package catalog

import "github.com/pgweir/pgweir/store"

// The built-in catalog implements these besides.

// sessionKeeper is a Transactor that keeps something for a session, such as its temporary tables.
type sessionKeeper interface {
	// EndSession forgets it. The session has no transaction.
	EndSession(session SessionID)
}

// discarder is the Tx of a sessionKeeper, and carries out DISCARD.
type discarder interface {
	// Discard drops the session's temporary objects, or forgets what currval and lastval return, or both.
	Discard(temporary, sequences bool)
}

// carrier is a Tx that commits in the gateway's own store, and so can take along what extensions have changed there.
type carrier interface {
	// Carry is called before End, which should then write through state's Update.
	Carry(state *store.Tx)
}

// oidLookup is the View of the built-in catalog.
type oidLookup interface {
	// ByOID returns nil if there is no such relation.
	ByOID(oid uint32) Stored
	// LastSequence returns the sequence that last gave the session a number, or nil.
	LastSequence() Sequence
}
