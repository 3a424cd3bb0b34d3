# WebAssembly, with Emscripten, run by Node.js.
include("$ENV{EMSCRIPTEN}/cmake/Modules/Platform/Emscripten.cmake")
# Lua's errors are exceptions, and all of a program must agree on how those work.
set(CMAKE_C_FLAGS_INIT -fwasm-exceptions)
set(CMAKE_CXX_FLAGS_INIT -fwasm-exceptions)
include("${CMAKE_CURRENT_LIST_DIR}/prefix.cmake")
