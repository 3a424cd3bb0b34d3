# Helpers for Warren's own targets. Projects that use Warren never call these.

option(WARREN_WERROR "Treat warnings in Warren's own code as errors" OFF)

# Gives `target` the language level and the warnings of Warren's own code.
function(warren_own_target target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow
                           $<$<BOOL:${WARREN_WERROR}>:-Werror>)
  endif()
  # When optimising, g++ 12 reports an impossible overlap inside `"literal" + std::string`.
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    target_compile_options(${target} PRIVATE -Wno-restrict)
  endif()
endfunction()

# Declares the library warren::<name>, whose public headers are in the calling folder's include/.
function(warren_library name)
  add_library(warren_${name} STATIC ${ARGN})
  add_library(warren::${name} ALIAS warren_${name})
  set_target_properties(warren_${name} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(warren_${name}
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  warren_own_target(warren_${name})
  set_property(GLOBAL APPEND PROPERTY WARREN_LIBRARIES ${name})
endfunction()
