# The build rules of a module. These functions read the variables of _warren_define_module.

# Nothing refers to a system, so a linker would leave its object file in the archive. Link options
# keep the module a single ordinary target, which $<LINK_LIBRARY:WHOLE_ARCHIVE> cannot.
function(_warren_whole_archive result target)
  set(archive "$<TARGET_FILE:$<TARGET_NAME:${target}>>")
  if(MSVC)
    set(option "/WHOLEARCHIVE:${archive}")
  elseif(APPLE)
    set(option "SHELL:-Xlinker -force_load -Xlinker \"${archive}\"")
  else()
    set(option "SHELL:-Wl,--whole-archive \"${archive}\" -Wl,--no-whole-archive")
  endif()
  set(${result} "${option}" PARENT_SCOPE)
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
  set(imported FALSE)
  if(TARGET warren::${tool})
    get_target_property(imported warren::${tool} IMPORTED)
  endif()
  if(CMAKE_CROSSCOMPILING AND NOT imported)
    message(FATAL_ERROR "To cross-compile, set WARREN_HOST_TOOLS to the folder that has a "
                        "${tool} built for the host")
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

# Sets imported_options to the lists of .options files of the modules that this one depends on.
function(_warren_watch_options)
  list(TRANSFORM arg_PROTOS REPLACE "\\.proto$" ".options" OUTPUT_VARIABLE options)
  _warren_watch("${out}/options.list" GLOB ${options})
  _warren_collect(folders GENERATED_DIR ${modules})
  list(TRANSFORM folders APPEND /options.list)
  set(imported_options "${folders}" PARENT_SCOPE)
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
  # protoc finds its own schemas through /proc, which a chroot may lack.
  get_filename_component(stock "${WARREN_PROTOC}/../../include" ABSOLUTE)
  if(EXISTS "${stock}/google/protobuf/descriptor.proto")
    list(APPEND protoc "-I${stock}")
  endif()
  set(always ${plugin_dependency} "${WARREN_PROTOC}" "${out}/options.list" ${imported_options})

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
  _warren_collect(importers IMPORTERS ${target} ${modules})
  # The last for an extension wins, so the nearest module's go last.
  list(REVERSE importers)
  list(TRANSFORM importers REPLACE "^\\.?([^=]+)=.*" "\\1" OUTPUT_VARIABLE extensions)
  set(patterns "")
  foreach(folder IN LISTS arg_TEMPLATES bases)
    list(APPEND patterns "${folder}/*.yml" "${folder}/*.yaml" "${folder}/*.json")
  endforeach()
  foreach(folder IN LISTS models)
    foreach(extension IN ITEMS gltf glb LISTS extensions)
      list(APPEND patterns "${folder}/*.${extension}")
    endforeach()
  endforeach()
  _warren_watch("${out}/templates.list" GLOB_RECURSE ${patterns})

  set(flags "")
  set(flag_names import-root schema templates dependency-templates defaults models importer limit)
  set(flag_lists roots schemas arg_TEMPLATES bases arg_DEFAULTS models importers arg_LIMITS)
  foreach(flag values IN ZIP_LISTS flag_names flag_lists)
    list(TRANSFORM ${values} PREPEND "--${flag}=" OUTPUT_VARIABLE words)
    list(APPEND flags ${words})
  endforeach()
  set(source "${out}/warren_module_templates_${id}.cpp")
  add_custom_command(OUTPUT "${source}"
    COMMAND "${command}" embed-templates warren_module_templates_${id} "${source}" ${flags}
    DEPENDS ${command_dependency} "${out}/templates.list" "${out}/options.list" ${imported_options}
            ${arg_PROTOS} ${arg_DEFAULTS}
    DEPFILE "${source}.d"
    COMMENT "Compiling the templates of ${name}"
    VERBATIM)
  target_sources(${target} PRIVATE "${source}")
  # Warren's own modules are installed, and must not name the place where they were built.
  if(target STREQUAL name)
    _warren_record_template_sources()
    set(source_tables "${source_tables}" PARENT_SCOPE)
    set(source_members "${source_members}" PARENT_SCOPE)
  endif()
endfunction()

# The values of the named list, as C++ string literals with commas between them.
function(_warren_literals result list_name)
  list(JOIN ${list_name} ")warren\", R\"warren(" joined)
  set(${result} "R\"warren(${joined})warren\"" PARENT_SCOPE)
endfunction()

