# Has a build take its libraries from the prefix that tools/cross fills and from CMAKE_PREFIX_PATH,
# and its programs from this machine.
list(REMOVE_ITEM CMAKE_PREFIX_PATH /usr)
list(APPEND CMAKE_FIND_ROOT_PATH "$ENV{WARREN_PREFIX}" ${CMAKE_PREFIX_PATH})
list(APPEND CMAKE_PREFIX_PATH /usr)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind IN ITEMS INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(ENV{PKG_CONFIG_LIBDIR} "$ENV{WARREN_PREFIX}/usr/lib/pkgconfig")
set(PKG_CONFIG_USE_CMAKE_PREFIX_PATH OFF)
