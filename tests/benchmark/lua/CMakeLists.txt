add_executable(lua_benchmark main.cpp)
warren_own_target(lua_benchmark)
set_target_properties(lua_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(lua_benchmark PRIVATE stage)
