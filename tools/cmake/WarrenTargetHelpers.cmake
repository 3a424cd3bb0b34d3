# Helpers for Warren's own targets. Projects that use Warren never call these.

include("${CMAKE_CURRENT_LIST_DIR}/WarrenLibraries.cmake")

option(WARREN_WERROR "Treat warnings in Warren's own code as errors" OFF)
# Most of a small source's compile time goes on the standard headers.
option(WARREN_UNITY_BUILD "Compile Warren's own sources in batches, which halves a full build" ON)

# Gives `target` the language level and the warnings of Warren's own code.
function(warren_own_target target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON
                        DISABLE_PRECOMPILE_HEADERS ON)
  get_property(decided TARGET ${target} PROPERTY UNITY_BUILD SET)
  if(NOT decided)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${WARREN_UNITY_BUILD}
                          UNITY_BUILD_BATCH_SIZE 12)
  endif()
  if(MSVC)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
  elseif(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow
                           $<$<BOOL:${WARREN_WERROR}>:-Werror>)
  endif()
  target_compile_definitions(${target} PRIVATE $<$<PLATFORM_ID:Windows>:NOMINMAX>)
  # g++ takes each source of a batch for a header, whose local types could be seen elsewhere.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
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

# Records what the installed warren::<name> links. A project that lacks one of these can still use
# the other libraries. Each is a CMake package, a `warren_library::` or another `warren::` library.
function(warren_needs name)
  set_property(TARGET warren_${name} APPEND PROPERTY WARREN_PACKAGES ${ARGN})
endfunction()

# For a library that is only headers, which the installed warren::<name> then does not need.
function(warren_use_headers name package target)
  if(NOT TARGET ${target})
    find_package(${package} CONFIG REQUIRED)
  endif()
  target_link_libraries(warren_${name} PRIVATE $<BUILD_INTERFACE:${target}>)
endfunction()

# Declares warren_library::<library>, or else says what its lack means.
function(warren_find_library library consequence)
  _warren_find_library(${library} GLOBAL)
  if(NOT TARGET warren_library::${library})
    message(STATUS "Warren: no suitable ${library} was found, so ${consequence}; see docs/platforms.md")
  endif()
endfunction()

# For sources that need exceptions even in a project that turns them off. Emscripten has its own flag.
set(warren_exceptions "")
if(NOT EMSCRIPTEN AND NOT MSVC)
  set(warren_exceptions -fexceptions)
endif()