# Sets source_tables and source_members to the C++ of a TemplateSources.
function(_warren_record_template_sources)
  string(REPLACE "'" "'\\''" folder "${CMAKE_CURRENT_BINARY_DIR}")
  set(commands "")
  foreach(importer IN LISTS importers)
    string(REGEX MATCH "^([^=]+)=(.*)" importer "${importer}")
    list(APPEND commands "${CMAKE_MATCH_1}=cd '${folder}' && ${CMAKE_MATCH_2}")
  endforeach()
  set(tables "")
  set(members "")
  set(member_names template_folders dependency_folders defaults_file model_folders importers limits)
  set(member_lists arg_TEMPLATES bases arg_DEFAULTS models commands arg_LIMITS)
  foreach(member values IN ZIP_LISTS member_names member_lists)
    if(NOT ${values})
      continue()
    endif()
    _warren_literals(value ${values})
    if(NOT member STREQUAL "defaults_file")
      string(APPEND tables "constexpr std::string_view ${member}_${id}[] = {${value}};\n")
      set(value "detail::${member}_${id}")
    endif()
    string(APPEND members "          .${member} = ${value},\n")
  endforeach()
  set(source_tables "${tables}" PARENT_SCOPE)
  set(source_members "      .sources = {\n${members}      },\n" PARENT_SCOPE)
endfunction()

function(_warren_embed_scripts)
  if(NOT arg_SCRIPTS)
    return()
  endif()
  _warren_tool(warren command command_dependency)
  list(TRANSFORM arg_SCRIPTS APPEND "/*.lua" OUTPUT_VARIABLE patterns)
  _warren_watch("${out}/scripts.list" GLOB_RECURSE ${patterns})
  list(TRANSFORM arg_SCRIPTS PREPEND --scripts= OUTPUT_VARIABLE flags)
  set(source "${out}/warren_module_scripts_${id}.cpp")
  add_custom_command(OUTPUT "${source}"
    COMMAND "${command}" embed-scripts warren_module_scripts_${id} "${source}" ${flags}
    DEPENDS ${command_dependency} "${out}/scripts.list"
    DEPFILE "${source}.d"
    COMMENT "Embedding the scripts of ${name}"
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
    foreach(dependency IN LISTS needed)
      string(APPEND functions "Module ${dependency}();\n\n")
    endforeach()
    list(TRANSFORM needed REPLACE ".+" "&detail::InfoOf(\\0())")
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

  set(last_members "${source_members}")
  if(arg_SCRIPTS)
    _warren_literals(folders arg_SCRIPTS)
    string(APPEND tables
           "extern const std::span<const EmbeddedScript> warren_module_scripts_${id};\n"
           "constexpr std::string_view script_folders_${id}[] = {${folders}};\n")
    string(APPEND members "      .scripts = detail::warren_module_scripts_${id},\n")
    string(APPEND last_members "      .script_folders = detail::script_folders_${id},\n")
  endif()
  if(library)
    string(APPEND tables "extern const char warren_module_layouts_${id}[];\n")
    string(APPEND last_members "      .library = R\"warren(${library})warren\",\n"
                               "      .layouts = detail::warren_module_layouts_${id},\n")
  endif()

  set(header "${name}.module.h")
  # Warren's own headers are installed, and all belong in one folder.
  if(NOT target STREQUAL name)
    string(PREPEND header warren/detail/)
  endif()
  file(CONFIGURE OUTPUT "${out}/${header}" @ONLY CONTENT [[
// Generated by warren_add_module. Do not edit.
#pragma once

#include "warren/module.h"

namespace warren::modules {

/// The types, systems, templates and scripts of the module '@name@'.
Module @id@();

}  // namespace warren::modules
]])
  string(CONFIGURE [[
// Generated by warren_add_module. Do not edit.
#include "@header@"

namespace warren::detail {

@tables@@source_tables@constinit SystemList warren_module_systems_@id@;

}  // namespace warren::detail

namespace warren::modules {

@functions@Module @id@() {
@locals@  static const detail::ModuleInfo kInfo = {
      .name = "@name@",
@members@      .systems = &detail::warren_module_systems_@id@,
@last_members@  };
  return Module(kInfo);
}

}  // namespace warren::modules
]] content @ONLY)
  # An importer may be a generator expression, whose value depends on the configuration.
  file(GENERATE OUTPUT "${config_out}/${name}.module.cpp" CONTENT "${content}")
  target_sources(${target} PRIVATE "${config_out}/${name}.module.cpp" "${out}/${header}")
endfunction()
