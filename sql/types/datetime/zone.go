package datetime

import (
	"time"

	"github.com/pgweir/pgweir/sql/internal/civil"
)

const secondsPerDay = civil.Day / civil.Second

// Zone is an immutable time zone.
type Zone struct {
	name  string
	rules rules
}

// rules say which period is in force at a Unix time.
type rules interface{ at(unix int64) period }

// period is an abbreviation and an offset in seconds east of Greenwich. By itself it is a zone that never changes.
type period struct {
	name   string
	offset int
}

func (p period) at(int64) period { return p }

// Name returns the name as SHOW TimeZone prints it.
func (z *Zone) Name() string { return z.name }

// At returns the abbreviation and the offset, in seconds east of Greenwich, at a finite instant.
func (z *Zone) At(instant Timestamp) (abbreviation string, offset int) {
	p := z.rules.at(instant.unix())
	return p.name, p.offset
}

// Local returns what clocks in the zone show at an instant. Near the ends of the range, that may lie beyond it.
func (z *Zone) Local(instant Timestamp) Timestamp {
	if !instant.IsFinite() {
		return instant
	}
	_, offset := z.At(instant)
	return instant + Timestamp(offset)*civil.Second
}

// Instant is the inverse of Local. A time that the clocks skip has the offset from before
// the change, and one that they repeat has the offset from after it.
func (z *Zone) Instant(local Timestamp) Timestamp {
	if !local.IsFinite() {
		return local
	}
	return local - Timestamp(localOffset(z.rules, local.unix()))*civil.Second
}

func localOffset(r rules, local int64) int {
	if a, ok := r.(shiftingAbbreviation); ok {
		return a.at(local - int64(localOffset(a.place, local))).offset
	}
	before, after := r.at(local-secondsPerDay).offset, r.at(local+secondsPerDay).offset
	if before == after || r.at(local-int64(after)).offset == after {
		return after
	}
	return before
}

// isFixed reports whether the zone has always had one offset.
func (z *Zone) isFixed() bool {
	if p, ok := z.rules.(place); ok {
		_, end := time.Time{}.In(p.Location).ZoneBounds()
		return end.IsZero()
	}
	_, seasonal := z.rules.(posixRules)
	return !seasonal
}

// place is a zone of the IANA database.
type place struct{ *time.Location }

func (p place) at(unix int64) period {
	name, offset := time.Unix(unix, 0).In(p.Location).Zone()
	return period{name, offset}
}

// shiftingAbbreviation is one whose meaning has changed, such as MSK. It has the meaning that it
// last had in its place, or failing that its first. If the place never used it, it stands for the place.
type shiftingAbbreviation struct {
	name  string
	place place
}

func (a shiftingAbbreviation) at(unix int64) period {
	const lastListedYear = 2037
	meaning, found := a.place.at(unix), false
	for t := (time.Time{}).In(a.place.Location); t.Year() <= lastListedYear && (!found || t.Unix() <= unix); {
		if name, offset := t.Zone(); name == a.name {
			meaning, found = period{name, offset}, true
		}
		_, end := t.ZoneBounds()
		if !end.After(t) {
			break
		}
		t = end
	}
	return meaning
}
