#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <string>

#if defined(__GLIBC__) || defined(__EMSCRIPTEN__)
#include <malloc.h>
#endif

// What tests ask of the system that they run on. One that asks for what it lacks is skipped.
namespace warren::test {

/// Ends the running test as skipped, from any depth.
[[noreturn]] inline void SkipTest(const std::string& why) {
  [&] { GTEST_SKIP() << why; }();
  throw testing::AssertionException({testing::TestPartResult::kSkip, "", 0, ""});
}

inline void NeedPosixShell() {
#if defined(_WIN32)
  SkipTest("it needs a POSIX shell");
#endif
}

inline void NeedThreads() {
#if defined(__EMSCRIPTEN__)
  SkipTest("it needs threads");
#endif
}

inline void NeedEnet() {
#if defined(WARREN_WITHOUT_ENET)
  SkipTest("it needs ENet");
#endif
}

inline void MakeLink(const std::filesystem::path& target, const std::filesystem::path& name) {
#if defined(_WIN32)
  SkipTest("Wine makes no symbolic links");
#elif defined(__EMSCRIPTEN__)
  if (std::filesystem::is_directory(name.parent_path() / target)) {
    SkipTest("Emscripten opens no linked folder");
  }
#endif
  std::filesystem::create_symlink(target, name);
}

/// A `T` of this thread's own. MinGW frees such a variable before it destroys it, so there it
/// leaks.
template <class T>
T& PerThread() {
#if defined(__MINGW32__)
  thread_local T& value = *new T();
#else
  thread_local T value;
#endif
  return value;
}

/// Has `setlocale` look for locales in that folder.
inline void UseLocalesIn([[maybe_unused]] const char* folder) {
#if defined(__GLIBC__)
  setenv("LOCPATH", folder, 1);
#else
  SkipTest("it needs a locale of glibc's");
#endif
}

/// The bytes that `malloc` has handed out.
inline std::size_t HeapInUse() {
#if defined(__GLIBC__)
  return mallinfo2().uordblks + mallinfo2().hblkhd;
#elif defined(__EMSCRIPTEN__)
  return mallinfo().uordblks;
#else
  SkipTest("it needs mallinfo");
#endif
}

}  // namespace warren::test
