import java.math.BigDecimal;
import java.sql.*;
import java.time.*;
import java.util.*;
import java.util.concurrent.*;

/** Queries, writes and transactions. */
class Statements extends Main {
    /** From its fifth run a statement has a name, and from the next its results are binary. */
    static final int RUNS = 10;

    static void sections() {
        section("reading every type", c -> {
            PreparedStatement s = c.prepareStatement("select * from every_type where id >= ? order by id");
            for (int run = 0; run < RUNS; run++) {
                s.setInt(1, 1);
                show(s.executeQuery());
            }
        });
        section("writing every type", Statements::writeEveryType);
        section("fetch size", c -> {
            c.setAutoCommit(false);
            execute(c, "create table seen (n int)");
            List<ResultSet> open = new ArrayList<>();
            for (String order : List.of("n", "n desc", "label")) {
                Statement s = c.createStatement();
                s.setFetchSize(300);
                open.add(s.executeQuery("select n from numbers order by " + order));
            }
            long hash = 0;
            for (int row = 0; row < 5000; row++) {
                for (ResultSet r : open) {
                    hash = hash * 31 + (r.next() ? r.getInt(1) : -1);
                }
                if (row % 2000 == 1000) {
                    execute(c, "insert into seen values (1); delete from numbers where n > 4000");
                }
            }
            print(hash, open.get(0).next());
            c.rollback();
            Statement few = c.createStatement();
            few.setMaxRows(2);
            show(few.executeQuery("select * from numbers order by n desc"));
        });
        section("batches", c -> {
            execute(c, "create table batched (n int primary key, word varchar(10))");
            batch(c, 0, 300);
            failure(c, same -> batch(same, -3, 3));
            try (Connection rewriting = connect("reWriteBatchedInserts=true")) {
                batch(rewriting, 300, 400);
            }
            query(c, "select count(*), min(n), max(word) from batched");
            print(c.createStatement().executeUpdate("update batched set word = null where n < 7"));
        });
        section("generated keys", c -> {
            PreparedStatement all = c.prepareStatement("insert into shop.customers (name) values (?)", Statement.RETURN_GENERATED_KEYS);
            all.setString(1, "Dana");
            print(all.executeUpdate(), rows(all.getGeneratedKeys()));
            PreparedStatement some = c.prepareStatement("insert into shop.orders (customer_id) values (?)", new String[] {"id", "line"});
            for (int customer = 1; customer <= 3; customer++) {
                some.setInt(1, customer);
                some.addBatch();
            }
            print(Arrays.toString(some.executeBatch()), rows(some.getGeneratedKeys()));
        });
        section("stale plans", c -> {
            execute(c, "create table changing as select 1 as a");
            PreparedStatement s = c.prepareStatement("select * from changing");
            for (String change : List.of("alter table changing add b text default 'new'", "deallocate all", "discard all")) {
                for (int run = 0; run < RUNS; run++) {
                    s.executeQuery().close();
                }
                execute(c, change);
                show(s.executeQuery());
            }
            c.setAutoCommit(false);
            execute(c, "alter table changing drop a");
            failure(c, same -> s.executeQuery());
        });
        section("cancel", c -> {
            Statement s = c.createStatement();
            s.setQueryTimeout(1);
            failure(c, same -> s.execute("select pg_sleep(50)"));
            query(c, "select 'still here'");
        });
        section("transactions", c -> {
            c.setSchema("shop");
            c.setClientInfo("ApplicationName", "renamed");
            c.setTransactionIsolation(Connection.TRANSACTION_READ_UNCOMMITTED);
            print(c.getSchema(), c.getClientInfo("ApplicationName"), c.getTransactionIsolation());
            c.setAutoCommit(false);
            execute(c, "insert into \"Mixed Case\" values (1, 'kept')");
            Savepoint point = c.setSavepoint("my point");
            failure(c, same -> execute(same, "insert into \"Mixed Case\" values (2, 'lost'), (1, 'twin')"));
            c.rollback(point);
            c.releaseSavepoint(point);
            c.commit();
            c.setReadOnly(true);
            query(c, "select * from \"Mixed Case\"");
            failure(c, same -> execute(same, "delete from orders"));
        });
        section("other modes", c -> {
            for (String options : List.of("preferQueryMode=simple", "autosave=always&cleanupSavepoints=true", "prepareThreshold=-1", "stringtype=unspecified")) {
                try (Connection other = connect(options + "&currentSchema=shop")) {
                    other.setAutoCommit(false);
                    PreparedStatement s = other.prepareStatement("select {fn ucase(name)}, joined from customers where id = ? and name <> ? and joined < ?");
                    s.setLong(1, 2);
                    s.setString(2, "it's");
                    s.setDate(3, java.sql.Date.valueOf("2030-01-01"));
                    show(s.executeQuery());
                }
            }
        });
        section("copy", c -> {
            org.postgresql.copy.CopyManager copy = c.unwrap(org.postgresql.PGConnection.class).getCopyAPI();
            print(copy.copyIn("copy numbers from stdin csv", new java.io.StringReader("-1,\"a,b\"\n-2,\n")));
            print(copy.copyOut("copy (select * from numbers where n < 0 order by n) to stdout", System.out));
        });
    }

    static void batch(Connection c, int from, int to) throws SQLException {
        PreparedStatement s = c.prepareStatement("insert into batched values (?, ?)");
        for (int n = from; n < to; n++) {
            s.setInt(1, n);
            s.setString(2, "w" + n);
            s.addBatch();
        }
        print(Arrays.stream(s.executeBatch()).sum());
    }

    static void writeEveryType(Connection c) throws SQLException {
        execute(c, "create table written (like every_type)");
        PreparedStatement s = c.prepareStatement("insert into written values (?" + ", ?".repeat(16) + ", ?::interval, ?, ?::json, ?::jsonb, ?, ?) returning *");
        for (int run = 0; run < RUNS; run++) {
            boolean legacy = run % 2 == 0;
            Timestamp moment = Timestamp.valueOf("2020-01-02 03:04:05.678");
            Object[] values = {
                run, true, (short) -2, 3, 1L << 40, 1.1f, 0.1, new BigDecimal("-12345678901234567890.0100"), new BigDecimal("1.005"), "naïve", "v", "c",
                new byte[] {0, -1}, legacy ? java.sql.Date.valueOf("2020-01-02") : LocalDate.of(2020, 1, 2), legacy ? Time.valueOf("03:04:05") : LocalTime.of(3, 4, 5),
                legacy ? moment : moment.toLocalDateTime(), legacy ? moment : moment.toInstant().atOffset(ZoneOffset.ofHours(2)),
                "1 day 02:00", new UUID(1, 2), "{\"a\": 1}", "[1,  2]", new int[] {1, 2}, c.createArrayOf("text", new String[] {"a b", null}),
            };
            for (int i = 0; i < values.length; i++) {
                s.setObject(i + 1, run == RUNS - 1 && i > 0 ? null : values[i]);
            }
            show(s.executeQuery());
        }
    }
}
