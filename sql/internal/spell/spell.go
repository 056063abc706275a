// Package spell has the keys and templates of Function.Spellings that only built-in functions use.
package spell

import "strings"

// Quotient is the spelling of a division or an average of numerics, in a dialect that can round it as PostgreSQL does.
const Quotient = "$q"

// StoredKey is the key of a spelling that is only for definitions, such as defaults.
func StoredKey(dialect string) string { return dialect + " definitions" }

// FieldKey is the key of a spelling that holds only where the first argument is a constant field or unit, such as 'year'.
func FieldKey(dialect, field string) string { return dialect + " field " + strings.ToLower(field) }
