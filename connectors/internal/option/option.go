// Package option reads the options of a catalog, and words their faults alike for every connector.
package option

import (
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// Invalid is the error for a catalog's option. The cause must not repeat a secret.
func Invalid(catalogName, key, cause string) error {
	return &catalog.OptionError{Key: key, Err: sqlerr.New(sqlerr.InvalidParameterValue, `invalid option %s of catalog "%s": %s`,
		strings.ToUpper(key), catalogName, cause)}
}

// Int reads an option that is a whole number from least to a million.
func Int(catalogName string, options catalog.Options, key string, fallback, least int) (int, error) {
	const most = 1_000_000
	text, given := options[key]
	if !given {
		return fallback, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < least || n > most {
		return 0, Invalid(catalogName, key,
			"it must be a whole number from "+strconv.Itoa(least)+" to "+strconv.Itoa(most))
	}
	return n, nil
}
