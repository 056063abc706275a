package settings

import (
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/pgwire/internal/views"
)

// Describe returns the rows of pg_settings.
func (v *Values) Describe() []views.Setting {
	v.mu.Lock()
	defer v.mu.Unlock()
	described := make([]views.Setting, len(v.table.listed))
	for i, d := range v.table.listed {
		key, a := strings.ToLower(d.Name), d.accept
		described[i] = views.Setting{
			Name: d.Name, Category: v.table.categories[d], Description: d.Description, Context: "user", Source: v.source(key),
			Type: a.kind, Unit: baseUnit(a.units), Min: a.low, Max: a.high, EnumValues: a.words,
			Value: a.inBaseUnit(v.get(key)), Boot: a.inBaseUnit(d.initial), Reset: a.inBaseUnit(v.resetValue(key)),
		}
		switch {
		case a.check == nil:
			described[i].Context = "internal"
		case d.flags&atStart != 0:
			described[i].Context = "postmaster"
		case d.flags&privileged != 0:
			described[i].Context = "superuser"
		}
	}
	return described
}

func (v *Values) source(key string) string {
	_, local := v.state.local[key]
	_, session := v.state.session[key]
	_, login := v.login[key]
	_, configured := v.table.configured[key]
	switch {
	case local || session:
		return "session"
	case login:
		return "client"
	case configured:
		return "configuration file"
	}
	return "default"
}

func (a acceptor) inBaseUnit(value string) string {
	if a.units == nil {
		return value
	}
	n, _ := parseQuantity(value, a.units)
	return strconv.Itoa(int(n))
}
