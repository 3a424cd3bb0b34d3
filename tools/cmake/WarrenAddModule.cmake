# warren_add_module: schemas, systems and templates become one library. See docs/schemas.md.
#
# A module's target has these properties, which are exported with it:
#   WARREN_MODULE   the <name> of warren::modules::<name>()
#   WARREN_PROTOS   its schemas, as they are imported
# and these, which an imported target has under names that start with WARREN_INSTALLED_:
#   WARREN_PROTO_PATH, WARREN_TEMPLATES, WARREN_MODELS   its folders
# Its generated headers are below WARREN_GENERATED_DIR.

include_guard(GLOBAL)
cmake_policy(VERSION 3.25)

set(WARREN_HOST_TOOLS "" CACHE PATH
    "When cross-compiling, the folder that has the host's warren and protoc-gen-warren")

# An installed package sets WARREN_PROTO_DIR, the folder of nanopb.proto, before it includes this.
if(NOT WARREN_PROTO_DIR)
  cmake_path(SET WARREN_PROTO_DIR NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../../proto")
endif()
set_property(GLOBAL PROPERTY WARREN_PROTO_DIR "${WARREN_PROTO_DIR}")

# warren_add_module(<name> [PROTO_PATH dir...] [PROTOS file...] [SOURCES file...]
#                   [TEMPLATES dir...] [DEFAULTS file] [MODELS dir...] [DEPENDS target...])
function(warren_add_module name)
  if(name STREQUAL "core")
    message(FATAL_ERROR "warren_add_module: 'core' is Warren's own module; choose another name")
  endif()
  add_library(${name} STATIC)
  warren_define_module(${name} ${name} ${ARGN} DEPENDS warren::core)
endfunction()

# Makes the static library <target> the module <name>. The other arguments are as above.
function(warren_define_module target name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "DEFAULTS"
                        "PROTO_PATH;PROTOS;SOURCES;TEMPLATES;MODELS;DEPENDS")
  _warren_check_arguments()
  string(MAKE_C_IDENTIFIER "${name}" id)
  set(out "${CMAKE_CURRENT_BINARY_DIR}/${name}.warren")
  get_property(own_protos GLOBAL PROPERTY WARREN_PROTO_DIR)

  if(arg_PROTOS AND NOT arg_PROTO_PATH)
    set(arg_PROTO_PATH .)
  endif()
  foreach(keyword PROTO_PATH PROTOS TEMPLATES DEFAULTS MODELS)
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
    WARREN_GENERATED_DIR "${out}"
    POSITION_INDEPENDENT_CODE ON)
  set_property(TARGET ${target} APPEND PROPERTY EXPORT_PROPERTIES WARREN_MODULE WARREN_PROTOS)

  target_sources(${target} PRIVATE ${arg_SOURCES})
  target_link_libraries(${target} PUBLIC ${arg_DEPENDS})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${out}>")
  target_compile_definitions(${target} PRIVATE WARREN_MODULE_SYSTEMS=warren_module_systems_${id})
  if(NOT name STREQUAL "core")
    _warren_link_whole(${target})
  endif()

  # Warren's folder is first, so that its nanopb.proto hides any other.
  _warren_find_modules(modules ${arg_DEPENDS})
  _warren_collect(roots PROTO_PATH ${target} ${modules})
  list(PREPEND roots "${own_protos}")
  _warren_generate_schemas()
  _warren_embed_templates()
  _warren_write_module()
endfunction()

# The functions below read the variables of warren_define_module.

