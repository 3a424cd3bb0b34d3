#include "base/errors.h"

#include <cstdio>
#include <cstdlib>

#include "warren/detail/binder.h"
#include "warren/detail/component_ops.h"

namespace warren::detail {
namespace {

std::string_view Describe(Entity entity) {
  return entity ? "an entity that does not exist" : "a null entity";
}

}  // namespace

void Abort(const std::string& message) {
  static_cast<void>(std::fprintf(stderr, "%s\n", message.c_str()));
  std::abort();
}

Diagnostic StaleHandle(std::string_view call, Entity entity) {
  return Error(Code::kStaleHandle, call, " was given ", Describe(entity),
               "; check the handle first");
}

Diagnostic StaleEventTarget(const TypeInfo& event, Entity entity) {
  return AsWarning(Error(Code::kStaleHandle, "event ", event.full_name, " was sent to ",
                         Describe(entity), ", and is dropped; check the handle first"));
}

Diagnostic RootIsFixed(std::string_view call) {
  return Error(Code::kRootIsFixed, call,
               " was given the root, which always exists and has no parent");
}

Diagnostic Cycle(std::string_view call, bool under_itself) {
  return Error(Code::kCycle, call, " would put an entity under ",
               under_itself ? "itself" : "its own descendant",
               "; choose a parent outside its subtree");
}

Diagnostic UnknownType(const TypeInfo& type) {
  return Error(Code::kUnknownType, "this world has no component ", type.full_name,
               "; give it the module that declares the type, or add that module to DEPENDS");
}

Diagnostic MisplacedRuntimeData(const TypeInfo& type) {
  return Error(Code::kMisplacedRuntimeData, "the RuntimeData of ", type.full_name,
               " is specialised where its generated code cannot see it; move it to the header "
               "that the schema's (nanopb_fileopt).include option names");
}

void CheckRuntimeData(const TypeInfo& type, std::size_t stored_size) {
  const ComponentOps* ops = type.layout.component;
  if (ops == nullptr || ops->stored_size != stored_size)
    Abort(MisplacedRuntimeData(type).ToString());
}

void AbortOnMisuse(const TypeInfo& type, const char* message) noexcept {
  Abort(Cat("warren: ", type.full_name, " ", message));
}

}  // namespace warren::detail
