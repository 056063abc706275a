package main

import (
	"os"
	"testing"

	"github.com/pgweir/pgweir/sql/function/builtin"
)

func TestPageIsCurrent(t *testing.T) {
	committed, err := os.ReadFile("../../../../../docs/functions.md")
	if err != nil {
		t.Fatal(err)
	}
	if string(committed) != page(builtin.Registry()) {
		t.Error("docs/functions.md is stale: run go generate ./sql/function/builtin")
	}
}