function(_warren_check_arguments)
  # A misspelt keyword would otherwise pass for one more value of the keyword before it.
  foreach(word IN LISTS arg_PROTO_PATH arg_PROTOS arg_SOURCES arg_TEMPLATES arg_MODELS arg_DEPENDS)
    if(word MATCHES "^[A-Z][A-Z_]+$" AND NOT TARGET ${word}
       AND NOT EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${word}")
      list(APPEND arg_UNPARSED_ARGUMENTS ${word})
    endif()
  endforeach()
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    list(GET arg_UNPARSED_ARGUMENTS 0 word)
    message(FATAL_ERROR "warren_add_module(${name}): unknown argument '${word}'; the keywords are "
                        "PROTO_PATH, PROTOS, SOURCES, TEMPLATES, DEFAULTS, MODELS and DEPENDS")
  endif()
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

function(_warren_make_absolute keyword)
  set(paths "")
  foreach(path IN LISTS arg_${keyword})
    get_filename_component(path "${path}" ABSOLUTE)
    get_source_file_property(generated "${path}" GENERATED)
    if(NOT EXISTS "${path}" AND NOT generated)
      message(FATAL_ERROR "warren_add_module(${name}): ${keyword} '${path}' does not exist")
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

# The modules among the targets and what they link publicly, nearest first.
function(_warren_find_modules result)
  set(queue ${ARGN})
  set(seen "")
  set(found "")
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
    get_property(module TARGET ${candidate} PROPERTY WARREN_MODULE)
    if(module)
      list(APPEND found ${candidate})
    endif()
    get_property(links TARGET ${candidate} PROPERTY INTERFACE_LINK_LIBRARIES)
    list(APPEND queue ${links})
  endwhile()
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

# Nothing refers to a system, so a linker would leave its object file in the archive. Link options
# keep the module a single ordinary target, which $<LINK_LIBRARY:WHOLE_ARCHIVE> cannot.
function(_warren_link_whole target)
  set(archive "$<TARGET_FILE:$<TARGET_NAME:${target}>>")
  if(MSVC)
    set(option "/WHOLEARCHIVE:${archive}")
  elseif(APPLE)
    set(option "SHELL:-Xlinker -force_load -Xlinker \"${archive}\"")
  else()
    set(option "SHELL:-Wl,--whole-archive \"${archive}\" -Wl,--no-whole-archive")
  endif()
  target_link_options(${target} INTERFACE "${option}")
endfunction()

# The path of one of Warren's tools, and what a command that runs it depends on.
function(_warren_tool tool path dependency)
  if(WARREN_HOST_TOOLS)
    find_program(program ${tool} PATHS "${WARREN_HOST_TOOLS}" REQUIRED NO_CACHE NO_DEFAULT_PATH
                 NO_CMAKE_FIND_ROOT_PATH)
    set(${path} "${program}" PARENT_SCOPE)
    set(${dependency} "${program}" PARENT_SCOPE)
    return()
  endif()
  get_target_property(imported warren::${tool} IMPORTED)
  if(CMAKE_CROSSCOMPILING AND NOT imported)
    message(FATAL_ERROR "Cross-compiling needs Warren's tools for the host: build or install them, "
                        "and set WARREN_HOST_TOOLS to the folder that has ${tool}")
  endif()
  set(${path} "$<TARGET_FILE:warren::${tool}>" PARENT_SCOPE)
  set(${dependency} warren::${tool} PARENT_SCOPE)
endfunction()

# A depfile cannot name a file that does not exist yet. So this writes a list of the files that match
# the patterns, and has the build bring it up to date.
function(_warren_watch listing mode)
  set(found "")
  foreach(pattern IN LISTS ARGN)
    string(REGEX REPLACE "([[?])" "[\\1]" pattern "${pattern}")
    file(${mode} files CONFIGURE_DEPENDS "${pattern}")
    list(APPEND found ${files})
  endforeach()
  file(CONFIGURE OUTPUT "${listing}" CONTENT "@found@\n" @ONLY)
endfunction()

function(_warren_generate_schemas)
  if(NOT protos)
    return()
  endif()
  if(TARGET protobuf::protoc)
    get_target_property(linked_protoc protobuf::protoc LOCATION)
    cmake_path(GET linked_protoc PARENT_PATH hint)
  endif()
  find_program(WARREN_PROTOC protoc HINTS ${hint} REQUIRED NO_CMAKE_FIND_ROOT_PATH
               DOC "The protoc that runs Warren's generator")
  _warren_tool(protoc-gen-warren plugin plugin_dependency)
  set(protoc "${WARREN_PROTOC}" "--plugin=protoc-gen-warren=${plugin}" "--warren_out=${out}")
  foreach(root IN LISTS roots)
    list(APPEND protoc "-I${root}" "--warren_opt=proto_path=${root}")
  endforeach()
  list(TRANSFORM arg_PROTOS REPLACE "\\.proto$" ".options" OUTPUT_VARIABLE options)
  _warren_watch("${out}/options.list" GLOB ${options})
  set(always ${plugin_dependency} "${WARREN_PROTOC}" "${out}/options.list")

  foreach(file import IN ZIP_LISTS arg_PROTOS protos)
    string(REGEX REPLACE "\\.proto$" ".warren" stem "${out}/${import}")
    add_custom_command(OUTPUT "${stem}.cpp" "${stem}.h"
      COMMAND ${protoc} "--warren_opt=depfile_for=${stem}.cpp" "${file}"
      DEPENDS "${file}" ${always}
      DEPFILE "${stem}.cpp.d"
      COMMENT "Generating C++ from ${import}"
      VERBATIM)
    target_sources(${target} PRIVATE "${stem}.cpp" "${stem}.h")
  endforeach()

  # This run sees all the schemas together, so it also finds the clashes between them.
  set(index "${out}/warren_module_files_${id}.cpp")
  add_custom_command(OUTPUT "${index}"
    COMMAND ${protoc} --warren_opt=index=warren_module_files_${id}
            "--warren_opt=depfile_for=${index}" ${arg_PROTOS}
    DEPENDS ${arg_PROTOS} ${always}
    DEPFILE "${index}.d"
    COMMENT "Indexing the schemas of ${name}"
    VERBATIM)
  target_sources(${target} PRIVATE "${index}")
endfunction()

function(_warren_embed_templates)
  if(NOT arg_TEMPLATES AND NOT arg_DEFAULTS)
    return()
  endif()
  _warren_tool(warren command command_dependency)
  _warren_collect(schemas PROTOS ${target} ${modules})
  _warren_collect(bases TEMPLATES ${modules})
  _warren_collect(models MODELS ${target} ${modules})
  set(patterns "")
  foreach(folder IN LISTS arg_TEMPLATES bases)
    list(APPEND patterns "${folder}/*.yml" "${folder}/*.yaml" "${folder}/*.json")
  endforeach()
  foreach(folder IN LISTS models)
    list(APPEND patterns "${folder}/*.gltf" "${folder}/*.glb")
  endforeach()
  _warren_watch("${out}/templates.list" GLOB_RECURSE ${patterns})

  set(flags "")
  set(flag_names import-root schema templates dependency defaults models)
  set(flag_lists roots schemas arg_TEMPLATES bases arg_DEFAULTS models)
  foreach(flag values IN ZIP_LISTS flag_names flag_lists)
    list(TRANSFORM ${values} PREPEND "--${flag}=" OUTPUT_VARIABLE words)
    list(APPEND flags ${words})
  endforeach()
  set(source "${out}/warren_module_templates_${id}.cpp")
  add_custom_command(OUTPUT "${source}"
    COMMAND "${command}" embed warren_module_templates_${id} "${source}" ${flags}
    DEPENDS ${command_dependency} "${out}/templates.list" ${arg_PROTOS} ${arg_DEFAULTS}
    DEPFILE "${source}.d"
    COMMENT "Compiling the templates of ${name}"
    VERBATIM)
  target_sources(${target} PRIVATE "${source}")
endfunction()

function(_warren_write_module)
  # Every world has core, so no module lists it.
  _warren_collect(needed MODULE ${modules})
  list(REMOVE_ITEM needed core)
  set(functions "")
  set(tables "")
  set(locals "")
  set(members "")
  if(needed)
    list(TRANSFORM needed REPLACE ".+" "Module \\0()@semicolon@\n" OUTPUT_VARIABLE functions)
    list(JOIN functions "" functions)
    string(REPLACE "@semicolon@" ";" functions "${functions}\n")
    list(TRANSFORM needed REPLACE ".+" "&\\0().Info()")
    list(JOIN needed ", " needed)
    set(locals "  static const detail::ModuleInfo* const kDependencies[] = {${needed}};\n")
    string(APPEND members "      .dependencies = kDependencies,\n")
  endif()
  if(protos)
    string(APPEND tables "extern const std::span<const FileInfo* const> warren_module_files_${id};\n")
    string(APPEND members "      .files = detail::warren_module_files_${id},\n")
  endif()
  if(arg_TEMPLATES OR arg_DEFAULTS)
    string(APPEND tables
           "extern const std::span<const std::string_view> warren_module_templates_${id};\n")
    string(APPEND members "      .templates = detail::warren_module_templates_${id},\n")
  endif()

  file(CONFIGURE OUTPUT "${out}/${name}.module.h" @ONLY CONTENT [[
// Generated by warren_add_module. Do not edit.
#pragma once

#include "warren/module.h"

namespace warren::modules {

/// The types, systems and templates of the module '@name@'.
Module @id@();

}  // namespace warren::modules
]])
  file(CONFIGURE OUTPUT "${out}/${name}.module.cpp" @ONLY CONTENT [[
// Generated by warren_add_module. Do not edit.
#include "@name@.module.h"

namespace warren::detail {

@tables@constinit SystemList warren_module_systems_@id@;

}  // namespace warren::detail

namespace warren::modules {

@functions@Module @id@() {
@locals@  static const detail::ModuleInfo kInfo = {
      .name = "@name@",
@members@      .systems = &detail::warren_module_systems_@id@,
  };
  return Module(kInfo);
}

}  // namespace warren::modules
]])
  target_sources(${target} PRIVATE "${out}/${name}.module.cpp" "${out}/${name}.module.h")
endfunction()
