package app

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/pgweir/pgweir/catalog"
)

const settingsKey = "settings"

func (c *config) readSettings(value any) error {
	if _, ok := value.(map[string]any); !ok {
		return c.fault(errors.New("settings must be a table, as in [settings]"), settingsKey)
	}
	c.settings = map[string]string{}
	return c.readSetting(value, settingsKey)
}

// readSetting follows the tables that TOML makes of a name such as gateway.pushdown.
func (c *config) readSetting(value any, path ...string) (err error) {
	block, ok := value.(map[string]any)
	if !ok {
		c.settings[strings.Join(path[1:], ".")], err = c.text(value, path...)
	}
	for _, key := range slices.Sorted(maps.Keys(block)) {
		if err := c.readSetting(block[key], append(path, key)...); err != nil {
			return err
		}
	}
	return err
}

// locateSetting puts an error at the line of its setting, if it is about one.
func (c *config) locateSetting(err error) error {
	if setting, ok := errors.AsType[*catalog.OptionError](err); ok {
		return c.fault(err, append([]string{settingsKey}, strings.Split(setting.Key, ".")...)...)
	}
	return err
}
