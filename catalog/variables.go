package catalog

import (
	"os"
	"regexp"
	"strings"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

// variable matches ${NAME}, and $${ which stands for ${.
var variable = regexp.MustCompile(`\$\$\{|\$\{[^}]*\}?`)

// ExpandVariables puts the environment's variables in the place of each ${NAME}.
func ExpandVariables(text string) (_ string, err error) {
	text = variable.ReplaceAllStringFunc(text, func(reference string) string {
		if reference == "$${" {
			return "${"
		}
		name, closed := strings.CutSuffix(reference[len("${"):], "}")
		found, isSet := os.LookupEnv(name)
		if !closed {
			err = sqlerr.New(sqlerr.InvalidParameterValue, "a ${ is not closed; write $${ for the characters themselves")
		} else if !isSet {
			err = sqlerr.New(sqlerr.InvalidParameterValue, "the environment variable %s is not set", name)
		}
		return found
	})
	return text, err
}

// expanded returns a definition as its plugin gets it. One that SQL made is kept with its references.
func (d Definition) expanded() (_ Definition, failure error) {
	if d.Origin != FromSQL {
		return d, nil
	}
	options := make(Options, len(d.Options))
	for key, value := range d.Options {
		var err error
		if options[key], err = ExpandVariables(value); err != nil {
			failure = &OptionError{key, sqlerr.New(sqlerr.InvalidParameterValue, `option "%s" of catalog "%s": %v`, key, d.Name, err)}
		}
	}
	d.Options = options
	return d, failure
}
