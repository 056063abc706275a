import java.sql.*;
import java.util.*;

/** DatabaseMetaData, and that of results and parameters. */
class Metadata extends Main {
    static void sections() {
        section("server", c -> {
            DatabaseMetaData m = c.getMetaData();
            print(m.getDatabaseProductName(), m.getDatabaseMajorVersion(), m.getUserName(), c.getCatalog(), c.getSchema(), c.isValid(5));
            print(m.getMaxColumnNameLength(), m.getMaxColumnsInIndex(), m.getDefaultTransactionIsolation());
            print(new TreeSet<>(List.of(m.getSQLKeywords().split(","))));
            show(m.getCatalogs());
            // The default catalog lists the mounted schemas too.
            print(rows(m.getSchemas()).stream().filter(row -> !row.contains(".")).toList());
        });
        section("tables", c -> {
            DatabaseMetaData m = c.getMetaData();
            show(m.getTables(null, "shop", "%", null));
            show(m.getTables(null, "public", "%", new String[] {"TABLE", "VIEW"}));
            show(m.getTables(null, "pg_catalog", "pg\\_class", null));
            show(m.getTablePrivileges(null, "shop", "customers"));
            show(m.getColumnPrivileges(null, "shop", "customers", "email"));
        });
        section("columns", c -> {
            show(c.getMetaData().getColumns(null, "shop", "%", "%"));
            show(c.getMetaData().getColumns(null, "public", "every_type", "c\\_%"));
        });
        section("keys and indexes", c -> {
            DatabaseMetaData m = c.getMetaData();
            for (String table : List.of("customers", "orders", "Mixed Case")) {
                show(m.getPrimaryKeys(null, "shop", table));
                show(m.getImportedKeys(null, "shop", table));
                show(m.getExportedKeys(null, "shop", table));
                show(m.getIndexInfo(null, "shop", table, false, true), "CARDINALITY", "PAGES");
                show(m.getBestRowIdentifier(null, "shop", table, DatabaseMetaData.bestRowSession, false));
            }
            show(m.getCrossReference(null, "shop", "customers", null, "shop", "orders"));
        });
        section("types and functions", c -> {
            DatabaseMetaData m = c.getMetaData();
            List<String> wanted = List.of("bool", "int4", "serial", "numeric", "varchar", "timestamptz", "uuid", "jsonb", "_text");
            rows(m.getTypeInfo()).stream().filter(row -> wanted.contains(row.split(" ")[0])).sorted().forEach(System.out::println);
            show(m.getUDTs(null, "shop", "%", null));
            show(m.getProcedures(null, "shop", "%"));
            show(m.getFunctions(null, "pg_catalog", "lpad"), "REMARKS", "SPECIFIC_NAME");
            show(m.getFunctionColumns(null, "pg_catalog", "strpos", "%"));
        });
        section("result metadata", c -> {
            String sql = "select c.id, c.name as who, c.tags, o.*, total * 2 as twice, s.spent"
                    + " from shop.customers c join shop.orders o on c.id = customer_id join shop.spending s using (name) where total > ? and c.name = ?";
            PreparedStatement s = c.prepareStatement(sql);
            ResultSetMetaData m = s.getMetaData();
            for (int i = 1; i <= m.getColumnCount(); i++) {
                print(m.getColumnLabel(i), m.getTableName(i), ((org.postgresql.PGResultSetMetaData) m).getBaseColumnName(i), m.getColumnTypeName(i),
                        m.getColumnClassName(i), m.getPrecision(i), m.getScale(i), m.isNullable(i), m.isAutoIncrement(i));
            }
            ParameterMetaData p = s.getParameterMetaData();
            print(p.getParameterCount(), p.getParameterTypeName(1), p.getParameterTypeName(2));
        });
        section("updatable results", c -> {
            ResultSet r = c.createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_UPDATABLE)
                    .executeQuery("select id, name from shop.customers order by id");
            r.last();
            r.updateString("name", "Chloe");
            r.updateRow();
            query(c, "select name from shop.customers order by id");
        });
    }
}
