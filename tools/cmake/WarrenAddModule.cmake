# warren_add_module: schemas, systems, templates and scripts become one library. See docs/cmake.md.
#
# A module's target has these properties, which are exported with it:
#   WARREN_MODULE   the <name> of warren::modules::<name>()
#   WARREN_PROTOS   its schemas, as they are imported
# and these, which an imported target has under names that start with WARREN_INSTALLED_:
#   WARREN_PROTO_PATH, WARREN_TEMPLATES, WARREN_MODELS, WARREN_SCRIPTS   its folders
#   WARREN_DEFAULTS                                                      its defaults file
#   WARREN_IMPORTERS                                                     its model converters
# Its generated headers are below WARREN_GENERATED_DIR.

include_guard(GLOBAL)
cmake_policy(VERSION 3.25)
include("${CMAKE_CURRENT_LIST_DIR}/WarrenDependencies.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/WarrenInstallModule.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/WarrenManifest.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/WarrenModuleRules.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/WarrenReloadable.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/WarrenSettings.cmake")

set(WARREN_HOST_TOOLS "" CACHE PATH
    "When cross-compiling, the folder that has the host's warren and protoc-gen-warren")

# An installed package sets WARREN_PROTO_DIR, the folder of nanopb.proto, before it includes this.
if(NOT WARREN_PROTO_DIR)
  cmake_path(SET WARREN_PROTO_DIR NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../../proto")
endif()
set_property(GLOBAL PROPERTY WARREN_PROTO_DIR "${WARREN_PROTO_DIR}")

# warren_add_module(<name> [PROTO_PATH dir...] [PROTOS file...] [SOURCES file...]
#                   [TEMPLATES dir...] [DEFAULTS file] [MODELS dir...] [SCRIPTS dir...]
#                   [IMPORTERS ext=command...] [LIMITS name=n...] [DEPENDS target...] [RELOADABLE])
function(warren_add_module name)
  if(name STREQUAL "core")
    message(FATAL_ERROR "warren_add_module: 'core' is Warren's own module; choose another name")
  endif()
  add_library(${name} STATIC)
  _warren_define_module(${name} ${name} ${ARGN} DEPENDS warren::core)
endfunction()

# Makes the static library <target> the module <name>. The other arguments are as above.
function(_warren_define_module target name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "RELOADABLE" "DEFAULTS"
                        "PROTO_PATH;PROTOS;SOURCES;TEMPLATES;MODELS;SCRIPTS;IMPORTERS;LIMITS;DEPENDS")
  _warren_check_arguments()
  string(MAKE_C_IDENTIFIER "${name}" id)
  set(out "${CMAKE_CURRENT_BINARY_DIR}/${name}.warren")
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(config_out "${out}")
  if(multi_config)
    string(APPEND config_out "/$<CONFIG>")
  endif()
  set(source_tables "")
  set(source_members "")
  get_property(own_protos GLOBAL PROPERTY WARREN_PROTO_DIR)

  if(arg_PROTOS AND NOT arg_PROTO_PATH)
    set(arg_PROTO_PATH .)
  endif()
  foreach(keyword PROTO_PATH PROTOS TEMPLATES DEFAULTS MODELS SCRIPTS)
    _warren_make_absolute(${keyword})
  endforeach()
  _warren_normalise_importers()
  _warren_import_names(protos "${arg_PROTO_PATH}" ${arg_PROTOS})
  list(REMOVE_ITEM arg_PROTO_PATH "${own_protos}")
  set_target_properties(${target} PROPERTIES
    WARREN_MODULE "${id}"
    WARREN_PROTOS "${protos}"
    WARREN_PROTO_PATH "${arg_PROTO_PATH}"
    WARREN_TEMPLATES "${arg_TEMPLATES}"
    WARREN_DEFAULTS "${arg_DEFAULTS}"
    WARREN_MODELS "${arg_MODELS}"
    WARREN_SCRIPTS "${arg_SCRIPTS}"
    WARREN_IMPORTERS "${arg_IMPORTERS}"
    WARREN_GENERATED_DIR "${out}"
    POSITION_INDEPENDENT_CODE ON)
  set_property(TARGET ${target} APPEND PROPERTY EXPORT_PROPERTIES WARREN_MODULE WARREN_PROTOS)

  _warren_add_sources()
  _warren_precompile()
  target_link_libraries(${target} PUBLIC ${arg_DEPENDS})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${out}>")
  target_compile_definitions(${target} PRIVATE WARREN_MODULE_SYSTEMS=warren_module_systems_${id})
  if(NOT name STREQUAL "core")
    _warren_whole_archive(whole ${target})
    _warren_add_link_flags("${whole}")
  endif()

  _warren_find_linked()
  _warren_refuse_late_modules()
  _warren_check_schema_names()
  _warren_watch_options()
  _warren_generate_schemas()
  set(editor_files "")
  # Warren's own modules are no part of the project.
  if(target STREQUAL name)
    _warren_write_settings()
    _warren_write_editor_files()
  endif()
  _warren_embed_templates()
  _warren_embed_scripts()
  set(library "")
  if(arg_RELOADABLE)
    _warren_make_reloadable()
  endif()
  _warren_write_module()
endfunction()

# The functions below read the variables of _warren_define_module.

function(_warren_check_arguments)
  # A misspelt keyword would otherwise pass for one more value of the keyword before it.
  foreach(word IN LISTS arg_PROTO_PATH arg_PROTOS arg_SOURCES arg_TEMPLATES arg_MODELS
                        arg_SCRIPTS arg_IMPORTERS arg_LIMITS arg_DEPENDS)
    if(word MATCHES "^[A-Z][A-Z_]+$" AND NOT TARGET ${word}
       AND NOT EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${word}")
      list(APPEND arg_UNPARSED_ARGUMENTS ${word})
    endif()
  endforeach()
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    list(GET arg_UNPARSED_ARGUMENTS 0 word)
    message(FATAL_ERROR "warren_add_module(${name}): unknown argument '${word}'; the keywords are "
                        "PROTO_PATH, PROTOS, SOURCES, TEMPLATES, DEFAULTS, MODELS, SCRIPTS, "
                        "IMPORTERS, LIMITS, DEPENDS and RELOADABLE")
  endif()
  foreach(importer IN LISTS arg_IMPORTERS)
    if(NOT importer MATCHES "^[^=]+=.")
      message(FATAL_ERROR "warren_add_module(${name}): IMPORTERS takes EXT=COMMAND, not "
                          "'${importer}'; put a command that has spaces in quotes")
    endif()
  endforeach()
endfunction()

# Schemas and their headers are found by name, so one would hide the other.
function(_warren_check_schema_names)
  foreach(module IN LISTS target modules)
    # It may be an alternative to the other.
    if(DEFINED _warren_if_${module})
      continue()
    endif()
    get_property(imports TARGET ${module} PROPERTY WARREN_PROTOS)
    foreach(import IN LISTS imports)
      string(HEX "${import}" key)
      if(DEFINED owner_${key})
        message(FATAL_ERROR "warren_add_module(${name}): ${owner_${key}} and ${module} both have a "
                            "schema '${import}'; rename one, or move it into a folder")
      endif()
      set(owner_${key} ${module})
    endforeach()
  endforeach()
endfunction()

# Gives each extension one spelling, so that the importers of two modules replace each other.
function(_warren_normalise_importers)
  set(importers "")
  foreach(importer IN LISTS arg_IMPORTERS)
    string(REGEX MATCH "^\\.?([^=]+)=(.*)" importer "${importer}")
    string(TOLOWER "${CMAKE_MATCH_1}" extension)
    list(APPEND importers "${extension}=${CMAKE_MATCH_2}")
  endforeach()
  set(arg_IMPORTERS "${importers}" PARENT_SCOPE)
endfunction()

function(_warren_make_absolute keyword)
  set(paths "")
  foreach(path IN LISTS arg_${keyword})
    get_filename_component(path "${path}" ABSOLUTE)
    get_source_file_property(generated "${path}" GENERATED)
    if(NOT EXISTS "${path}" AND NOT generated)
      message(FATAL_ERROR "warren_add_module(${name}): ${keyword} '${path}' does not exist")
    endif()
    if(NOT keyword MATCHES "PROTOS|DEFAULTS" AND NOT IS_DIRECTORY "${path}" AND NOT generated)
      message(FATAL_ERROR "warren_add_module(${name}): ${keyword} takes folders, but '${path}' is "
                          "a file")
    endif()
    list(APPEND paths "${path}")
  endforeach()
  list(REMOVE_DUPLICATES paths)
  set(arg_${keyword} "${paths}" PARENT_SCOPE)
endfunction()

# The name that each file is imported by: its path below the first folder that holds it.
function(_warren_import_names result folders)
  set(names "")
  foreach(file IN LISTS ARGN)
    set(relative "")
    foreach(folder IN LISTS folders)
      cmake_path(IS_PREFIX folder "${file}" inside)
      if(inside AND NOT relative)
        file(RELATIVE_PATH relative "${folder}" "${file}")
      endif()
    endforeach()
    string(TOLOWER "${relative}" lower)
    if(NOT lower MATCHES "\\.proto$")
      message(FATAL_ERROR "warren_add_module(${name}): '${file}' is not a .proto file below a "
                          "PROTO_PATH folder")
    endif()
    list(APPEND names "${relative}")
  endforeach()
  set(${result} "${names}" PARENT_SCOPE)
endfunction()

# Most of a small system's compile time goes on the standard headers that Warren's include. A compiler
# cache cannot use a precompiled header, and clang's tools cannot read another compiler's.
function(_warren_precompile)
  if(arg_SOURCES AND NOT (CMAKE_CXX_COMPILER_LAUNCHER OR CMAKE_EXPORT_COMPILE_COMMANDS
                          OR CMAKE_CXX_CLANG_TIDY))
    target_precompile_headers(${target} PRIVATE
                              "$<$<COMPILE_LANGUAGE:CXX>:<warren/warren.h$<ANGLE-R>>")
  endif()
endfunction()
