package catalog

import (
	"context"

	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/seal"
)

// Extension wraps the built-in catalog. It is called when a transaction first names that, and so has to be cheap.
type Extension func(session SessionID) ExtensionTx

// ExtensionTx is an Extension's part in a transaction. It ends after the built-in catalog, and is told to commit only
// if that has. If it is a Preparer, it is prepared before.
type ExtensionTx interface {
	Participant
	// Wrap returns what one statement sees. Embed the delegate, and override what differs.
	Wrap(delegate Delegate) Delegate
}

// Claimer is an ExtensionTx that may refuse a change to the built-in catalog, as it must if it commits apart from that.
type Claimer interface {
	// Claim precedes each change to a table that the statement has looked up, unless that is temporary.
	// statement is a tag such as "INSERT".
	Claim(name plan.TableName, statement string) error
}

// Delegate is the built-in catalog as one statement sees it, through the extensions that were installed earlier.
type Delegate interface {
	seal.Interface
	Lookup
	Definer
}

// extendedView is a View of the built-in catalog, with what its extensions make of it.
type extendedView struct {
	View
	outer Delegate
}

// extend wraps a view of the built-in catalog.
func (t *Transaction) extend(mounted *mount, view View) (View, error) {
	definer, ok := view.(Delegate)
	if !ok {
		return view, nil
	}
	outer := Delegate(providing{definer, t.manager})
	for i, begin := range t.manager.extensions {
		joined := t.find(func(p *part) bool { return p.extension == i+1 })
		if joined == nil {
			joined = begin(t.session)
			if err := t.join(context.Background(), &part{Participant: joined, mounted: mounted, extension: i + 1}); err != nil {
				return view, err
			}
		}
		outer = joined.(ExtensionTx).Wrap(outer)
	}
	return extendedView{view, outer}, nil
}
