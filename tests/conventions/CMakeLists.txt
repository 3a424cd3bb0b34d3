add_test(NAME Conventions.EveryDiagnosticCodeIsDocumentedAndTested
         COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/diagnostic_codes.sh
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

if(TARGET warren)
  add_test(NAME Conventions.BuiltInComponentsReadWhatTheLastReleaseStored
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/built_ins.sh $<TARGET_FILE:warren> compat
                   ${CMAKE_CURRENT_SOURCE_DIR}/data/built_ins.lock)
endif()

if(TARGET warren AND CMAKE_BUILD_TYPE STREQUAL "Release")
  add_test(NAME Conventions.TheToolsHoldNoUnoptimisedCode
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/optimised.sh $<TARGET_FILE:warren>
                   $<TARGET_FILE:protoc-gen-warren>)
endif()

get_property(libraries GLOBAL PROPERTY WARREN_LIBRARIES)
foreach(name IN LISTS libraries)
  # The start of the library's row in the architecture page.
  get_property(links TARGET warren_${name} PROPERTY LINK_LIBRARIES)
  list(FILTER links INCLUDE REGEX "^warren::")
  list(TRANSFORM links REPLACE "^warren::" " ")
  list(REMOVE_DUPLICATES links)
  list(SORT links)
  list(JOIN links "," links)
  add_test(NAME Conventions.TheArchitecturePageHasTheLinksOf.${name}
           COMMAND grep -F "| `${name}` |${links} |" ${PROJECT_SOURCE_DIR}/docs/architecture.md)
endforeach()

# Each public header must compile on its own, with only what its library links publicly. This is
# part of the build, so that only the headers that changed are compiled again.
foreach(name IN LISTS libraries)
  get_property(source_dir TARGET warren_${name} PROPERTY SOURCE_DIR)
  file(GLOB headers CONFIGURE_DEPENDS RELATIVE "${source_dir}/include"
       "${source_dir}/include/warren/*.h")
  if(NOT headers)
    continue()
  endif()
  add_library(lone_headers_${name} OBJECT)
  foreach(header IN LISTS headers)
    file(CONFIGURE OUTPUT ${header}.cpp CONTENT "#include <${header}>\n")
    target_sources(lone_headers_${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp)
  endforeach()
  warren_own_target(lone_headers_${name})
  set_target_properties(lone_headers_${name} PROPERTIES UNITY_BUILD OFF)
  target_compile_options(lone_headers_${name} PRIVATE -O0 -fno-exceptions -fno-rtti -Werror)
  target_link_libraries(lone_headers_${name} PRIVATE warren::${name})
endforeach()
