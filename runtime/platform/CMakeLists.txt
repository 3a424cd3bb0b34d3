# The sources directly under src/ need only the standard library. Each family of systems has a
# folder with the rest.
set(family file_stamp.cpp files.cpp library.cpp locale.cpp notifier.cpp paths.cpp process.cpp
           terminal.cpp)
if(WIN32)
  list(APPEND family portable_executable.cpp win32.cpp)
  list(TRANSFORM family PREPEND src/windows/)
  set(system_libraries advapi32 ntdll shell32)
else()
  list(TRANSFORM family PREPEND src/posix/)
  set(system_libraries ${CMAKE_DL_LIBS})
endif()
warren_library(platform
  src/file_system.cpp src/files.cpp src/folders.cpp src/path.cpp src/process.cpp ${family})
target_link_libraries(warren_platform PUBLIC warren::schema PRIVATE ${system_libraries})
