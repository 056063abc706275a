package plan

import (
	"time"

	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
)

// AsOf picks an earlier state of a table: by Time, by Reference, or else by Version.
type AsOf struct {
	Version int64 `json:",omitempty"`
	// Reference is a branch or a tag.
	Reference string     `json:",omitempty"`
	Time      *time.Time `json:",omitempty"`
	// Written is a time as parsed, until Resolve has read it.
	Written *string `json:"-"`
}

// Resolve reads a written time by a session's settings.
func (a AsOf) Resolve(format *types.Format) (AsOf, error) {
	if a.Written == nil {
		return a, nil
	}
	value, err := types.Of(types.Timestamptz).Codec().Parse(*a.Written, format)
	if err != nil {
		return a, err
	}
	if instant := value.(datetime.Timestamp); instant.IsFinite() && instant.Time().Year() >= 1 && instant.Time().Year() <= 9999 {
		return AsOf{Time: new(instant.Time())}, nil
	}
	return a, sqlerr.New(sqlerr.DatetimeFieldOverflow, "timestamp out of range: %q", *a.Written)
}
