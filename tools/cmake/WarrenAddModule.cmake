# warren_add_module: schemas, systems, templates and scripts become one library. See docs/cmake.md.
#
# A module's target has these properties, which are exported with it:
#   WARREN_MODULE   the <name> of warren::modules::<name>()
#   WARREN_PROTOS   its schemas, as they are imported
# and these, which an imported target has under names that start with WARREN_INSTALLED_:
#   WARREN_PROTO_PATH, WARREN_TEMPLATES, WARREN_MODELS   its folders
#   WARREN_IMPORTERS                                     its model converters
# Its generated headers are below WARREN_GENERATED_DIR.

include_guard(GLOBAL)
cmake_policy(VERSION 3.25)
include("${CMAKE_CURRENT_LIST_DIR}/WarrenManifest.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/WarrenModuleRules.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/WarrenReloadable.cmake")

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
  _warren_import_names(protos "${arg_PROTO_PATH}" ${arg_PROTOS})
  list(REMOVE_ITEM arg_PROTO_PATH "${own_protos}")
  set_target_properties(${target} PROPERTIES
    WARREN_MODULE "${id}"
    WARREN_PROTOS "${protos}"
    WARREN_PROTO_PATH "${arg_PROTO_PATH}"
    WARREN_TEMPLATES "${arg_TEMPLATES}"
    WARREN_MODELS "${arg_MODELS}"
    WARREN_IMPORTERS "${arg_IMPORTERS}"
    WARREN_GENERATED_DIR "${out}"
    POSITION_INDEPENDENT_CODE ON)
  set_property(TARGET ${target} APPEND PROPERTY EXPORT_PROPERTIES WARREN_MODULE WARREN_PROTOS)

  target_sources(${target} PRIVATE ${arg_SOURCES})
  target_link_libraries(${target} PUBLIC ${arg_DEPENDS})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${out}>")
  target_compile_definitions(${target} PRIVATE WARREN_MODULE_SYSTEMS=warren_module_systems_${id})
  if(NOT name STREQUAL "core")
    _warren_whole_archive(whole ${target})
    target_link_options(${target} INTERFACE "${whole}")
  endif()

  # Warren's folder is first, so that its nanopb.proto hides any other.
  _warren_find_modules(modules ${arg_DEPENDS})
  _warren_collect(roots PROTO_PATH ${target} ${modules})
  list(PREPEND roots "${own_protos}")
  _warren_check_schema_names()
  _warren_watch_options()
  _warren_generate_schemas()
  _warren_embed_templates()
  _warren_embed_scripts()
  set(library "")
  if(arg_RELOADABLE)
    _warren_make_reloadable()
  endif()
  _warren_write_module()
endfunction()

# warren_install_module(<name> EXPORT <set>) installs the module with all that a module of another
# project needs to depend on it. Its own hand-written headers are the caller's to install.
function(warren_install_module target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXPORT" "")
  get_property(id TARGET ${target} PROPERTY WARREN_MODULE)
  if(NOT id OR NOT arg_EXPORT OR DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "warren_install_module takes a module, then EXPORT and an export set")
  endif()
  include(GNUInstallDirs)
  install(TARGETS ${target} EXPORT ${arg_EXPORT} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  get_property(generated TARGET ${target} PROPERTY WARREN_GENERATED_DIR)
  install(DIRECTORY "${generated}/" TYPE INCLUDE FILES_MATCHING PATTERN "*.h")

  set(only_PROTO_PATH FILES_MATCHING PATTERN "*.proto" PATTERN "*.options")
  foreach(property PROTO_PATH TEMPLATES MODELS)
    get_property(folders TARGET ${target} PROPERTY WARREN_${property})
    if(NOT folders)
      continue()
    endif()
    string(TOLOWER ${property} kind)
    set(destination ${CMAKE_INSTALL_DATADIR}/warren/modules/${id}/${kind})
    # An earlier folder hides a later one, so it is copied last.
    list(REVERSE folders)
    list(TRANSFORM folders APPEND /)
    install(DIRECTORY ${folders} DESTINATION ${destination} ${only_${property}})
    # An exported property keeps this one variable, which makes the package relocatable.
    set_property(TARGET ${target}
                 PROPERTY WARREN_INSTALLED_${property} "\${_IMPORT_PREFIX}/${destination}")
    set_property(TARGET ${target} APPEND PROPERTY EXPORT_PROPERTIES WARREN_INSTALLED_${property})
  endforeach()

  # A generator expression means nothing outside this build, and cannot be exported.
  get_property(importers TARGET ${target} PROPERTY WARREN_IMPORTERS)
  list(FILTER importers EXCLUDE REGEX "\\$<")
  if(importers)
    set_property(TARGET ${target} PROPERTY WARREN_INSTALLED_IMPORTERS "${importers}")
    set_property(TARGET ${target} APPEND PROPERTY EXPORT_PROPERTIES WARREN_INSTALLED_IMPORTERS)
  endif()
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
  # What a module offers is read now, so one that is declared later would pass for a plain library.
  get_property(early GLOBAL PROPERTY WARREN_UNDECLARED_DEPENDS)
  if(target IN_LIST early)
    message(FATAL_ERROR "warren_add_module(${name}): declare this module before those that "
                        "depend on it")
  endif()
  foreach(dependency IN LISTS arg_DEPENDS)
    if(NOT TARGET ${dependency})
      set_property(GLOBAL APPEND PROPERTY WARREN_UNDECLARED_DEPENDS ${dependency})
    endif()
  endforeach()
endfunction()

# Schemas and their headers are found by name, so one would hide the other.
function(_warren_check_schema_names)
  foreach(module IN LISTS target modules)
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
    if(NOT relative MATCHES "\\.proto$")
      message(FATAL_ERROR "warren_add_module(${name}): '${file}' is not a .proto file below a "
                          "PROTO_PATH folder")
    endif()
    list(APPEND names "${relative}")
  endforeach()
  set(${result} "${names}" PARENT_SCOPE)
endfunction()

# The targets and what they link publicly, nearest first.
function(_warren_find_linked result)
  set(queue ${ARGN})
  set(seen "")
  while(NOT "${queue}" STREQUAL "")
    list(POP_FRONT queue candidate)
    if(NOT TARGET "${candidate}")
      continue()
    endif()
    get_target_property(candidate "${candidate}" NAME)
    if(candidate IN_LIST seen)
      continue()
    endif()
    list(APPEND seen ${candidate})
    get_property(links TARGET ${candidate} PROPERTY INTERFACE_LINK_LIBRARIES)
    list(APPEND queue ${links})
  endwhile()
  set(${result} "${seen}" PARENT_SCOPE)
endfunction()

# The modules among those.
function(_warren_find_modules result)
  _warren_find_linked(linked ${ARGN})
  set(found "")
  foreach(candidate IN LISTS linked)
    get_property(module TARGET ${candidate} PROPERTY WARREN_MODULE)
    if(module)
      list(APPEND found ${candidate})
    endif()
  endforeach()
  set(${result} "${found}" PARENT_SCOPE)
endfunction()

# Joins one property of the modules.
function(_warren_collect result property)
  set(values "")
  foreach(module IN LISTS ARGN)
    get_property(built TARGET ${module} PROPERTY WARREN_${property})
    get_property(imported TARGET ${module} PROPERTY IMPORTED)
    if(imported)
      get_property(installed TARGET ${module} PROPERTY WARREN_INSTALLED_${property})
      list(APPEND values ${installed})
    endif()
    list(APPEND values ${built})
  endforeach()
  list(REMOVE_DUPLICATES values)
  set(${result} "${values}" PARENT_SCOPE)
endfunction()
