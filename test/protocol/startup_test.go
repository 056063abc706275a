package protocol

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgproto3/v2"

	"github.com/pgweir/pgweir/test/internal/harness"
)

func TestStartupMatchesPostgres(t *testing.T) {
	gateway, postgres := harness.StartGateway(t, harness.GatewayOptions{}), harness.SharedPostgres(t)
	for name, parameters := range map[string]map[string]string{
		"plain":            {"user": "postgres"},
		"settings":         {"user": "postgres", "timezone": "asia/tokyo", "DateStyle": "German", "client_encoding": "unicode"},
		"options":          {"user": "postgres", "options": `-c application_name=a\ b --intervalstyle=iso_8601 -cTimeZone=Europe/Oslo`},
		"options lose":     {"user": "postgres", "options": "-c application_name=a", "application_name": "b"},
		"bad value":        {"user": "postgres", "TimeZone": "Mars"},
		"unknown setting":  {"user": "postgres", "nonsense": "1"},
		"bad options":      {"user": "postgres", "options": "-c work_mem"},
		"no user":          {"database": "postgres"},
		"unknown database": {"user": "postgres", "database": "absent"},
	} {
		var answers [2][]string
		for i, address := range []string{gateway.Address, postgres.Address} {
			c := dial(t, address)
			c.start(parameters)
			answers[i] = slices.DeleteFunc(c.untilReady(), func(a string) bool {
				return strings.Contains(a, " server_version=")
			})
			slices.Sort(answers[i])
		}
		if !slices.Equal(answers[0], answers[1]) {
			t.Errorf("%s:\ngateway    %q\nPostgreSQL %q", name, answers[0], answers[1])
		}
	}
}

func TestEncryptionIsDeclined(t *testing.T) {
	c := dial(t, harness.StartGateway(t, harness.GatewayOptions{}).Address)
	for _, request := range []pgproto3.FrontendMessage{&pgproto3.GSSEncRequest{}, &pgproto3.SSLRequest{}} {
		c.write(bytesOf(request))
		answer := make([]byte, 1)
		if _, err := io.ReadFull(c.socket, answer); err != nil || answer[0] != 'N' {
			t.Fatalf("%T: got %q, %v", request, answer, err)
		}
	}
	if answers := c.login(); !slices.Contains(answers, `ParameterStatus server_version="16.4"`) {
		t.Errorf("got %q", answers)
	}
}

func TestNewerProtocolIsNegotiatedDown(t *testing.T) {
	gateway := harness.StartGateway(t, harness.GatewayOptions{})
	conn, err := harness.Dial(t, gateway.URL("gateway")+"&max_protocol_version=3.2")
	harness.Must(t, err)
	conn.Expect("show server_version", "16.4")
}

func TestBrokenFramesEndOnlyTheirConnection(t *testing.T) {
	gateway := harness.StartGateway(t, harness.GatewayOptions{})
	for _, test := range []struct {
		loggedIn    bool
		bytes, want string
	}{
		{false, "7fffffff", "FATAL 08P01 invalid message length"},
		{false, "00000004", "FATAL 08P01 invalid length of startup packet"},
		{false, "00000008 00020000", "FATAL 0A000 unsupported frontend protocol 2.0: server supports 3.0 to 3.0"},
		{false, "0000000a 00030000 7500", "FATAL 08P01 invalid startup packet layout: expected terminator as last byte"},
		{true, "51 7fffffff", "FATAL 08P01 invalid message length"},
		{true, "51 ffffffff", "FATAL 08P01 invalid message length"},
		{true, "7a", "FATAL 08P01 invalid frontend message type 122"},
	} {
		c := dial(t, gateway.Address)
		if test.loggedIn {
			c.login()
		}
		c.write(unhex(test.bytes))
		if got := c.untilReady(); !slices.Equal(got, []string{test.want, hungUp}) {
			t.Errorf("%s: got %q", test.bytes, got)
		}
	}
	gateway.Connect(t, "gateway").Expect("show timezone", "UTC")
}

func TestPassword(t *testing.T) {
	gateway := harness.StartGateway(t, harness.GatewayOptions{SCRAM: true})
	gateway.Connect(t, "gateway").Expect("show session_authorization", "postgres")
	for _, file := range []string{"password", "gateway.db"} {
		if info, err := os.Stat(filepath.Join(gateway.DataDir, file)); err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("%s: %v, %v", file, info, err)
		}
	}
	if strings.Contains(gateway.Log(), gateway.Password) {
		t.Error("the log has the password")
	}

	for user, password := range map[string]string{"postgres": "wrong", "nobody": gateway.Password} {
		_, err := harness.Dial(t, "postgres://"+user+":"+password+"@"+gateway.Address+"/absent?sslmode=disable")
		if got := harness.RequireCode(t, err, "28P01"); got.Message != `password authentication failed for user "`+user+`"` {
			t.Errorf("%s: %s", user, got.Message)
		}
	}

	// A salt that changed between attempts, or at a restart, would mark a user as unknown.
	salt := func(user string) string {
		c := dial(t, gateway.Address)
		c.start(map[string]string{"user": user})
		c.receive()
		c.write(bytesOf(&pgproto3.SASLInitialResponse{AuthMechanism: "SCRAM-SHA-256", Data: []byte("n,,n=,r=abcdefgh")}))
		_, factors, _ := strings.Cut(c.receive(), ",s=")
		return factors
	}
	known, unknown, password := salt("postgres"), salt("nobody"), gateway.Password
	harness.Must(t, gateway.Stop(syscall.SIGTERM))
	harness.Must(t, gateway.Start())
	if known == unknown || len(known) != len(unknown) || known != salt("postgres") || unknown != salt("nobody") {
		t.Errorf("the salts tell the users apart: %q, %q", known, unknown)
	}
	if gateway.Password != password {
		t.Error("the password changed at the restart")
	}
}

func TestQueryBeforeLoginIsRefused(t *testing.T) {
	c := dial(t, harness.StartGateway(t, harness.GatewayOptions{SCRAM: true}).Address)
	c.start(map[string]string{"user": "postgres"})
	c.receive()
	c.write([]byte{'Q'})
	if got := c.untilReady(); !slices.Equal(got, []string{"FATAL 08P01 expected SASL response, got message type 81", hungUp}) {
		t.Errorf("got %q", got)
	}
}

func TestSessionsAreToldWhyTheyEnd(t *testing.T) {
	gateway := harness.StartGateway(t, harness.GatewayOptions{})
	for query, want := range map[string]string{
		"set idle_session_timeout = 10":                       "FATAL 57P05",
		"set idle_in_transaction_session_timeout = 10; begin": "FATAL 25P03",
	} {
		c := dial(t, gateway.Address)
		c.login()
		c.exchange([]string{"> Query " + query})
		if got := c.receive(); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %s", query, got)
		}
	}
	c := dial(t, gateway.Address)
	c.login()
	harness.Must(t, gateway.Stop(syscall.SIGTERM))
	if got := c.receive(); !strings.HasPrefix(got, "FATAL 57P01") {
		t.Errorf("at shutdown: got %s", got)
	}
}
