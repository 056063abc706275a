package settings

import (
	"maps"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/sql/types/datetime"
)

const defaultSearchPath = `"$user", public`

// Values are one session's parameters. They are safe for concurrent use, since set_config runs inside a query.
type Values struct {
	table    *Table
	identity Identity

	mu    sync.Mutex
	state Snapshot
	// login holds what RESET returns to, where that is not the parameter's initial value.
	login map[string]string
	// custom has the undeclared names that were ever set. As in PostgreSQL, no rollback makes one unknown again.
	custom map[string]bool

	// usualModes is a state in which a transaction has nothing to set, and formatOf the one that gave format.
	usualModes, formatOf Snapshot
	format               types.Format
	formatFrom           [5]string
}

// Snapshot is the values at one moment. Its maps are never changed, only replaced.
type Snapshot struct {
	session, local map[string]string
	// homePath is the search path to which RESET returns in the current catalog.
	homePath string
}

// Same reports whether nothing was set between two snapshots.
func (s Snapshot) Same(other Snapshot) bool {
	same := func(a, b map[string]string) bool { return reflect.ValueOf(a).Pointer() == reflect.ValueOf(b).Pointer() }
	return same(s.session, other.session) && same(s.local, other.local) && s.homePath == other.homePath
}

// NewValues starts a session of a user in a catalog.
func NewValues(table *Table, identity Identity, user, catalog, namespace string) *Values {
	v := &Values{table: table, identity: identity, login: map[string]string{SessionUser: user, CurrentCatalog: catalog}, custom: map[string]bool{}}
	v.state.homePath = homePath(namespace)
	return v
}

func homePath(namespace string) string {
	if namespace == "public" {
		return defaultSearchPath
	}
	return parser.QuoteName(namespace)
}

// Start makes the values that were set so far those to which RESET returns, and returns them.
func (v *Values) Start() Snapshot {
	v.mu.Lock()
	defer v.mu.Unlock()
	maps.Copy(v.login, v.state.session)
	v.state.session, v.state.local = nil, nil
	v.usualModes, v.formatOf = Snapshot{}, Snapshot{}
	return v.state
}

// Get returns a parameter as SHOW prints it.
func (v *Values) Get(name string) (string, bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	key := strings.ToLower(name)
	return v.get(key), v.table.byKey[key] != nil || v.custom[key]
}

// Text returns a declared parameter.
func (v *Values) Text(name string) string {
	value, _ := v.Get(name)
	return value
}

// Duration returns a declared timeout.
func (v *Values) Duration(name string) time.Duration {
	n, _ := parseQuantity(v.Text(name), milliseconds)
	return time.Duration(n) * time.Millisecond
}

// Bytes returns a declared size, which is negative if it sets no limit.
func (v *Values) Bytes(name string) int64 {
	n, _ := parseQuantity(v.Text(name), kilobytes)
	return int64(n) << 10
}

func (v *Values) get(key string) string {
	if value, ok := v.state.local[key]; ok {
		return value
	}
	if value, ok := v.state.session[key]; ok {
		return value
	}
	return v.resetValue(key)
}

func (v *Values) resetValue(key string) string {
	value, fromLogin := v.login[key]
	switch d := v.table.byKey[key]; {
	case key == SearchPath && (!fromLogin || v.get(CurrentCatalog) != v.login[CurrentCatalog]):
		return v.state.homePath
	case key == isSuperuser && !v.identity.IsSuperuser(v.user()):
		return "off"
	case fromLogin || d == nil:
		return value
	default:
		return v.table.start(key)
	}
}

