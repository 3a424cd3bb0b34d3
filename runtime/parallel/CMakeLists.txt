find_package(TBB CONFIG QUIET)
if(NOT TBB_FOUND)
  message(STATUS "Warren: oneTBB was not found, so warren::parallel is left out")
  return()
endif()

warren_library(parallel src/tbb_executor.cpp)
warren_needs(parallel TBB)
target_link_libraries(warren_parallel PUBLIC warren::core PRIVATE TBB::tbb)
