# Current versions work only through their own package, and Debian's has only CMake's module.
find_package(Protobuf CONFIG QUIET GLOBAL)
if(NOT Protobuf_FOUND)
  find_package(Protobuf MODULE REQUIRED GLOBAL)
endif()

# Warren's own schemas are compiled in, so the tools work wherever they are copied.
file(GLOB built_ins CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/proto"
     "${PROJECT_SOURCE_DIR}/proto/*.proto" "${PROJECT_SOURCE_DIR}/proto/warren/*.proto")
set(built_in_rows "")
foreach(name IN LISTS built_ins)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/proto/${name}")
  file(READ "${PROJECT_SOURCE_DIR}/proto/${name}" text)
  # MSVC limits the length of each piece of a literal.
  string(REPLACE "\nmessage " "\n)proto\" R\"proto(message " text "${text}")
  string(APPEND built_in_rows "      {\"${name}\", R\"proto(${text})proto\"},\n")
endforeach()
configure_file(model/built_in_files.cpp.in built_in_files.cpp @ONLY)

add_library(warren_generator STATIC
  ${CMAKE_CURRENT_BINARY_DIR}/built_in_files.cpp
  emit/build_files.cpp
  emit/cpp_types.cpp
  emit/header.cpp
  emit/hooks.cpp
  emit/printer.cpp
  emit/tables.cpp
  model/built_in_names.cpp
  model/check_types.cpp
  model/cpp_names.cpp
  model/documentation.cpp
  model/find_type.cpp
  model/inherit_options.cpp
  model/model.cpp
  model/options.cpp
  model/options_file.cpp
  model/order_messages.cpp
  model/report.cpp
  model/reserved_names.cpp
  model/resolve.cpp
  model/resolve_defaults.cpp
  model/resolve_field.cpp
  model/resolve_message.cpp
  model/sources.cpp
  model/strings.cpp
  plugin/plugin.cpp
  plugin/protoc_roots.cpp
  protobuf/options_text.cpp
  protobuf/parse_schemas.cpp
  protobuf/read_descriptors.cpp
  protobuf/value_reader.cpp)
warren_own_target(warren_generator)
target_include_directories(warren_generator PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(warren_generator
  PUBLIC warren::platform warren::schema
  PRIVATE protobuf::libprotobuf)

add_executable(protoc-gen-warren protobuf/plugin_main.cpp)
add_executable(warren::protoc-gen-warren ALIAS protoc-gen-warren)
warren_own_target(protoc-gen-warren)
set_target_properties(protoc-gen-warren PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(protoc-gen-warren
  PRIVATE warren_generator protobuf::libprotoc protobuf::libprotobuf)

# Has protoc write the C++ of a format of the command's, and sets `result` to its source.
function(warren_compile_format name result)
  set(schema ${PROJECT_SOURCE_DIR}/proto/warren/formats/${name}.proto)
  set(code ${CMAKE_CURRENT_BINARY_DIR}/warren/formats/${name}.pb)
  set(protoc protobuf::protoc)
  if(CMAKE_CROSSCOMPILING)
    set(protoc "${WARREN_PROTOC}")
  endif()
  add_custom_command(OUTPUT ${code}.cc ${code}.h
    COMMAND "${protoc}" -I${PROJECT_SOURCE_DIR}/proto --cpp_out=. ${schema}
    DEPENDS ${schema} "${protoc}"
    VERBATIM)
  set_source_files_properties(${code}.cc PROPERTIES COMPILE_OPTIONS -w)
  set(${result} ${code}.cc PARENT_SCOPE)
endfunction()

# What only the command needs, which builds of the runtime then do not wait for.
warren_compile_format(lock lock_code)

add_library(warren_schema_tools STATIC
  ${lock_code}
  emit/lua_annotations.cpp
  emit/reference_pages.cpp
  emit/schema_text.cpp
  load/build_tables.cpp
  load/load_schema.cpp
  lock/compatibility.cpp
  lock/conversion.cpp
  lock/record.cpp
  stubs/definitions.cpp
  stubs/stubs.cpp)
warren_own_target(warren_schema_tools)
target_include_directories(warren_schema_tools SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(warren_schema_tools PUBLIC warren_generator PRIVATE protobuf::libprotobuf)
