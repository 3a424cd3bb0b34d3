add_test(NAME Conventions.EveryDiagnosticCodeIsDocumented
         COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/diagnostic_codes.sh
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

add_test(NAME Conventions.IncludesFollowTheArchitecture
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layers.py ${PROJECT_SOURCE_DIR})

if(TARGET warren)
  add_test(NAME Conventions.BuiltInComponentsReadWhatTheLastReleaseStored
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/built_ins.sh $<TARGET_FILE:warren> compat
                   ${CMAKE_CURRENT_SOURCE_DIR}/data/built_ins.lock)
endif()

get_property(libraries GLOBAL PROPERTY WARREN_LIBRARIES)

# Each public header must compile on its own, with only what its library links publicly. The
# target `lone_headers` checks that.
add_custom_target(lone_headers)
foreach(name IN LISTS libraries)
  get_property(source_dir TARGET warren_${name} PROPERTY SOURCE_DIR)
  file(GLOB headers CONFIGURE_DEPENDS RELATIVE "${source_dir}/include"
       "${source_dir}/include/warren/*.h" "${source_dir}/include/warren/platform/*.h")
  if(NOT headers)
    continue()
  endif()
  add_library(lone_headers_${name} OBJECT EXCLUDE_FROM_ALL)
  add_dependencies(lone_headers lone_headers_${name})
  foreach(header IN LISTS headers)
    file(CONFIGURE OUTPUT ${header}.cpp CONTENT "#include <${header}>\n")
    target_sources(lone_headers_${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp)
  endforeach()
  warren_own_target(lone_headers_${name})
  set_target_properties(lone_headers_${name} PROPERTIES UNITY_BUILD OFF)
  target_compile_options(lone_headers_${name} PRIVATE -O0 -fno-exceptions -fno-rtti -Werror)
  target_link_libraries(lone_headers_${name} PRIVATE warren::${name})
endforeach()
