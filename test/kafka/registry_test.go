package kafka_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync"
	"testing"
)

// registry serves the part of Confluent's API that the gateway uses. A schema's id is its place in the list, from 1.
type registry struct {
	*httptest.Server
	mu      sync.Mutex
	entries []registered
}

type registered struct {
	ID         int              `json:"id"`
	Subject    string           `json:"subject"`
	Schema     string           `json:"schema"`
	Type       string           `json:"schemaType,omitempty"`
	References []map[string]any `json:"references,omitempty"`
}

const registryPassword = "registry-secret"

func (r *registry) option() string {
	return "SCHEMA_REGISTRY_URL = '" + r.URL + "', SCHEMA_REGISTRY_USER = ann, SCHEMA_REGISTRY_PASSWORD = '" + registryPassword + "'"
}

func (r *registry) add(e registered) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	e.ID = len(r.entries) + 1
	r.entries = append(r.entries, e)
	return e.ID
}

// answer gives the last entry that matches.
func (r *registry) answer(w http.ResponseWriter, matches func(registered) bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for i := len(r.entries) - 1; i >= 0; i-- {
		if matches(r.entries[i]) {
			_ = json.NewEncoder(w).Encode(r.entries[i])
			return
		}
	}
	http.Error(w, `{"error_code": 40403, "message": "Not found"}`, http.StatusNotFound)
}

func startRegistry(t *testing.T) *registry {
	r, routes := &registry{}, http.NewServeMux()
	routes.HandleFunc("GET /schemas/ids/{id}", func(w http.ResponseWriter, q *http.Request) {
		r.answer(w, func(e registered) bool { return strconv.Itoa(e.ID) == q.PathValue("id") })
	})
	routes.HandleFunc("GET /subjects/{subject}/versions/{version}", func(w http.ResponseWriter, q *http.Request) {
		r.answer(w, func(e registered) bool { return e.Subject == q.PathValue("subject") })
	})
	routes.HandleFunc("POST /subjects/{subject}/versions", func(w http.ResponseWriter, q *http.Request) {
		e := registered{Subject: q.PathValue("subject")}
		_ = json.NewDecoder(q.Body).Decode(&e)
		_ = json.NewEncoder(w).Encode(map[string]int{"id": r.add(e)})
	})
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, q *http.Request) {
		if _, password, _ := q.BasicAuth(); password != registryPassword {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		routes.ServeHTTP(w, q)
	}))
	t.Cleanup(r.Close)
	return r
}
