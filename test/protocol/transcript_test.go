// Package protocol tests the wire protocol with a client that shares no code with the server.
package protocol

import (
	"encoding/hex"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/jackc/pgproto3/v2"

	"github.com/pgweir/pgweir/test/internal/harness"
)

var update = flag.Bool("update", false, "rewrite the answers in the transcripts with PostgreSQL's")

func TestMain(m *testing.M) { harness.Main(m) }

// TestTranscripts plays each file of testdata to PostgreSQL, to the gateway's default catalog and to a mounted
// PostgreSQL, and all must answer as it says.
//
// A blank line ends an exchange. Lines that start with > are sent, and those with < are the answer,
// up to the ReadyForQuery of each Query and Sync. In a message, - is the empty name:
//
//	> Query SQL                    > Parse NAME (OID,…) SQL
//	> Bind PORTAL STATEMENT [VALUE | x:HEX | NULL]… [formats=0,1] [results=1]
//	> Describe S|P NAME            > Execute PORTAL [LIMIT]         > Close S|P NAME
//	> Sync                         > Flush N    (read N messages)   > Raw HEX    (answered like a Query)
func TestTranscripts(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatalf("no transcripts: %v", err)
	}
	gateway := harness.StartGateway(t, harness.GatewayOptions{})
	for _, file := range files {
		t.Run(filepath.Base(file)+"/postgres", func(t *testing.T) { play(t, harness.SharedPostgres(t).Address, "postgres", file, *update) })
		t.Run(filepath.Base(file)+"/gateway", func(t *testing.T) { play(t, gateway.Address, "gateway", file, false) })
		t.Run(filepath.Base(file)+"/mounted", func(t *testing.T) { play(t, gateway.Address, mount(t, gateway, ""), file, false) })
	}
}

// mount makes a PostgreSQL database from a script, mounts it, and returns the name of both.
func mount(t testing.TB, gateway *harness.Gateway, script string) string {
	pg := harness.SharedPostgres(t)
	name := pg.NewDatabase(t, script)
	gateway.Mount(t, name, "POSTGRES", pg.URL(name))
	return name
}

func play(t *testing.T, address, database, file string, rewrite bool) {
	content, err := os.ReadFile(file)
	harness.Must(t, err)
	c := dial(t, address)
	c.start(map[string]string{"user": "postgres", "database": database})
	c.untilReady()
	exchanges := strings.Split(strings.TrimSpace(string(content)), "\n\n")
	for i, exchange := range exchanges {
		script := slices.DeleteFunc(strings.Split(exchange, "\n"), func(line string) bool { return strings.HasPrefix(line, "<") })
		got := strings.Join(script, "\n")
		for _, answer := range c.exchange(script) {
			got += "\n< " + answer
		}
		if exchanges[i] = got; got != exchange && !rewrite {
			t.Errorf("got\n%s\nwant\n%s", got, exchange)
		}
	}
	if rewrite {
		harness.Must(t, os.WriteFile(file, []byte(strings.Join(exchanges, "\n\n")+"\n"), 0o644))
	}
}

func (c *client) exchange(script []string) (answers []string) {
	cycles, count := 0, 0
	for _, line := range script {
		line, isMessage := strings.CutPrefix(line, "> ")
		if !isMessage {
			continue
		}
		kind, rest, _ := strings.Cut(line, " ")
		c.write(encode(kind, rest))
		switch kind {
		case "Query", "Sync", "Raw":
			cycles++
		case "Flush":
			count = number(rest)
		}
	}
	for cycles > 0 || len(answers) < count {
		answer := c.receive()
		if strings.HasPrefix(answer, "ReadyForQuery") {
			cycles--
		}
		answers = append(answers, answer)
		if answer == hungUp {
			break
		}
	}
	// The order in which changed parameters are reported means nothing.
	for start := range answers {
		end := start
		for end < len(answers) && strings.HasPrefix(answers[end], "ParameterStatus") {
			end++
		}
		slices.Sort(answers[start:end])
	}
	return answers
}

func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

func numbers[T int16 | uint32](text string) (list []T) {
	for _, digits := range strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) }) {
		list = append(list, T(number(digits)))
	}
	return list
}

func unhex(text string) []byte {
	data, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		panic(err)
	}
	return data
}

func encode(kind, rest string) []byte {
	args := append(strings.Fields(rest), "")
	name := func(i int) string { return strings.TrimPrefix(args[i], "-") }
	var message pgproto3.FrontendMessage
	switch kind {
	case "Raw":
		return unhex(rest)
	case "Query":
		message = &pgproto3.Query{String: rest}
	case "Parse":
		_, query, _ := strings.Cut(rest, ")")
		message = &pgproto3.Parse{Name: name(0), ParameterOIDs: numbers[uint32](args[1]), Query: strings.TrimSpace(query)}
	case "Bind":
		message = bind(name(0), name(1), args[2:len(args)-1])
	case "Describe":
		message = &pgproto3.Describe{ObjectType: args[0][0], Name: name(1)}
	case "Execute":
		message = &pgproto3.Execute{Portal: name(0), MaxRows: uint32(number(args[1]))}
	case "Close":
		message = &pgproto3.Close{ObjectType: args[0][0], Name: name(1)}
	case "Sync":
		message = &pgproto3.Sync{}
	case "Flush":
		message = &pgproto3.Flush{}
	default:
		panic(fmt.Sprintf("unknown message %q", kind))
	}
	return bytesOf(message)
}

func bind(portal, statement string, args []string) *pgproto3.Bind {
	message := &pgproto3.Bind{DestinationPortal: portal, PreparedStatement: statement}
	for _, arg := range args {
		switch {
		case strings.HasPrefix(arg, "formats="):
			message.ParameterFormatCodes = numbers[int16](arg)
		case strings.HasPrefix(arg, "results="):
			message.ResultFormatCodes = numbers[int16](arg)
		case strings.HasPrefix(arg, "x:"):
			message.Parameters = append(message.Parameters, unhex(arg[2:]))
		case arg == "NULL":
			message.Parameters = append(message.Parameters, nil)
		default:
			message.Parameters = append(message.Parameters, []byte(arg))
		}
	}
	return message
}
