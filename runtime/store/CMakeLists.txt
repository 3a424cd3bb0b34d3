warren_library(store
  src/ancestor_cache.cpp
  src/component_registry.cpp
  src/component_type.cpp
  src/entities.cpp
  src/journal.cpp
  src/row_plan.cpp
  src/row_set.cpp
  src/sparse_set.cpp
  src/storage.cpp
  src/storage_capture.cpp
  src/storage_restore.cpp
  src/table_memory.cpp
  src/tables.cpp
  src/validate.cpp)
target_include_directories(warren_store PRIVATE internal)
target_link_libraries(warren_store PUBLIC warren::schema)
