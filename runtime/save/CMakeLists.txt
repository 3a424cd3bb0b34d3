warren_library(save src/save.cpp)
target_link_libraries(warren_save PUBLIC warren::core warren::save_format PRIVATE warren::platform)
