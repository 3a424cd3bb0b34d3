target_sources(warren_core PRIVATE
  bygones.cpp
  entity_patch.cpp
  lineage.cpp
  merge.cpp
  node_contents.cpp
  node_match.cpp
  patch_check.cpp
  patch_targets.cpp
  prefab.cpp
  rebase.cpp
  rebase_components.cpp
  rebase_tree.cpp
  spawn.cpp
  spawn_plan.cpp
  template_library.cpp
  template_values.cpp)
