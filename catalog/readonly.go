package catalog

import (
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// readOnlyOption, which a catalog of any type takes, refuses writes to it.
const readOnlyOption = "read_only"

// ParseSwitch reads an option that is on or off.
func ParseSwitch(text string) (on, ok bool) {
	on, err := strconv.ParseBool(strings.NewReplacer("on", "true", "off", "false").Replace(strings.ToLower(text)))
	return on, err == nil
}

func (d Definition) readOnly() (bool, error) {
	text, given := d.Options[readOnlyOption]
	if !given {
		return false, nil
	}
	readOnly, ok := ParseSwitch(text)
	if !ok {
		return false, &OptionError{readOnlyOption, sqlerr.New(sqlerr.InvalidParameterValue,
			`invalid option READ_ONLY of catalog "%s": it must be true or false`, d.Name)}
	}
	return readOnly, nil
}

func (d Definition) requireWritable(statement string) error {
	if readOnly, _ := d.readOnly(); readOnly { // the option was checked when the catalog was loaded
		return sqlerr.New(sqlerr.ReadOnlySQLTransaction, `cannot execute %s in the read-only catalog "%s"`, statement, d.Name)
	}
	return nil
}
