package registry

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/pgweir/pgweir/sql/sqlerr"
	"github.com/pgweir/pgweir/sql/types"
)

// NewHTTPClient returns a client that gives up on a server that does not answer.
func NewHTTPClient() *http.Client {
	return &http.Client{Timeout: 2 * time.Minute, Transport: &http.Transport{
		Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Timeout: 5 * time.Second}).DialContext,
		TLSHandshakeTimeout: 10 * time.Second, IdleConnTimeout: 30 * time.Second, MaxIdleConnsPerHost: 8,
	}}
}

// refusal is a server's answer that is no success.
type refusal struct {
	status        int
	kind, message string
}

func (r *refusal) Error() string {
	return strings.TrimSpace(fmt.Sprintf("%d %s %.500s", r.status, r.kind, strings.ToValidUTF8(strings.ReplaceAll(r.message, "\x00", ""), "")))
}

// refused returns the server's answer that caused err, or the zero value.
func refused(err error) refusal {
	if r, ok := errors.AsType[*refusal](err); ok {
		return *r
	}
	return refusal{}
}

// exchange sends a request, and decodes the JSON of its answer into result unless that is nil.
func (s Site) exchange(client *http.Client, request *http.Request, result any) error {
	response, err := client.Do(request)
	var body []byte
	if err == nil {
		defer response.Body.Close()
		body, err = io.ReadAll(io.LimitReader(response.Body, types.MaxValueBytes))
	}
	if err != nil {
		return cmp.Or(context.Cause(request.Context()), s.unreachable(err))
	}
	if response.StatusCode/100 == 2 {
		if result == nil {
			return nil
		} else if err := json.Unmarshal(body, result); err != nil {
			return sqlerr.New(sqlerr.ConnectionFailure, "the server of catalog %q gave an answer that is not understood: %v", s.Catalog, err)
		}
		return nil
	}
	// A REST catalog nests its error, and Glue does not.
	var said struct {
		Error   struct{ Type, Message string }
		Type    string `json:"__type"`
		Message string
	}
	_ = json.Unmarshal(body, &said) // a proxy may have answered
	kind := cmp.Or(said.Error.Type, said.Type, response.Header.Get("X-Amzn-Errortype"))
	code := sqlerr.SystemError
	switch status := response.StatusCode; {
	case status == http.StatusUnauthorized:
		code = sqlerr.InvalidAuthorizationSpecification
	case status == http.StatusForbidden || strings.Contains(kind, "AccessDenied"):
		code = sqlerr.InsufficientPrivilege
	case status >= 500:
		code = sqlerr.ConnectionFailure
	}
	return sqlerr.New(code, "the server of catalog %q says: %w", s.Catalog, &refusal{response.StatusCode, kind, cmp.Or(said.Error.Message, said.Message)})
}

func (s Site) unreachable(err error) error {
	if dial, ok := errors.AsType[*net.OpError](err); ok && dial.Op == "dial" {
		return sqlerr.New(sqlerr.SqlclientUnableToEstablishSqlconnection, "could not connect to catalog %q: %v", s.Catalog, dial)
	}
	return sqlerr.New(sqlerr.ConnectionFailure, "lost the connection to catalog %q: %v", s.Catalog, err)
}
