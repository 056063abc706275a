package warehouse

import (
	"encoding/json"
	"sync"
)

// reserveAhead is how many numbers one save covers. A crash skips at most that many.
const reserveAhead = 32

// position is where a sequence stands: Last has been handed out if Called, and is next otherwise.
type position struct {
	Last   int64
	Called bool
}

// counter is the part of a sequence that no rollback takes back. As in PostgreSQL, a number is sure not to come again
// after a crash once the transaction that drew it has committed.
type counter struct {
	mu sync.Mutex
	position
	// reserved counts the numbers that the saved position still covers. It is negative once that needs saving.
	reserved int64
}

func (p position) encode() []byte {
	data, _ := json.Marshal(p) // it holds only a number and a Boolean
	return data
}

func (c *counter) saveExactly(e entries, oid uint32) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.reserved != 0 {
		e[counterKey(oid)], c.reserved = c.encode(), 0
	}
}

// saveCounters adds the counters that a commit has to store: those of the sequences that it defines,
// and those that it has moved beyond what is saved. Call the result with whether the commit succeeded.
func saveCounters(e entries, d draft, drawn map[uint32]bool) (settle func(committed bool)) {
	var saved []*counter
	save := func(o *object, defined bool) {
		if o == nil || o.Sequence == nil || o.temporary {
			return
		}
		c := o.Sequence.counter
		c.mu.Lock()
		defer c.mu.Unlock()
		if !defined && c.reserved >= 0 {
			return
		}
		ahead := c.position
		for c.reserved = 0; c.Called && c.reserved < reserveAhead; c.reserved++ {
			next, ok := o.Sequence.after(ahead)
			if !ok {
				break
			}
			ahead = next
		}
		e[counterKey(o.OID)], saved = ahead.encode(), append(saved, c)
	}
	for _, o := range under[*object](d.changes, objectPrefix) {
		save(o, true)
	}
	for oid := range drawn {
		save(d.object(oid), false)
	}
	return func(committed bool) {
		for _, c := range saved {
			if c.mu.Lock(); !committed {
				c.reserved = -1
			}
			c.mu.Unlock()
		}
	}
}
