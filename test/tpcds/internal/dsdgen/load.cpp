// The bindings ship DuckDB's tpcds extension as an archive, but the C API has no call that loads it.
// These declarations stand in for DuckDB's C++ headers, which the bindings lack.
#include <string>

namespace duckdb {
class DatabaseInstance;
class ExtensionLoader {
 public:
  ExtensionLoader(DatabaseInstance &, const std::string &);

 private:
  alignas(16) char room_for_members[1024];
};
}  // namespace duckdb

extern "C" void tpcds_duckdb_cpp_init(duckdb::ExtensionLoader &);

// A duckdb_database begins with a pointer to a DuckDB, which begins with a pointer to its instance.
extern "C" void load_tpcds(void *database) {
  duckdb::ExtensionLoader loader(***static_cast<duckdb::DatabaseInstance ***>(database), "tpcds");
  tpcds_duckdb_cpp_init(loader);
}
