add_test(NAME Conventions.EveryDiagnosticCodeIsDocumented
         COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/diagnostic_codes.sh
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

add_test(NAME Conventions.IncludesFollowTheArchitecture
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layers.py ${PROJECT_SOURCE_DIR})

add_test(NAME Conventions.NoLargeFileIsCommitted
         COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/file_sizes.sh
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(Conventions.NoLargeFileIsCommitted PROPERTIES SKIP_RETURN_CODE 77)

if(TARGET warren AND NOT CMAKE_CROSSCOMPILING)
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

# They must also compile after windows.h, with all of its macros.
if(WIN32)
  set(text "#include <string>\n#include <windows.h>\n#define small char\n")
  string(APPEND text "#define min(a, b) a\n#define max(a, b) b\n")
  add_library(after_windows_h OBJECT ${CMAKE_CURRENT_BINARY_DIR}/after_windows_h.cpp)
  foreach(name IN LISTS libraries)
    get_property(source_dir TARGET warren_${name} PROPERTY SOURCE_DIR)
    file(GLOB headers RELATIVE "${source_dir}/include" "${source_dir}/include/warren/*.h")
    list(REMOVE_ITEM headers warren/glm.h)
    list(TRANSFORM headers REPLACE ".+" "#include <\\0>\n")
    string(APPEND text ${headers})
    target_link_libraries(after_windows_h PRIVATE warren::${name})
  endforeach()
  # The standard headers that Warren's include come first, as libstdc++ does not bear min and max.
  set(standard algorithm any array chrono cmath deque filesystem functional limits map memory mutex
               numeric optional set span thread unordered_map variant vector)
  list(TRANSFORM standard REPLACE ".+" "#include <\\0>\n")
  string(PREPEND text ${standard})
  file(CONFIGURE OUTPUT after_windows_h.cpp CONTENT "@text@#include \"travel.warren.h\"\n" @ONLY)
  target_link_libraries(after_windows_h PRIVATE travel)
endif()
