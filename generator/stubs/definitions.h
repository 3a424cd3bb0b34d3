#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "generator/model/model.h"

namespace warren::generator {

/// The hooks and `RuntimeData` that a project's C++ already specialises. It reads words, not C++:
/// comments and strings do not count, and a component must be named by its own name.
class Definitions {
 public:
  void Scan(std::string_view code);

  /// `what` is `RuntimeData` or a hook's name.
  bool Has(std::string_view what, const Message& component) const;

 private:
  struct Definition {
    std::string what;
    /// As written, so perhaps without its namespace.
    std::string type;
  };

  std::vector<Definition> found_;
};

}  // namespace warren::generator