// Canonical checks a value for a parameter, and returns it as SHOW would print it. Nil means the default.
func (v *Values) Canonical(name string, value *string) (string, error) {
	d, err := v.table.forChange(name)
	if err != nil {
		return "", err
	}
	if d.flags&privileged != 0 && !v.identity.IsSuperuser(v.User()) {
		return "", sqlerr.New(sqlerr.InsufficientPrivilege, `permission denied to set parameter "%s"`, d.Name)
	}
	if value != nil && (d.Name == Role || d.Name == SessionUser) {
		return *value, v.identity.MayTake(d.Name, *value)
	} else if value != nil {
		return d.accept.check(change{name: d.Name, value: *value, current: v.Text(name)})
	}
	if d.flags&perTransaction != 0 {
		return "", sqlerr.New(sqlerr.FeatureNotSupported, `parameter "%s" cannot be reset`, d.Name)
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.resetValue(strings.ToLower(name)), nil
}

// Set gives a parameter a canonical value, for the session or, if local, until the transaction ends.
func (v *Values) Set(name, value string, local bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	key := strings.ToLower(name)
	if d := v.table.byKey[key]; d == nil {
		v.custom[key] = true
	} else if d.flags&perTransaction != 0 {
		local = true
	}
	if local {
		v.state.local = with(v.state.local, key, value)
	} else {
		v.state.session, v.state.local = with(v.state.session, key, value), without(v.state.local, key)
	}
}

// Reset gives a parameter its default.
func (v *Values) Reset(name string, local bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	key := strings.ToLower(name)
	if v.table.byKey[key] == nil {
		v.custom[key] = true
	}
	if local {
		v.state.local = with(v.state.local, key, v.resetValue(key))
	} else {
		v.state.session, v.state.local = without(v.state.session, key), without(v.state.local, key)
	}
}

// Use changes the current catalog, and with that resets the search path.
func (v *Values) Use(catalog, defaultNamespace string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if catalog != v.get(CurrentCatalog) {
		v.state = Snapshot{
			session:  without(with(v.state.session, CurrentCatalog, catalog), SearchPath),
			local:    without(v.state.local, SearchPath),
			homePath: homePath(defaultNamespace),
		}
	}
}

// ResetAll is RESET ALL.
func (v *Values) ResetAll() {
	v.mu.Lock()
	defer v.mu.Unlock()
	resets := func(key, _ string) bool { return v.table.byKey[key] == nil || v.table.byKey[key].flags&kept == 0 }
	v.state.session, v.state.local = maps.Clone(v.state.session), maps.Clone(v.state.local)
	maps.DeleteFunc(v.state.session, resets)
	maps.DeleteFunc(v.state.local, resets)
}

// TransactionModes are the parameters that each transaction takes from their defaults.
var TransactionModes = [...]string{TransactionIsolation, TransactionReadOnly, TransactionDeferrable}

// Begin starts a transaction, and returns the values to restore if it fails.
func (v *Values) Begin() Snapshot {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.state.Same(v.usualModes) {
		return v.state
	}
	before := v.state
	for _, key := range TransactionModes {
		if value := v.get("default_" + key); value != v.get(key) {
			v.state.local = with(v.state.local, key, value)
		}
	}
	if v.state.Same(before) {
		v.usualModes = before
	}
	return v.state
}

// End drops the values that were local to the transaction.
func (v *Values) End() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.state.local = nil
}

// Snapshot returns the present values.
func (v *Values) Snapshot() Snapshot {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.state
}

// Restore returns to earlier values.
func (v *Values) Restore(earlier Snapshot) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.state = earlier
}

// Format returns the parameters that shape values, without the instants.
func (v *Values) Format() (types.Format, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.state.Same(v.formatOf) {
		return v.format, nil
	}
	zone, dates, intervals := v.get("timezone"), v.get("datestyle"), v.get("intervalstyle")
	digits, bytea := v.get("extra_float_digits"), v.get("bytea_output")
	from := [...]string{zone, dates, intervals, digits, bytea}
	if from == v.formatFrom {
		v.formatOf = v.state
		return v.format, nil
	}
	f := *types.DefaultFormat()
	f.ByteaEscape = bytea == "escape"
	var err error
	if f.ExtraFloatDigits, err = strconv.Atoi(digits); err != nil {
		return f, err
	}
	if f.Zone, err = datetime.LoadZone(zone); err != nil {
		return f, err
	}
	if err := f.SetDateStyle(dates); err != nil {
		return f, err
	}
	if err := f.SetIntervalStyle(intervals); err != nil {
		return f, err
	}
	v.format, v.formatFrom = f, from
	return f, nil
}

func with(values map[string]string, key, value string) map[string]string {
	changed := make(map[string]string, len(values)+1)
	maps.Copy(changed, values)
	changed[key] = value
	return changed
}

func without(values map[string]string, key string) map[string]string {
	changed := maps.Clone(values)
	delete(changed, key)
	return changed
}
