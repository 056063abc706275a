// Command dsdgen writes TPC-DS into a folder, from the generator that comes with DuckDB:
// schema.sql, a CSV file for each table, and queries.json.
//
//	dsdgen SCALE FOLDER
package main

// void load_tpcds(void *database);
import "C" //nolint:depguard // a tool of the tests, which is not in the product

import (
	"errors"
	"fmt"
	"log"
	"os"
	"strconv"

	api "github.com/duckdb/duckdb-go-bindings" //nolint:depguard // as above
)

const script = `
CALL dsdgen(sf = %g);
EXPORT DATABASE '.' (FORMAT csv, HEADER false);
COPY (SELECT query_nr AS number, query AS text FROM tpcds_queries()) TO 'queries.json' (ARRAY)`

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: dsdgen SCALE FOLDER")
	}
	scale, err := strconv.ParseFloat(os.Args[1], 64)
	if err := errors.Join(err, os.Chdir(os.Args[2])); err != nil {
		log.Fatal(err)
	}
	if err := generate(scale); err != nil {
		log.Fatal(err)
	}
}

func generate(scale float64) error {
	var config api.Config
	api.CreateConfig(&config)
	defer api.DestroyConfig(&config)
	api.SetConfig(config, "autoinstall_known_extensions", "false")

	var database api.Database
	var message string
	if api.OpenExt("", &database, config, &message) != api.StateSuccess {
		return errors.New(message)
	}
	defer api.Close(&database)
	C.load_tpcds(database.Ptr)

	var conn api.Connection
	if api.Connect(database, &conn) != api.StateSuccess {
		return errors.New("cannot connect to DuckDB")
	}
	defer api.Disconnect(&conn)
	var result api.Result
	defer api.DestroyResult(&result)
	if api.Query(conn, fmt.Sprintf(script, scale), &result) != api.StateSuccess {
		return errors.New(api.ResultError(&result))
	}
	return nil
}
