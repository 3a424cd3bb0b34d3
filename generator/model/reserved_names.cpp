#include <unordered_set>

#include "generator/model/cpp_names.h"
#include "generator/model/strings.h"

namespace warren::generator {
namespace {

constexpr std::string_view kKeywords =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t "
    "char32_t class compl concept const const_cast consteval constexpr constinit continue co_await "
    "co_return co_yield decltype default delete do double dynamic_cast else enum explicit export "
    "extern false float for friend goto if inline int long mutable namespace new noexcept not "
    "not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires "
    "return short signed sizeof static static_assert static_cast struct switch template this "
    "thread_local throw true try typedef typeid typename typeof union unsigned using virtual void "
    "volatile wchar_t while xor xor_eq";

// A function-like macro is harmless, because no generated name is followed by a bracket.
constexpr std::string_view kMacros[] = {
#include "generator/model/macro_names.inc"
};

}  // namespace

std::string EscapeName(std::string_view name) {
  static const std::unordered_set<std::string_view> kReserved = [] {
    std::unordered_set<std::string_view> words = {"std"};
    for (const std::string_view word : Split(kKeywords, " ")) words.insert(word);
    for (const std::string_view list : kMacros) {
      for (const std::string_view word : Split(list, " ")) words.insert(word);
    }
    return words;
  }();
  return Cat(name, kReserved.contains(name) ? "_" : "");
}

}  // namespace warren::generator
