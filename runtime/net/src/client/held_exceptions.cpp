#include "client/held_exceptions.h"

#include <set>
#include <string>
#include <utility>

#include "codes.h"

namespace warren::net {
namespace {

std::string NameException([[maybe_unused]] const std::exception_ptr& thrown) {
#if defined(__cpp_exceptions)
  try {
    std::rethrow_exception(thrown);
  } catch (const std::exception& error) {
    return std::string("the exception '") + error.what() + "'";
  } catch (...) {
    return "an exception";
  }
#else
  return "an exception";
#endif
}

}  // namespace

void HeldExceptions::Hold(FunctionRef<void()> call) {
#if defined(__cpp_exceptions)
  try {
    call();
  } catch (...) {
    held_.push_back(std::current_exception());
  }
#else
  call();
#endif
}

void HeldExceptions::Rethrow() {
  if (held_.empty()) return;
  const std::exception_ptr first = held_.front();
  held_.erase(held_.begin());
  ReportAll();
  std::rethrow_exception(first);
}

void HeldExceptions::ReportAll() {
  std::set<std::string> said;
  for (const std::exception_ptr& thrown : std::exchange(held_, {})) {
    const auto [name, is_new] = said.insert(NameException(thrown));
    if (!is_new) continue;
    world_.Report(Error(Code::kLostException, *name,
                        " cannot reach the caller, because an earlier one does or the client is "
                        "being destroyed; catch it where it is thrown"));
  }
}

}  // namespace warren::net
