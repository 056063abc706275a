package datetime

import (
	"slices"
	"strings"

	"github.com/pgweir/pgweir/sql/internal/scan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Settings are the session's choices for dates and times.
type Settings struct {
	// Now is the start of the transaction, and StatementStart that of the statement.
	Now, StatementStart Timestamp
	// Zone is the TimeZone setting.
	Zone *Zone

	style         dateStyle
	order         dateOrder
	intervalStyle intervalStyle
}

type (
	dateStyle     int
	dateOrder     int
	intervalStyle int
)

const (
	styleISO dateStyle = iota
	styleSQL
	stylePostgres
	styleGerman
)

const (
	orderMDY dateOrder = iota
	orderDMY
	orderYMD
)

const (
	intervalPostgres intervalStyle = iota
	intervalVerbose
	intervalSQL
	intervalISO
)

var (
	styleNames         = []string{"ISO", "SQL", "Postgres", "German"}
	orderNames         = []string{"MDY", "DMY", "YMD"}
	intervalStyleNames = []string{"postgres", "postgres_verbose", "sql_standard", "iso_8601"}

	styleWords = map[string]dateStyle{
		"iso": styleISO, "sql": styleSQL, "postgres": stylePostgres, "postgresql": stylePostgres, "german": styleGerman,
	}
	orderWords = map[string]dateOrder{
		"mdy": orderMDY, "us": orderMDY, "noneuro": orderMDY, "noneuropean": orderMDY,
		"dmy": orderDMY, "euro": orderDMY, "european": orderDMY, "ymd": orderYMD,
	}
)

// DefaultSettings returns UTC, "ISO, MDY" and the postgres interval style.
func DefaultSettings() Settings {
	return Settings{Zone: &Zone{name: "UTC", rules: period{name: "UTC"}}}
}

// DateStyle returns the setting as SHOW prints it.
func (s *Settings) DateStyle() string { return styleNames[s.style] + ", " + orderNames[s.order] }

// SetDateStyle takes a style, an order or both. What the value leaves out stays as it is.
func (s *Settings) SetDateStyle(value string) error {
	if strings.Trim(value, scan.Spaces) == "" {
		return nil
	}
	next := *s
	var hasStyle, hasOrder, conflict bool
	for word := range strings.SplitSeq(strings.ToLower(value), ",") {
		word = strings.Trim(word, scan.Spaces+`"`)
		style, isStyle := styleWords[word]
		order, isOrder := orderWords[word]
		switch {
		case isStyle:
			conflict = conflict || hasStyle && style != next.style
			next.style, hasStyle = style, true
			if style == styleGerman && !hasOrder {
				next.order = orderDMY
			}
		case isOrder:
			conflict = conflict || hasOrder && order != next.order
			next.order, hasOrder = order, true
		case word == "default":
			if !hasStyle {
				next.style = styleISO
			}
			if !hasOrder {
				next.order = orderMDY
			}
		default:
			return errSetting("DateStyle", value).WithDetail(`Unrecognized key word: "%s".`, word)
		}
	}
	if conflict {
		return errSetting("DateStyle", value).WithDetail(`Conflicting "datestyle" specifications.`)
	}
	*s = next
	return nil
}

// IntervalStyle returns the setting as SHOW prints it.
func (s *Settings) IntervalStyle() string { return intervalStyleNames[s.intervalStyle] }

// SetIntervalStyle takes the name of a style.
func (s *Settings) SetIntervalStyle(value string) error {
	style := slices.Index(intervalStyleNames, strings.ToLower(value))
	if style < 0 {
		return errSetting("IntervalStyle", value).WithHint("Available values: %s.", strings.Join(intervalStyleNames, ", "))
	}
	s.intervalStyle = intervalStyle(style)
	return nil
}

func errSetting(name, value string) *sqlerr.Error {
	return sqlerr.New(sqlerr.InvalidParameterValue, `invalid value for parameter "%s": "%s"`, name, value)
}
