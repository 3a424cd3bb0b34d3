#include "base/exceptions.h"

#include <set>
#include <string>

#include "base/context.h"

namespace warren::detail {
namespace {

std::string Describe([[maybe_unused]] const std::exception_ptr& thrown) {
#if defined(__cpp_exceptions)
  try {
    std::rethrow_exception(thrown);
  } catch (const std::exception& error) {
    return Cat("the exception '", error.what(), "'");
  } catch (...) {
    return "an exception";
  }
#else
  return "an exception";
#endif
}

}  // namespace

void Exceptions::ReportAll() {
  const Thrown others(held_.begin() + static_cast<std::ptrdiff_t>(outer_count_), held_.end());
  held_.resize(outer_count_);
  std::set<std::string> said;  // A system may throw the same for every entity.
  for (const std::exception_ptr& thrown : others) {
    const auto [description, is_new] = said.insert(Describe(thrown));
    if (!is_new) continue;
    context_.Report(Error(Code::kUndeliveredException, *description,
                          " cannot reach the caller, because an earlier one does or a destructor "
                          "is running; catch it where it is thrown"),
                    nullptr);
  }
}

void Exceptions::ThrowFirst() {
  const auto place = held_.begin() + static_cast<std::ptrdiff_t>(outer_count_);
  const std::exception_ptr first = std::move(*place);
  held_.erase(place);
  ReportAll();
  std::rethrow_exception(first);
}

}  // namespace warren::detail
