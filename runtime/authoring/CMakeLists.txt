find_package(yaml-cpp CONFIG REQUIRED)
find_package(nlohmann_json 3.9 CONFIG QUIET)

warren_library(authoring
  src/compiler.cpp
  src/editing/field_writer.cpp
  src/editing/layer_finder.cpp
  src/editing/plan.cpp
  src/editing/reshaping.cpp
  src/editing/revaluing.cpp
  src/editing/source_parser.cpp
  src/editing/source_printer.cpp
  src/editing/source_tree.cpp
  src/editing/template_edit.cpp
  src/editing/text_file.cpp
  src/editing/workshop.cpp
  src/entities/bones.cpp
  src/entities/catalog.cpp
  src/entities/component_writer.cpp
  src/entities/composer.cpp
  src/entities/descendant_index.cpp
  src/entities/emitter.cpp
  src/entities/flat_tree.cpp
  src/entities/lasting_names.cpp
  src/entities/library.cpp
  src/entities/mesh_colliders.cpp
  src/entities/script_names.cpp
  src/entities/skipped_files.cpp
  src/entities/spec_reader.cpp
  src/entities/template_names.cpp
  src/incremental/dependencies.cpp
  src/incremental/fault_list.cpp
  src/incremental/incremental_compiler.cpp
  src/ledger.cpp
  src/limits.cpp
  src/models/importer_files.cpp
  src/models/model_path.cpp
  src/models/skeletons.cpp
  src/output/json.cpp
  src/output/json_schema.cpp
  src/output/save_matching.cpp
  src/output/save_reading.cpp
  src/output/show_save.cpp
  src/output/show_template.cpp
  src/output/template_changes.cpp
  src/output/template_origins.cpp
  src/output/value_printer.cpp
  src/reporter.cpp
  src/text.cpp
  src/values/amendment.cpp
  src/values/collection_reader.cpp
  src/values/defaults.cpp
  src/values/expression.cpp
  src/values/history.cpp
  src/values/math_reader.cpp
  src/values/math_shapes.cpp
  src/values/names.cpp
  src/values/number.cpp
  src/values/scalar_reader.cpp
  src/values/value_reader.cpp
  src/yaml/document.cpp
  src/yaml/outline.cpp
  src/yaml/prescan.cpp
  src/yaml/source_file.cpp
  src/yaml/tree_builder.cpp)
target_include_directories(warren_authoring PRIVATE src)
target_link_libraries(warren_authoring
  PUBLIC warren::schema
  PRIVATE warren::platform warren::save_format)
warren_use_headers(authoring utf8cpp utf8::cpp)

warren_needs(authoring yaml-cpp)
# The target gained its namespace in yaml-cpp 0.8.
if(TARGET yaml-cpp::yaml-cpp)
  target_link_libraries(warren_authoring PRIVATE yaml-cpp::yaml-cpp)
else()
  target_link_libraries(warren_authoring PRIVATE yaml-cpp)
endif()

if(nlohmann_json_FOUND)
  set(gltf src/models/gltf.cpp src/models/gltf_buffers.cpp src/models/gltf_json.cpp src/models/gltf_mesh.cpp)
  target_sources(warren_authoring PRIVATE ${gltf} src/models/pose.cpp)
  # It is only headers, so an installed Warren does not need it.
  target_link_libraries(warren_authoring PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
  # A test links gltf_absent.cpp in their place.
  set_source_files_properties(${gltf} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_OPTIONS "${warren_exceptions}")
else()
  message(STATUS "Warren: nlohmann_json was not found, so templates cannot name glTF models")
  target_sources(warren_authoring PRIVATE src/models/gltf_absent.cpp)
  set_source_files_properties(src/models/gltf_absent.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
set_target_properties(warren_authoring PROPERTIES WARREN_READS_GLTF "${nlohmann_json_FOUND}")
