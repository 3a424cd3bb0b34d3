warren_add_module(schema_samples PROTO_PATH proto PROTOS proto/sample.proto)
warren_own_target(schema_samples)

warren_test(schema_test
  SOURCES codec_test.cpp diagnostic_test.cpp field_access_test.cpp
          live_data_test.cpp portable_math_test.cpp sample_types.cpp schema_test.cpp template_test.cpp text_test.cpp
          value_patch_test.cpp
  LIBRARIES schema_samples warren_test_workspace)
target_compile_definitions(schema_test PRIVATE
  WARREN_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  WARREN_LOCALE_DIR="${CMAKE_CURRENT_BINARY_DIR}")

# Few machines have a decimal-comma locale installed. If this fails, the test that needs it skips.
if(NOT EXISTS ${CMAKE_CURRENT_BINARY_DIR}/comma/LC_NUMERIC)
  execute_process(COMMAND localedef -i de_DE -f ISO-8859-1 ${CMAKE_CURRENT_BINARY_DIR}/comma
                  OUTPUT_QUIET ERROR_QUIET)
endif()
