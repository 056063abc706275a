// DuckDB's C API lets an out-of-memory exception escape from calls that allocate,
// and one that unwinds into Go frames aborts the process. Each call here returns false instead.
#include <cstdint>

extern "C" {

void duckdb_unsafe_vector_assign_string_element_len(void *, uint64_t, const char *, uint64_t);
void duckdb_vector_ensure_validity_writable(void *);
int duckdb_list_vector_reserve(void *, uint64_t);
int duckdb_list_vector_set_size(void *, uint64_t);

bool pgweir_assign_string(void *vector, uint64_t row, const char *data, uint64_t size) {
  try {
    duckdb_unsafe_vector_assign_string_element_len(vector, row, data, size);
    return true;
  } catch (...) {
    return false;
  }
}

bool pgweir_ensure_validity(void *vector) {
  try {
    duckdb_vector_ensure_validity_writable(vector);
    return true;
  } catch (...) {
    return false;
  }
}

bool pgweir_resize_list(void *vector, uint64_t size) {
  try {
    return duckdb_list_vector_reserve(vector, size) == 0 && duckdb_list_vector_set_size(vector, size) == 0;
  } catch (...) {
    return false;
  }
}
}
