#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "session.h"
#include "warren/json.h"
#include "warren/world.h"

namespace warren::inspector {

/// One call of the API. A missing or unsuitable argument is recorded in `Faults`, and read as
/// something harmless, so a call reads all of its arguments and then checks once.
class Request {
 public:
  Request(Session& inspected, const Json& arguments)
      : session(inspected), world(inspected.world), arguments_(arguments) {}

  const Status& Faults() const { return faults_; }
  bool Has(std::string_view name) const;

  const Json& Any(std::string_view name);
  std::string_view Text(std::string_view name);
  bool Flag(std::string_view name);
  std::size_t Count(std::string_view name, std::size_t otherwise);
  /// Empty when it is absent.
  std::string_view TextIfAny(std::string_view name) { return Has(name) ? Text(name) : ""; }
  /// The same.
  std::span<const Json> List(std::string_view name);
  /// Exactly `count` finite numbers, unless it is absent.
  std::vector<float> Floats(std::string_view name, std::size_t count);
  /// One that exists.
  Entity GetEntity(std::string_view name = "entity");
  /// Null after a fault.
  const TypeInfo* Type(std::string_view name, TypeKind kind);

  Session& session;
  World& world;
  /// When a call sets this, it makes the reply, on a server thread and without the world.
  std::function<Result<Json>()> finish;

 private:
  void Expect(bool met, std::string_view name, std::string_view what);

  const Json& arguments_;
  Status faults_;
};

}  // namespace warren::inspector
