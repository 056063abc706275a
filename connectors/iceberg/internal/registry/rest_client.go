package registry

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/oauth2"

	"github.com/pgweir/pgweir/sql/sqlerr"
)

func (r *REST) bearer(ctx context.Context) (string, error) {
	if r.OAuth2 == nil {
		return r.Token, nil
	}
	if token := r.granted.Load(); token.Valid() {
		return token.AccessToken, nil
	}
	token, err := r.OAuth2.Token(context.WithValue(ctx, oauth2.HTTPClient, r.HTTP))
	if denial, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		return "", sqlerr.New(sqlerr.InvalidAuthorizationSpecification, "catalog %q got no OAuth2 token: %s %s", r.Catalog, denial.Response.Status, denial.ErrorCode)
	} else if err != nil {
		return "", cmp.Or(context.Cause(ctx), error(sqlerr.New(sqlerr.SqlclientUnableToEstablishSqlconnection, "catalog %q got no OAuth2 token: %v", r.Catalog, err)))
	}
	r.granted.Store(token)
	return token.AccessToken, nil
}

// send asks for a route below /v1/, and once more with a new token if the server no longer takes the old one.
func (r *REST) send(ctx context.Context, method, route string, input, result any) (err error) {
	var body []byte
	if input != nil {
		if body, err = json.Marshal(input); err != nil {
			return err
		}
	}
	for renewed := false; ; renewed = true {
		request, err := http.NewRequestWithContext(ctx, method, r.Address+"/v1/"+route, bytes.NewReader(body))
		if err != nil {
			return err
		}
		request.Header.Set("Content-Type", "application/json")
		if !r.hasKeys() {
			request.Header.Set("X-Iceberg-Access-Delegation", "vended-credentials")
		}
		if token, err := r.bearer(ctx); err != nil {
			return err
		} else if token != "" {
			request.Header.Set("Authorization", "Bearer "+token)
		}
		const authenticationTimeout = 419
		err = r.exchange(r.HTTP, request, result)
		if status := refused(err).status; renewed || r.OAuth2 == nil || status != http.StatusUnauthorized && status != authenticationTimeout {
			return err
		}
		r.granted.Store(nil)
	}
}

// settings returns the server's configuration, which is asked for once.
func (r *REST) settings(ctx context.Context) (map[string]string, error) {
	if known := r.config.Load(); known != nil {
		return *known, nil
	}
	var answer struct{ Defaults, Overrides map[string]string }
	route := "config"
	if r.Warehouse != "" {
		route += "?warehouse=" + url.QueryEscape(r.Warehouse)
	}
	if err := r.send(ctx, http.MethodGet, route, nil, &answer); err != nil {
		return nil, err
	}
	config := map[string]string{}
	maps.Copy(config, answer.Defaults)
	maps.Copy(config, answer.Overrides)
	r.config.Store(&config)
	return config, nil
}

// call asks for a route below the namespaces, in which levels stands between the levels of a namespace.
func (r *REST) call(ctx context.Context, method, route string, input, result any) error {
	config, err := r.settings(ctx)
	if err != nil {
		return err
	}
	route = "namespaces" + strings.ReplaceAll(route, levels, cmp.Or(config["namespace-separator"], levels))
	if prefix := strings.Trim(config["prefix"], "/"); prefix != "" {
		route = prefix + "/" + route
	}
	return r.send(ctx, method, route, input, result)
}

const levels = "%1F"

func escape(name string) string { return strings.ReplaceAll(url.QueryEscape(name), "+", "%20") }

func namespaceRoute(namespace string) string {
	return "/" + strings.ReplaceAll(escape(namespace), ".", levels)
}

func tableRoute(name Name) string {
	return namespaceRoute(name.Namespace) + "/tables/" + escape(name.Table)
}
