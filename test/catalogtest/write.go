package catalogtest

// change is a statement that needs a capability.
type change struct {
	name      string
	needs     Capability
	statement string
	// check follows the statement. Without one, the statement is run on the twin too, and the tables must agree.
	check func(s *subject)
}

func changes() []change {
	return []change{
		{"insert", Insert, "INSERT INTO {t} (word, id) VALUES ('new', 10), (NULL, 11)", nil},
		{"insert from itself", Insert, "INSERT INTO {t} ({columns}) SELECT {columns} FROM {t}", nil},
		{"insert many", Insert, "INSERT INTO {t} (id, word) SELECT n, 'w' || n FROM generate_series(10, 5000) n", nil},
		{"update", Update, "UPDATE {t} SET word = word || id, id = id + 100 WHERE word = 'a'", nil},
		{"delete", Delete, "DELETE FROM {t} WHERE word <> 'a'", nil},
		{"merge", Merge, `MERGE INTO {t} t USING (VALUES (1, 'one'), (2, NULL), (20, 'new')) s (id, word) ON t.id = s.id
			WHEN MATCHED AND s.word IS NULL THEN DELETE WHEN MATCHED THEN UPDATE SET word = s.word
			WHEN NOT MATCHED THEN INSERT (id, word) VALUES (s.id, s.word)`, nil},
		{"truncate", Truncate, "TRUNCATE {t}", nil},
		{"create table", CreateTable, "CREATE TABLE {schema}.made AS SELECT {columns} FROM pg_temp.twin", func(s *subject) {
			s.lists("SHOW TABLES FROM "+s.schema(), "made")
			s.Expect(s.on(s.schema()+".made", everything), s.Exec(s.on("twin", everything)))
			s.ExpectError("CREATE TABLE "+s.schema()+".made (id bigint)", "42P07")
		}},
		{"drop table", DropTable, "DROP TABLE {t}", func(s *subject) {
			s.ExpectError("TABLE "+s.name(), "42P01")
			s.Exec("DROP TABLE IF EXISTS " + s.name())
		}},
		{"add column", AddColumn, "ALTER TABLE {t} ADD COLUMN added text", func(s *subject) {
			s.Exec("ALTER TABLE twin ADD COLUMN added text")
			s.agree("SELECT added, {columns} FROM {t} ORDER BY id")
		}},
		{"create schema", CreateSchema, "USE CATALOG {catalog}; CREATE SCHEMA made", func(s *subject) {
			s.lists("SHOW SCHEMAS FROM "+s.catalog, "made")
		}},
	}
}

func (s *subject) checkChange(c change) {
	statement := s.on(s.name(), c.statement)
	switch {
	case !s.can(c.needs):
		s.ExpectError(statement, "0A000")
	case c.check != nil:
		s.Exec(statement)
		c.check(s)
		return
	default:
		if got, want := s.Tag(statement), s.Tag(s.on("twin", c.statement)); got != want {
			s.t.Errorf("%s: got the tag %q, want %q", statement, got, want)
		}
	}
	s.agree(everything)
}

func (s *subject) checkTransactions() {
	insert := func(id string) string { return s.on(s.name(), "INSERT INTO {t} (id) VALUES ("+id+");") }
	added, other := s.on(s.name(), "SELECT id FROM {t} WHERE id >= 10 ORDER BY id"), s.gateway.Connect(s.t)
	s.CopyFrom(s.on(s.name(), "COPY {t} (id) FROM STDIN"), "10\n")
	other.Expect(added, "10")
	if !s.can(Transactions) {
		return
	}
	s.ExpectError(s.on(s.name(), "INSERT INTO {t} (id) SELECT 10 + 9000 / (3000 - n) FROM generate_series(1, 3000) n"), "22012")
	s.Expect("BEGIN;"+insert("11")+added, "10\n11")
	other.Expect(added, "10")
	s.Expect("ROLLBACK;"+added, "10")
	s.Exec("BEGIN;" + insert("12") + "COMMIT")
	other.Expect(added, "10\n12")
	if undo := "BEGIN;" + insert("13") + "SAVEPOINT s;" + insert("14") + "ROLLBACK TO s;"; s.can(Savepoints) {
		s.Exec(undo + insert("15") + "COMMIT")
		other.Expect(added, "10\n12\n13\n15")
	} else {
		s.ExpectError(undo, "0A000")
	}
}
