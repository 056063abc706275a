package hooks

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/extensions"
	"github.com/pgweir/pgweir/extensions/access"
	"github.com/pgweir/pgweir/extensions/catalogs"
	"github.com/pgweir/pgweir/extensions/delta"
	"github.com/pgweir/pgweir/extensions/example"
	"github.com/pgweir/pgweir/sql/function"
	"github.com/pgweir/pgweir/sql/parser"
	"github.com/pgweir/pgweir/sql/types"
	"github.com/pgweir/pgweir/test/gatewaytest"
	"github.com/pgweir/pgweir/test/internal/harness"
)

func requireText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func TestBadConfigurationStopsTheStart(t *testing.T) {
	for config, want := range map[string]string{
		"\nextensions = ['absent']":                         `toml:2: unknown extension "absent"; this build has: example, probe`,
		"extensions = ['example', 'example']":               `toml:1: extension "example" is listed twice`,
		"\n[extension.absent]":                              `toml:2: unknown extension "absent"`,
		"[extension.example]\ngreeting = 'a'\ngreting = 1":  `toml:3: unknown option "greting" for extension "example"; its options are: greeting`,
		"[extension.probe]\nx = 1":                          `toml:2: unknown option "x" for extension "probe"; it has no options`,
		"[extension.example]\n\nGreeting = ''":              `toml:3: extension "example": invalid option "greeting": it must not be empty`,
		"[extension.example]\ngreeting = ['a']":             `toml:2: greeting must be a string`,
		"[extension.example]\ngreeting = '${NO_SUCH_NAME}'": `toml:2: the environment variable NO_SUCH_NAME is not set`,
		"[extension.example]\nGREETING = 1\ngreeting = 2":   `option "greeting" is given more than once`,
		"extension = ['example']":                           `toml:1: an extension's options must be a table`,
	} {
		if g, err := gatewaytest.Launch(config, example.Extension(), probe{}); err == nil {
			t.Errorf("%q started: %v", config, g.Close())
		} else {
			requireText(t, err.Error(), want)
		}
	}
	unbuilt := demo(func(h *extensions.Hooks) { h.Parser(func(parser.Parser) parser.Parser { panic("as asked") }) })
	if _, err := gatewaytest.Launch("", unbuilt); err == nil || !strings.Contains(err.Error(), "parser failed: as asked") {
		t.Errorf("a parser that cannot be built gave %v", err)
	}
	// One that is left out may keep its options.
	gatewaytest.Start(t, "extensions = []\n[extension.example]\ngreeting = ''", example.Extension()).Connect(t).ExpectError("greet me", "42601")
}

func TestExtensionsCloseInReverse(t *testing.T) {
	var closed []string
	closing := func(name string, install, release func() error) extensions.Extension {
		return extensions.New(name, func(h *extensions.Hooks) error {
			h.OnClose(func() error {
				closed = append(closed, name)
				return release()
			})
			return install()
		})
	}
	works, fails, panics := func() error { return nil }, func() error { return errors.New("no") }, func() error { panic("no") }
	for _, c := range []struct {
		name, config     string
		install, release func() error
		failure, closed  string
	}{
		{"shutdown", "", works, works, "", "c b a"},
		{"a close fails", "", works, fails, `extension "b": no`, "c b a"},
		{"a close panics", "", works, panics, `extension "b": closing failed: no`, "c b a"},
		{"an install fails", "", fails, works, `extension "b": no`, "b a"},
		{"an install panics", "", panics, works, `extension "b": Install failed: no`, "b a"},
		{"an option is unknown", "extension.b.x = 1", works, works, "unknown option", "b a"},
		{"a later step fails", "default_catalog = 'absent'", works, works, "absent", "c b a"},
	} {
		closed = nil
		g, err := gatewaytest.Launch(c.config, closing("a", works, works), closing("b", c.install, c.release), closing("c", works, works))
		if err == nil {
			err = g.Close()
		}
		if (err == nil) != (c.failure == "") || err != nil && !strings.Contains(err.Error(), c.failure) || !slices.Equal(closed, strings.Fields(c.closed)) {
			t.Errorf("%s: closed %v, with the error %v", c.name, closed, err)
		}
	}
}

func TestClashesAreLogged(t *testing.T) {
	rival := extensions.New("rival", func(h *extensions.Hooks) error {
		h.Parser(func(next parser.Parser) parser.Parser { return next }, "Greet", "greet  loudly", "greeting")
		for _, name := range []string{"greet", "upper"} {
			h.Function(&function.Function{Name: name, Args: []types.OID{types.Text}, Result: types.Text,
				Eval: func(*function.Call, []types.Datum) (types.Datum, error) { return "mine", nil }})
		}
		h.CatalogType(catalog.Type{Name: "sqlite", New: func() catalog.Plugin { return &words{} }})
		h.CatalogType(catalog.Type{Name: "inline", New: func() catalog.Plugin { return &words{} }})
		h.TableProvider(catalog.TableProvider{Name: "words"})
		return nil
	})
	g := gatewaytest.Start(t, "", probe{}, example.Extension(), rival)
	requireText(t, g.Log(),
		`keywords=GREET winner=rival over=example`,
		`replaces function greet(text)" winner=rival over=example`,
		`replaces function upper(text)" winner=rival over="the built-in one"`,
		`replaces catalog type sqlite" winner=rival over="the built-in one"`,
		`replaces catalog type inline" winner=rival over=example`,
		`replaces table provider words" winner=rival over=probe`)
	if clashes := strings.Count(g.Log(), "winner="); clashes != 6 {
		t.Errorf("%d clashes were logged", clashes)
	}
	g.Connect(t).Expect("select greet('a'), upper('a')", "mine|mine")
	harness.Must(t, g.Restart("extensions = ['rival', 'example']"))
	g.Connect(t).Expect("select greet('a')", "Hello, a!")
}

func TestNarrowerClaimIsNoClash(t *testing.T) {
	g := gatewaytest.Start(t, "", catalogs.Extension(), delta.Extension(), access.Extension())
	if strings.Contains(g.Log(), "winner=") {
		t.Errorf("the standard extensions clash:\n%s", g.Log())
	}
	harness.Must(t, g.Restart("extensions = ['delta', 'catalogs']"))
	requireText(t, g.Log(), `keywords="DESCRIBE HISTORY" winner=catalogs over=delta`)
}
