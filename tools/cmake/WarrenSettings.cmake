# What a build keeps in its .warren folder, for the command and for editors. See docs/command.md.
#
#   modules.txt                     a heading, the build and source folders, and each module's name
#   <module>/settings.txt           the command's flags for that module, one a line
#   <module>/templates.schema.json  and warren.meta.lua, for editors
#
# The folder is hidden, so that no folder of templates or scripts above it takes these for its own.
# These functions read the variables of _warren_define_module.

function(_warren_write_settings)
  # The build runs an importer in the module's build folder, and the command runs anywhere.
  _warren_compiler_flags(flags ANYWHERE)
  list(TRANSFORM protos PREPEND --own-schema= OUTPUT_VARIABLE own)
  list(PREPEND flags "--project=${PROJECT_SOURCE_DIR}" "--folder=${CMAKE_CURRENT_SOURCE_DIR}"
       "--declared-in=${CMAKE_CURRENT_LIST_FILE}" ${own})
  list(JOIN flags "\n" content)
  set(condition 1)
  if(multi_config)
    list(GET CMAKE_CONFIGURATION_TYPES 0 first)
    set(condition "$<CONFIG:${first}>")
  endif()
  file(GENERATE OUTPUT "${CMAKE_BINARY_DIR}/.warren/${name}/settings.txt" CONTENT "${content}\n"
       CONDITION "${condition}")

  get_property(earlier GLOBAL PROPERTY WARREN_PROJECT_MODULES SET)
  set_property(GLOBAL APPEND PROPERTY WARREN_PROJECT_MODULES ${name})
  if(NOT earlier)
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _warren_list_modules)
  endif()
endfunction()

# It is written even when it has not changed, since its time says when the settings were last right.
function(_warren_list_modules)
  get_property(names GLOBAL PROPERTY WARREN_PROJECT_MODULES)
  list(JOIN names "\n" names)
  file(REAL_PATH "${CMAKE_BINARY_DIR}" build)
  file(WRITE "${CMAKE_BINARY_DIR}/.warren/modules.txt"
       "warren-build 1\n${build}\n${CMAKE_SOURCE_DIR}\n${names}\n")
endfunction()

# Sets editor_files to those that it has the build write.
function(_warren_write_editor_files)
  if(NOT arg_TEMPLATES AND NOT arg_DEFAULTS AND NOT arg_SCRIPTS)
    return()
  endif()
  _warren_tool(warren command command_dependency)
  _warren_schema_flags(flags)
  set(folder "${CMAKE_BINARY_DIR}/.warren/${name}")
  set(json "${folder}/templates.schema.json")
  set(lua "${folder}/warren.meta.lua")
  add_custom_command(OUTPUT "${json}" "${lua}"
    COMMAND "${command}" editor-files "${folder}" ${flags}
    DEPENDS ${command_dependency} "${out}/options.list" ${imported_options} ${arg_PROTOS}
    DEPFILE "${json}.d"
    COMMENT "Describing the schemas of ${name} for editors"
    VERBATIM COMMAND_EXPAND_LISTS)
  target_sources(${target} PRIVATE "${json}" "${lua}")
  set(editor_files "${json}" PARENT_SCOPE)
endfunction()
