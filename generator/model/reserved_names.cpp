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

// Object-like macros of the compilers, the C library and Warren. A function-like macro is harmless,
// because no generated name is followed by a bracket.
constexpr std::string_view kMacros =
    "i386 linux unix errno stdin stdout stderr NDEBUG NULL EOF WEOF BUFSIZ SEEK_SET SEEK_CUR "
    "SEEK_END EXIT_SUCCESS EXIT_FAILURE RAND_MAX NAN INFINITY HUGE_VAL M_E M_PI BIG_ENDIAN "
    "LITTLE_ENDIAN BYTE_ORDER CHAR_BIT CHAR_MIN CHAR_MAX INT_MIN INT_MAX UINT_MAX LONG_MIN "
    "LONG_MAX "
    "SIZE_MAX PATH_MAX NAME_MAX LINE_MAX FLT_MIN FLT_MAX DBL_MIN DBL_MAX INT8_MIN INT8_MAX "
    "INT16_MIN INT16_MAX INT32_MIN INT32_MAX INT64_MIN INT64_MAX UINT8_MAX UINT16_MAX UINT32_MAX "
    "UINT64_MAX EACCES EAGAIN EBUSY EDOM EEXIST EFAULT EINTR EINVAL EIO ENOENT ENOMEM EPERM EPIPE "
    "ERANGE ETIMEDOUT SIGABRT SIGINT SIGKILL SIGSEGV SIGTERM SERIAL RAYCASTER TRIGGERABLE";

}  // namespace

std::string EscapeName(std::string_view name) {
  static const std::unordered_set<std::string_view> kReserved = [] {
    std::unordered_set<std::string_view> words = {"std"};
    for (const std::string_view list : {kKeywords, kMacros}) {
      for (const std::string_view word : Split(list, " ")) words.insert(word);
    }
    return words;
  }();
  return Cat(name, kReserved.contains(name) ? "_" : "");
}

}  // namespace warren::generator
