warren_test(command_test
  SOURCES compat_test.cpp docs_test.cpp new_test.cpp stubs_test.cpp usage_test.cpp
  LIBRARIES warren_test_workspace)
