#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "warren/detail/term_spec.h"
#include "warren/function_ref.h"
#include "warren/module.h"
#include "warren/patch.h"
#include "warren/result.h"
#include "warren/system_report.h"

// System manifests, whose format is in warren/formats/manifest.proto.
namespace warren::detail {

inline constexpr std::string_view kManifestMagic = "warren-systems";
inline constexpr std::uint32_t kManifestVersion = 2;

/// The `main` of the program that `warren_add_manifest` builds. Its one argument is the file.
int WriteManifestMain(Module module, int argc, char** argv);

struct ManifestSystem {
  enum class Scope : std::uint8_t { kEntities, kRoot, kWorld };
  struct Condition {
    /// Full names. The marker is set for the two lookups that take one.
    std::string component = {};
    std::string marker = {};
    Source source = Source::kSelf;
    bool excluded = false;
    bool changed = false;
  };

  std::string name = {};
  Scope scope = Scope::kEntities;
  std::vector<Condition> conditions = {};
  /// The conditions that follow links, as they are spelled. Only play can settle them.
  std::vector<std::string> linked_conditions = {};
};

/// `World::Explain` for each node of `spawned`, in a world that has only the systems' conditions.
/// Its root has the components of the first node of `root`, if there is one.
Status ExplainOffline(std::span<const ManifestSystem> systems, const Patch& spawned,
                      const Patch& root,
                      FunctionRef<void(std::size_t, const std::vector<SystemVerdict>&)> visit);

}  // namespace warren::detail
