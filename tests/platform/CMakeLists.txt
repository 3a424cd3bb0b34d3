warren_test(platform_test SOURCES files_test.cpp process_test.cpp LIBRARIES warren::platform)

if(EMSCRIPTEN)
  add_executable(page_files page_files.cpp)
  warren_own_target(page_files)
  target_link_libraries(page_files PRIVATE warren::platform)
  target_link_options(page_files PRIVATE -sNODERAWFS=0)
  add_test(NAME Files.ASaveThatAPageWouldLoseIsRefused COMMAND page_files)
endif()
