warren_library(reload
  src/file_survey.cpp
  src/file_watcher.cpp
  src/layouts.cpp
  src/reloader.cpp
  src/system_library.cpp
  src/template_claims.cpp
  src/template_reloader.cpp)
warren_needs(reload warren::authoring)
target_link_libraries(warren_reload PUBLIC warren::core PRIVATE warren::authoring warren::platform)
