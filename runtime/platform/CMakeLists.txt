# The sources directly under src/ need only the standard library. Each family of systems has a
# folder with one source for each of the other headers.
warren_library(platform
  src/folders.cpp
  src/paths.cpp
  src/posix/file_stamp.cpp
  src/posix/files.cpp
  src/posix/library.cpp
  src/posix/locale.cpp
  src/posix/notifier.cpp
  src/posix/process.cpp
  src/posix/terminal.cpp)
target_link_libraries(warren_platform PUBLIC warren::schema PRIVATE ${CMAKE_DL_LIBS})
