package catalog

import (
	"strings"
	"testing"
)

func TestMaskValue(t *testing.T) {
	for value, want := range map[string]string{
		"postgres://u:pw@h:5432/db":           "postgres://u:*@h:5432/db",
		"postgres://u:p@w/x:y@h/db":           "postgres://u:*@h/db",
		"postgres://u:/pw@h/db":               "postgres://u:*@h/db",
		"postgres://u@corp:pw@h/db":           "postgres://u@corp:*@h/db",
		"postgres:/u:pw@h":                    "postgres:/u:*@h",
		"u:pw@h":                              "u:*@h",
		"postgres://u@h:5432/db":              "postgres://u@h:5432/db",
		"postgres://h/db?password=p@w&user=u": "postgres://h/db?password=*&user=u",
		`host=h password='a \' b' user=u`:     "host=h password=* user=u",
		"postgres://h/db?user=u&password=a b": "postgres://h/db?user=u&password=*",
		"postgres://h/db?pass%77ord=a":        "postgres://h/db?pass%77ord=*",
		"postgres://u:a?token=b@h/db":         "postgres://u:*",
		"file:///home/a@b/app.db":             "file:///home/a@b/app.db",
	} {
		if got, _ := maskValue(value); got != strings.ReplaceAll(want, "*", Mask) {
			t.Errorf("%s: got %s", value, got)
		}
	}
}

// However oddly a password is written into a URL, none of it shows.
func FuzzMaskValue(f *testing.F) {
	f.Add("p@w/x:y", "?#")
	f.Add("/", "password=a b")
	f.Fuzz(func(t *testing.T, before, after string) {
		const marker = "~"
		if masked, _ := maskValue("postgres://u:" + before + marker + after + "@h/db"); strings.Contains(masked, marker) {
			t.Fatal(masked)
		}
	})
}
