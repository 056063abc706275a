package gatewaytest

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/pgweir/pgweir/extensions"
)

// Print is for Example functions. It runs statements in one session of a new gateway, and prints their rows and errors.
func Print(config string, extension extensions.Extension, statements ...string) {
	if err := printAll(config, extension, statements); err != nil {
		fmt.Println(err)
	}
}

func printAll(config string, extension extensions.Extension, statements []string) (err error) {
	g, err := Launch(config, extension)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, g.Close()) }()
	conn, err := pgconn.Connect(context.Background(), g.URL("postgres"))
	if err != nil {
		return err
	}
	defer conn.Close(context.Background())
	for _, statement := range statements {
		if rows, err := (&Conn{pg: conn}).Try(statement); err != nil {
			fmt.Println(err)
		} else if rows != "" {
			fmt.Println(rows)
		}
	}
	return nil
}
