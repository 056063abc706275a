package datetime

import (
	_ "embed"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // for machines without a zone database

	"github.com/pgweir/pgweir/sql/internal/civil"
	"github.com/pgweir/pgweir/sql/internal/scan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// zoneNames lists the IANA zones. It makes names case-insensitive, and keeps a client's text out of file paths.
//
//go:embed zones.txt
var zoneNames string

// abbreviationsTSV has the abbreviations that PostgreSQL knows by default: the name, an offset
// or the zone that decides it, and whether it is daylight saving time.
//
//go:embed abbreviations.tsv
var abbreviationsTSV string

// places maps lower-case names to zones, each read on first use.
var places = func() map[string]func() *Zone {
	byName := map[string]func() *Zone{}
	for name := range strings.FieldsSeq(zoneNames) {
		byName[strings.ToLower(name)] = sync.OnceValue(func() *Zone {
			location, err := time.LoadLocation(name)
			if err != nil {
				return nil
			}
			return &Zone{name: name, rules: place{location}}
		})
	}
	return byName
}()

type abbreviation struct {
	period
	place    string
	daylight bool
}

var abbreviations = func() map[string]abbreviation {
	byName := map[string]abbreviation{}
	for line := range strings.Lines(abbreviationsTSV) {
		f := strings.Fields(line)
		offset, err := strconv.Atoi(f[1])
		a := abbreviation{period: period{f[0], offset}, daylight: f[2] == "daylight"}
		if err != nil {
			a.place = f[1]
		}
		byName[strings.ToLower(a.name)] = a
	}
	return byName
}()

func (a abbreviation) zone() *Zone {
	if a.place == "" {
		return &Zone{name: a.name, rules: a.period}
	}
	if z := namedZone(a.place); z != nil {
		return &Zone{name: a.name, rules: shiftingAbbreviation{a.name, z.rules.(place)}}
	}
	return nil
}

// namedZone finds an IANA zone or reads a POSIX one, or returns nil.
func namedZone(name string) *Zone {
	if load, ok := places[strings.ToLower(name)]; ok {
		return load()
	}
	return parsePOSIXZone(strings.ToUpper(name))
}

// LookupZone finds what AT TIME ZONE accepts: an abbreviation, an IANA name or a POSIX zone.
func LookupZone(name string) (*Zone, error) {
	var z *Zone
	if a, ok := abbreviations[strings.ToLower(name)]; ok {
		z = a.zone()
	} else {
		z = namedZone(name)
	}
	if z == nil {
		return nil, errUnknownZone(name)
	}
	return z, nil
}

// LookupOffsetOrZone is LookupZone, except that +02 is east of Greenwich as in a timestamp, and not west as in POSIX.
func LookupOffsetOrZone(name string) (*Zone, error) {
	switch offset, err := parseOffset(name); {
	case scan.IsDigit(scan.First(name)):
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, `invalid input syntax for type numeric time zone: "%s"`, name).
			WithHint(`Numeric time zones must have "-" or "+" as first character.`)
	case errors.Is(err, errOffset):
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, `numeric time zone "%s" out of range`, name)
	case err == nil:
		return offsetZone(float64(offset)), nil
	}
	return LookupZone(name)
}

func errUnknownZone(name string) error {
	return sqlerr.New(sqlerr.InvalidParameterValue, `time zone "%s" not recognized`, name)
}

// LoadZone finds what SET TimeZone accepts: an IANA name, a POSIX zone, a number of hours
// east of Greenwich, or INTERVAL '…'.
func LoadZone(name string) (*Zone, error) {
	var z *Zone
	if literal, ok := scan.CutFold(name, "interval"); ok {
		text, opened := strings.CutPrefix(scan.SkipSpaces(literal), "'")
		text, closed := strings.CutSuffix(text, "'")
		span, err := ParseInterval(text, AllFields, &Settings{})
		if opened && closed && err == nil && span.Months == 0 && span.Days == 0 {
			z = offsetZone(float64(span.Micros / civil.Second))
		}
	} else if hours, rest, _ := scan.Float(scan.SkipSpaces(name), 64); rest == "" && scan.SkipSpaces(name) != "" {
		z = offsetZone(hours * 3600)
	} else {
		z = namedZone(name)
	}
	if z == nil {
		return nil, errSetting("TimeZone", name)
	}
	return z, nil
}

// offsetZone names a fixed offset as POSIX does, whose sign is the opposite of ISO's.
func offsetZone(seconds float64) *Zone {
	if math.IsNaN(seconds) || math.Abs(seconds) > math.MaxInt32 {
		return nil
	}
	offset := string(appendOffset(nil, int(seconds)))
	opposite := "-"
	if offset[0] == '-' {
		opposite = "+"
	}
	return parsePOSIXZone(fmt.Sprintf("<%s>%s%s", offset, opposite, offset[1:]))
}

// Places returns the IANA zones that this machine has rules for, in the order of their names.
func Places() (zones []*Zone) {
	for name := range strings.FieldsSeq(zoneNames) {
		if zone := places[strings.ToLower(name)](); zone != nil {
			zones = append(zones, zone)
		}
	}
	return zones
}

// Abbreviations yields the zone of each abbreviation in the order of their names, and whether it means daylight saving time at an instant.
func Abbreviations(now Timestamp) iter.Seq2[*Zone, bool] {
	return func(yield func(*Zone, bool) bool) {
		for _, name := range slices.Sorted(maps.Keys(abbreviations)) {
			zone, daylight := abbreviations[name].zone(), abbreviations[name].daylight
			if zone == nil {
				continue
			}
			if a, ok := zone.rules.(shiftingAbbreviation); ok && a.at(now.Time().Unix()).name != a.name { // it stands for its place
				daylight = now.Time().In(a.place.Location).IsDST()
			}
			if !yield(zone, daylight) {
				return
			}
		}
	}
}
