find_package(nanopb CONFIG REQUIRED)

# It needs no world, so that the command can read saves too.
warren_library(save_format
  src/bulk_codec.cpp
  src/column_writer.cpp
  src/decode.cpp
  src/encode.cpp
  src/format.cpp
  src/graft.cpp
  src/kept_cells.cpp
  src/origin_index.cpp
  src/parse.cpp
  src/storable.cpp
  src/value_reader.cpp)
# Otherwise g++ inlines none of the codec's small functions in position-independent code.
target_compile_options(warren_save_format
  PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
target_link_libraries(warren_save_format
  PUBLIC warren::schema
  PRIVATE nanopb::protobuf-nanopb-static)
