// Gateway is one PostgreSQL address in front of many data sources.
package main

import (
	"github.com/pgweir/pgweir/cmd/gateway/app"
	"github.com/pgweir/pgweir/extensions/access"
	"github.com/pgweir/pgweir/extensions/catalogs"
	"github.com/pgweir/pgweir/extensions/delta"
	"github.com/pgweir/pgweir/extensions/xtable"
)

func main() {
	app.Main(catalogs.Extension(), delta.Extension(), xtable.Extension(), access.Extension())
}
