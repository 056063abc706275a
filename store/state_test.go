package store_test

import (
	"errors"
	"testing"

	"github.com/pgweir/pgweir/store"
)

func open(t *testing.T, dir string) *store.Store {
	s, err := store.Open(dir)
	check(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, tx *store.Tx, namespace, want string) {
	t.Helper()
	if got := string(tx.Read(namespace).Get("log")); got != want {
		t.Errorf("%s has %q, want %q", namespace, got, want)
	}
}

func appending(text string) store.Edit {
	return func(d *store.Draft) error {
		d.Put("log", []byte(string(d.Get("log"))+text))
		return nil
	}
}

func TestEditsRunAgainOnOthersCommits(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	first, second := s.Begin(), s.Begin()
	check(t, first.Edit("a", appending("1")))
	mark := first.Mark()
	check(t, first.Edit("a", appending("x")))
	check(t, errors.Join(second.Edit("a", appending("2")), second.Edit("ab", appending("3")), second.End(true)))
	expect(t, first, "a", "21x")
	expect(t, second, "a", "2")
	if first.Edit("a", func(d *store.Draft) error { d.Delete("log"); panic("a bug") }) == nil {
		t.Error("a panic was no error")
	}
	expect(t, first, "a", "21x")
	first.RollbackTo(mark)
	check(t, errors.Join(first.End(true), s.Close()))

	again := open(t, dir).Begin()
	expect(t, again, "a", "21")
	expect(t, again, "ab", "3")
}

func TestEditsShareTheFateOfAnUpdate(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	tx := s.Begin()
	check(t, tx.Edit("a", appending("lost")))
	if tx.Update("other", func(store.Bucket) error { return errors.New("refused") }) == nil {
		t.Error("the update did not fail")
	}
	check(t, tx.End(false))
	check(t, tx.Edit("a", appending("kept")))
	check(t, tx.Update("other", func(b store.Bucket) error { return b.Put("key", []byte("value")) }))
	check(t, s.Close()) // as a crash before End would
	expect(t, open(t, dir).Begin(), "a", "kept")
}
