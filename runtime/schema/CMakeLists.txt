find_package(nanopb CONFIG REQUIRED)
find_package(ZLIB REQUIRED)

warren_library(schema
  src/alignment/alignment.cpp
  src/alignment/content.cpp
  src/alignment/drift.cpp
  src/alignment/neighbours.cpp
  src/checks.cpp
  src/compare.cpp
  src/cycles.cpp
  src/decoder.cpp
  src/diagnostic.cpp
  src/dynamic_layout.cpp
  src/dynamic_types.cpp
  src/encoder.cpp
  src/envelope.cpp
  src/errors.cpp
  src/field_access.cpp
  src/fields.cpp
  src/files.cpp
  src/folders.cpp
  src/follow_edit.cpp
  src/hash.cpp
  src/maps.cpp
  src/removal.cpp
  src/result.cpp
  src/save/bulk_codec.cpp
  src/save/column_writer.cpp
  src/save/convert.cpp
  src/save/decode.cpp
  src/save/encode.cpp
  src/save/format.cpp
  src/save/graft.cpp
  src/save/kept_cells.cpp
  src/save/origin_index.cpp
  src/save/parse.cpp
  src/save/storable.cpp
  src/save/stored_fields.cpp
  src/save/stored_types.cpp
  src/save/type_table.cpp
  src/save/value_reader.cpp
  src/schema.cpp
  src/slots.cpp
  src/template.cpp
  src/template_types.cpp
  src/text.cpp
  src/value.cpp
  src/value_patch.cpp
  src/wire.cpp
  src/words.cpp)
target_include_directories(warren_schema PRIVATE src)
# Otherwise g++ inlines none of the codec's small functions in position-independent code.
target_compile_options(warren_schema PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
target_link_libraries(warren_schema PRIVATE nanopb::protobuf-nanopb-static ZLIB::ZLIB)
warren_use_utfcpp(schema)

# For Warren's CI: every program of this build appends the code of each diagnostic to that file.
if(WARREN_CODE_LOG)
  set_source_files_properties(src/result.cpp PROPERTIES
                              COMPILE_DEFINITIONS WARREN_CODE_LOG="${WARREN_CODE_LOG}")
endif()
