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
  src/follow_edit.cpp
  src/hash.cpp
  src/maps.cpp
  src/math.cpp
  src/portable_math.cpp
  src/removal.cpp
  src/result.cpp
  src/schema.cpp
  src/slots.cpp
  src/stored_types/convert.cpp
  src/stored_types/stored_fields.cpp
  src/stored_types/stored_types.cpp
  src/stored_types/type_table.cpp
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
warren_use_headers(schema utf8cpp utf8::cpp)
warren_use_headers(schema FastFloat FastFloat::fast_float)

# What all code that includes Warren's headers needs. docs/platforms.md gives the reasons.
if(MSVC)
  target_compile_options(warren_schema PUBLIC "$<$<COMPILE_LANGUAGE:CXX>:/utf-8;/bigobj>")
else()
  target_compile_options(warren_schema PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>)
endif()
if(MINGW)
  target_compile_options(warren_schema PUBLIC $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wa,-mbig-obj>)
elseif(EMSCRIPTEN)
  set(stack $<TARGET_PROPERTY:WARREN_STACK_SIZE>)
  target_compile_options(warren_schema PUBLIC -fwasm-exceptions)
  target_link_options(warren_schema PUBLIC -fwasm-exceptions -sALLOW_MEMORY_GROWTH
                      -sSTACK_SIZE=$<IF:$<BOOL:${stack}>,${stack},2MB>)
endif()

# For Warren's CI: every program of this build appends the code of each diagnostic to that file.
if(WARREN_CODE_LOG)
  set_source_files_properties(src/result.cpp PROPERTIES
                              COMPILE_DEFINITIONS WARREN_CODE_LOG="${WARREN_CODE_LOG}")
endif()
