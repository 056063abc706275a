// Package avro reads and writes Avro records in the framing of a Confluent-style schema registry: a zero byte, the
// schema's id, and the data. Records are read by way of JSON, so that declared columns treat both formats alike.
package avro

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	lib "github.com/twmb/avro"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/option"
	"github.com/pgweir/pgweir/connectors/kafka/internal/cluster"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

const urlOption = "schema_registry_url"

// Options returns the catalog options that NewRegistry reads.
func Options() []catalog.OptionSpec {
	return []catalog.OptionSpec{{Key: urlOption}, {Key: "schema_registry_user"}, {Key: "schema_registry_password", Secret: true}, {Key: "schema_registry_ca_file"}}
}

// Registry is a client of a schema registry. It is safe for concurrent use.
type Registry struct {
	catalog string
	// base has no user or password, since errors quote it.
	base           *url.URL
	user, password string
	client         *http.Client
	byID           *lru.Cache[uint32, *Schema]
}

// NewRegistry returns nil if the options name none. It contacts nothing.
func NewRegistry(name string, options catalog.Options) (*Registry, error) {
	if options[urlOption] == "" {
		return nil, nil
	}
	base, err := url.Parse(options[urlOption])
	if err != nil || base.Host == "" || base.RawQuery != "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, option.Invalid(name, urlOption, "it must be http://host:port or https://host:port")
	}
	authorities, err := cluster.ReadAuthorities(name, options, "schema_registry_ca_file")
	if err != nil {
		return nil, err
	}
	password, _ := base.User.Password()
	r := &Registry{
		catalog: name, base: base, user: cmp.Or(options["schema_registry_user"], base.User.Username()), password: cmp.Or(options["schema_registry_password"], password),
		client: &http.Client{Timeout: 30 * time.Second, Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: authorities}, IdleConnTimeout: time.Minute}},
	}
	base.User = nil
	r.byID, err = lru.New[uint32, *Schema](1000)
	return r, err
}

// Close closes the connections.
func (r *Registry) Close() { r.client.CloseIdleConnections() }

// entry is a schema as the registry describes it.
type entry struct {
	ID         uint32 `json:"id,omitempty"`
	Type       string `json:"schemaType,omitempty"`
	Schema     string `json:"schema"`
	References []struct {
		Subject string
		Version int
	} `json:"references,omitempty"`
}

// request posts body, or gets if that is nil. It returns nil for what the registry does not have.
func (r *Registry) request(ctx context.Context, path string, body *entry) (*entry, error) {
	method, content := http.MethodGet, []byte(nil)
	if body != nil {
		method = http.MethodPost
		content, _ = json.Marshal(body) // it holds only text and numbers
	}
	request, err := http.NewRequestWithContext(ctx, method, r.base.JoinPath(path).String(), bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	if request.Header.Set("Content-Type", "application/vnd.schemaregistry.v1+json"); r.user != "" {
		request.SetBasicAuth(r.user, r.password)
	}
	response, err := r.client.Do(request)
	if ctx.Err() != nil && err != nil {
		return nil, context.Cause(ctx)
	} else if err != nil {
		return nil, r.failure(sqlerr.SqlclientUnableToEstablishSqlconnection, errors.Unwrap(err))
	}
	defer response.Body.Close()
	var answer struct {
		entry
		ErrorCode int `json:"error_code"`
		Message   string
	}
	malformed := json.NewDecoder(io.LimitReader(response.Body, 16<<20)).Decode(&answer)
	switch status := response.StatusCode; {
	case status == http.StatusNotFound && answer.ErrorCode > 40400: // a plain 404 means a wrong address
		return nil, nil
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return nil, r.failure(sqlerr.InvalidAuthorizationSpecification, response.Status)
	case status != http.StatusOK:
		return nil, r.failure(sqlerr.ConnectionFailure, fmt.Sprintf("%s %.200s", response.Status, answer.Message))
	case malformed != nil:
		return nil, r.failure(sqlerr.ConnectionFailure, malformed)
	}
	return &answer.entry, nil
}

func (r *Registry) failure(code sqlerr.Code, cause any) error {
	return sqlerr.New(code, "could not use the schema registry of catalog %q: %v", r.catalog, cause)
}

// ByID returns a schema. The error is the registry's; a fault of the id or the schema is the Schema's own.
func (r *Registry) ByID(ctx context.Context, id uint32) (*Schema, error) {
	if s, known := r.byID.Get(id); known {
		return s, nil
	}
	e, err := r.request(ctx, fmt.Sprint("schemas/ids/", id), nil)
	if e == nil {
		return &Schema{Fault: fmt.Errorf("the registry has no schema %d", id)}, err
	}
	e.ID = id
	return r.load(ctx, e)
}

// Latest returns the newest schema of a subject, or nil.
func (r *Registry) Latest(ctx context.Context, subject string) (*Schema, error) {
	e, err := r.request(ctx, versionsOf(subject)+"/latest", nil)
	if e == nil {
		return nil, err
	} else if s, known := r.byID.Get(e.ID); known {
		return s, nil
	}
	return r.load(ctx, e)
}

func versionsOf(subject string) string { return "subjects/" + url.PathEscape(subject) + "/versions" }

// Register adds a schema to a subject.
func (r *Registry) Register(ctx context.Context, subject, schema string) (*Schema, error) {
	e, err := r.request(ctx, versionsOf(subject), &entry{Schema: schema})
	if e == nil {
		return nil, cmp.Or(err, r.failure(sqlerr.ConnectionFailure, "it takes no schemas"))
	}
	return r.load(ctx, &entry{ID: e.ID, Schema: schema})
}

func (r *Registry) load(ctx context.Context, e *entry) (*Schema, error) {
	texts, err := r.gather(ctx, e, map[string]bool{})
	if err != nil {
		return nil, err
	}
	s := &Schema{ID: e.ID, Kind: cmp.Or(e.Type, "AVRO")}
	if s.Kind != "AVRO" {
		s.Fault = fmt.Errorf("schema %d is of type %s, not AVRO", e.ID, e.Type)
	} else if err := s.parse(&lib.SchemaCache{}, texts); err != nil {
		s.Fault = fmt.Errorf("schema %d is invalid: %w", e.ID, err)
	}
	r.byID.Add(e.ID, s)
	return s, nil
}

// gather returns a schema's text after those of the schemas that it refers to.
func (r *Registry) gather(ctx context.Context, e *entry, seen map[string]bool) (texts []string, _ error) {
	const maxReferences = 1000
	for _, reference := range e.References {
		path := versionsOf(reference.Subject) + "/" + strconv.Itoa(reference.Version)
		if seen[path] || len(seen) == maxReferences {
			continue
		}
		seen[path] = true
		other, err := r.request(ctx, path, nil)
		var before []string
		if other != nil {
			before, err = r.gather(ctx, other, seen)
		}
		if err != nil {
			return nil, err
		}
		texts = append(texts, before...)
	}
	return append(texts, e.Schema), nil
}
