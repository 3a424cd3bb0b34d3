warren_test(platform_test SOURCES files_test.cpp process_test.cpp LIBRARIES warren::platform)
