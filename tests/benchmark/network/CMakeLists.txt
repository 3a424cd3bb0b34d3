add_executable(warren_net_bench main.cpp)
warren_own_target(warren_net_bench)
set_target_properties(warren_net_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(warren_net_bench PRIVATE warren::net)
