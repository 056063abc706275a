import java.sql.*;
import java.util.*;

/** Prints what pgJDBC sees. */
public class Main {
    interface Section {
        void run(Connection c) throws Exception;
    }

    public static void main(String[] args) {
        Metadata.sections();
        Statements.sections();
    }

    static Connection connect(String options) throws SQLException {
        Map<String, String> env = System.getenv();
        String url = "jdbc:postgresql://%s:%s/%s?%s".formatted(env.get("PGHOST"), env.get("PGPORT"), env.get("PGDATABASE"), options);
        return DriverManager.getConnection(url, env.get("PGUSER"), env.get("PGPASSWORD"));
    }

    static void section(String name, Section section) {
        print("== " + name);
        try (Connection c = connect("")) {
            section.run(c);
        } catch (Exception e) {
            print("FAILED", e, e.getStackTrace()[0]);
        }
    }

    static void print(Object... values) {
        System.out.println(String.join(" | ", Arrays.stream(values).map(Main::spell).toList()));
    }

    static String spell(Object value) {
        return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes)
                : value instanceof Object[] items ? Arrays.deepToString(items) : String.valueOf(value);
    }

    /** Returns a result's rows, without the named columns. */
    static List<String> rows(ResultSet rows, String... without) throws SQLException {
        List<String> lines = new ArrayList<>();
        ResultSetMetaData columns = rows.getMetaData();
        while (rows.next()) {
            List<String> values = new ArrayList<>();
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                if (!List.of(without).contains(columns.getColumnLabel(i).toUpperCase())) {
                    Object value = rows.getObject(i);
                    values.add(spell(value instanceof Array array ? array.getArray() : value));
                }
            }
            lines.add(String.join(" | ", values));
        }
        rows.close();
        return lines;
    }

    static void show(ResultSet rows, String... without) throws SQLException {
        rows(rows, without).forEach(System.out::println);
    }

    static void execute(Connection c, String sql) throws SQLException {
        try (Statement s = c.createStatement()) {
            s.execute(sql);
        }
    }

    static void query(Connection c, String sql) throws SQLException {
        show(c.createStatement().executeQuery(sql));
    }

    /** Prints the SQLSTATE with which some work fails. */
    static void failure(Connection c, Section work) throws Exception {
        try {
            work.run(c);
            print("no error");
        } catch (SQLException e) {
            print(e.getClass().getSimpleName(), e.getSQLState());
        }
    }
}
