package catalog

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/store"
)

// registryBucket maps the name of each catalog that SQL made to its record.
const registryBucket = "catalogs"

type record struct {
	ID   string `json:"id"`
	Type string `json:"type"`
	// Options are sealed, as a string. An object has them in clear, and without references to variables.
	Options json.RawMessage `json:"options"`
}

// readRegistry also seals the options that it finds in clear.
func readRegistry(s *store.Store) ([]Definition, error) {
	var definitions, inClear []Definition
	err := s.Each(registryBucket, func(name string, value []byte) error {
		var r record
		err := json.Unmarshal(value, &r)
		d := Definition{Name: name, ID: cmp.Or(r.ID, name), Type: r.Type, Origin: FromSQL}
		if err == nil && json.Unmarshal(r.Options, &d.Options) == nil {
			for key, value := range d.Options {
				d.Options[key] = strings.ReplaceAll(value, "${", "$${")
			}
			inClear = append(inClear, d)
		} else if err == nil {
			err = d.unseal(s, r.Options)
		}
		if err != nil {
			return fmt.Errorf("the stored definition of catalog %q is damaged: %w", name, err)
		}
		definitions = append(definitions, d)
		return nil
	})
	for i := 0; i < len(inClear) && err == nil; i++ {
		err = writeRegistry(s, inClear[i].Name, &inClear[i])
	}
	return definitions, err
}

// unseal locks the catalog if the key is lost, so that the others, and DROP CATALOG, still work.
func (d *Definition) unseal(s *store.Store, stored json.RawMessage) error {
	var sealed []byte
	if err := json.Unmarshal(stored, &sealed); err != nil {
		return err
	}
	options, err := s.Unseal(sealed, d.ID)
	if err != nil {
		d.locked = sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, `cannot unseal the options of catalog "%s": %v`, d.Name, err).
			WithHint("Restart with the right key, or drop the catalog and create it again.")
		return nil
	}
	return json.Unmarshal(options, &d.Options)
}

func (d *Definition) sealedRecord(s *store.Store) (value []byte, err error) {
	r := record{ID: d.ID, Type: d.Type}
	if value, err = json.Marshal(d.Options); err == nil {
		value, err = s.Seal(value, d.ID)
	}
	if err == nil {
		r.Options, err = json.Marshal(value)
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(r)
}

// writeRegistry removes one catalog and adds another in one step. Either may be absent.
func writeRegistry(s *store.Store, removed string, added *Definition) error {
	err := s.Update(registryBucket, func(b store.Bucket) error {
		if err := b.Delete(removed); err != nil || added == nil {
			return err
		}
		value, err := added.sealedRecord(s)
		if err != nil {
			return err
		}
		return b.Put(added.Name, value)
	})
	if err != nil {
		return sqlerr.New(sqlerr.IOError, "could not write the catalog registry: %w", err)
	}
	return nil
}
