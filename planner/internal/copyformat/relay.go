package copyformat

import (
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// The most that a parcel holds.
const (
	parcelRows  = 1024
	parcelBytes = 1 << 20
)

// parcel is some rows, with the line of each.
type parcel struct {
	values []types.Datum
	lines  []int
	bytes  int
}

// relay passes rows to a goroutine that stores them, while the next are parsed.
type relay struct {
	width   int
	filling parcel
	// full and empty take parcels there and back. ended is closed once err is set, or all is stored.
	full, empty chan parcel
	ended       chan struct{}
	err         error
}

func startRelay(width int, store func(row []types.Datum, line int) error) *relay {
	const backlog = 4
	r := &relay{width: width, full: make(chan parcel, backlog), empty: make(chan parcel, backlog+2), ended: make(chan struct{})}
	go func() {
		defer close(r.ended)
		defer sqlerr.Recover(&r.err, "storing a row")
		for p := range r.full {
			for i, line := range p.lines {
				if r.err = store(p.values[i*width:][:width:width], line); r.err != nil {
					return
				}
			}
			r.empty <- parcel{values: p.values[:0], lines: p.lines[:0]}
		}
	}()
	return r
}

// add takes a copy of a row, and reports whether the rows so far have been stored without an error.
func (r *relay) add(row []types.Datum, line, bytes int) bool {
	p := &r.filling
	p.values, p.lines, p.bytes = append(p.values, row...), append(p.lines, line), p.bytes+bytes
	return len(p.lines) < parcelRows && p.bytes < parcelBytes || r.send()
}

func (r *relay) send() bool {
	select {
	case r.full <- r.filling:
	case <-r.ended:
		return false
	}
	select {
	case r.filling = <-r.empty:
	default:
		r.filling = parcel{}
	}
	return true
}

// finish waits until every row is stored, or one has failed.
func (r *relay) finish() error {
	r.send()
	close(r.full)
	<-r.ended
	return r.err
}
