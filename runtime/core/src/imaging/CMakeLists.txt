target_sources(warren_core PRIVATE
  capture.cpp
  capture_events.cpp
  capture_templates.cpp
  headroom.cpp
  kept_data.cpp
  restore.cpp
  runtime_state.cpp
  template_link.cpp
  tree_builder.cpp)
