# Helpers for Warren's own targets. Projects that use Warren never call these.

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
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow
                           $<$<BOOL:${WARREN_WERROR}>:-Werror>)
  endif()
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
# the other libraries. Each is a CMake package, `pkg-config:<module>` or another `warren::` library.
function(warren_needs name)
  set_property(TARGET warren_${name} APPEND PROPERTY WARREN_PACKAGES ${ARGN})
endfunction()

# utfcpp is only headers, so the installed warren::<name> does not need it.
function(warren_use_utfcpp name)
  if(NOT TARGET utf8::cpp)
    find_package(utf8cpp CONFIG REQUIRED)
  endif()
  target_link_libraries(warren_${name} PRIVATE $<BUILD_INTERFACE:utf8::cpp>)
endfunction()

# Declares PkgConfig::warren_<module>, or else says that warren::<name> is left out.
function(warren_find_with_pkg_config name module)
  find_package(PkgConfig QUIET)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(warren_${module} QUIET IMPORTED_TARGET GLOBAL ${module})
  endif()
  if(NOT TARGET PkgConfig::warren_${module})
    message(STATUS "Warren: pkg-config did not find ${module}, so warren::${name} is left out")
  endif()
endfunction()
