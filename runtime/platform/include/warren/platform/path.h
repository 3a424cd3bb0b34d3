#pragma once

#include <compare>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace warren::platform {

#if defined(_WIN32)
inline constexpr bool kOnWindows = true;
#else
inline constexpr bool kOnWindows = false;
#endif

/// A path whose text is UTF-8 on every system, which that of `std::filesystem::path` is not. It
/// takes the system's separators, and gives forward slashes. Nothing here looks at the disk.
class Path {
 public:
  Path() = default;
  // NOLINTBEGIN(google-explicit-constructor)
  Path(std::string_view text);
  Path(const std::string& text) : Path(std::string_view{text}) {}
  Path(const char* text) : Path(std::string_view{text}) {}
  // NOLINTEND(google-explicit-constructor)
  static Path FromNative(std::filesystem::path native);

  std::string Text() const;
  const std::filesystem::path& Native() const { return native_; }

  bool IsEmpty() const { return native_.empty(); }
  bool IsAbsolute() const { return native_.is_absolute(); }
  /// Whether it starts with a drive or a separator.
  bool HasRoot() const { return native_.has_root_path(); }

  /// The path itself, when it is only a root.
  Path Parent() const { return FromNative(native_.parent_path()); }
  /// What follows the last separator, which is `Stem` and then `Extension`.
  std::string Name() const { return FromNative(native_.filename()).Text(); }
  std::string Stem() const { return FromNative(native_.stem()).Text(); }
  std::string Extension() const { return FromNative(native_.extension()).Text(); }
  /// The drive and the root, if it has them, and then each name.
  std::vector<std::string> Parts() const;

  /// Without `.`, and without `..` where a name comes before it.
  Path Normal() const { return FromNative(native_.lexically_normal()); }
  /// The way here from `base`. Empty if there is none, as from another drive.
  Path From(const Path& base) const { return FromNative(native_.lexically_relative(base.native_)); }
  /// The same, or the path itself if there is none.
  Path NearestFrom(const Path& base) const {
    return FromNative(native_.lexically_proximate(base.native_));
  }
  /// Whether it starts with `..`.
  bool LeadsUp() const { return !IsEmpty() && *native_.begin() == ".."; }

  /// Whether it is `folder`, or below it, as both are spelled.
  bool IsWithin(const Path& folder) const {
    const Path way = From(folder);
    return !way.IsEmpty() && !way.LeadsUp();
  }

  Path& operator/=(const Path& below) {
    native_ /= below.native_;
    return *this;
  }
  friend Path operator/(Path above, const Path& below) { return std::move(above /= below); }
  friend bool operator==(const Path& a, const Path& b) { return a.native_ == b.native_; }
  friend std::strong_ordering operator<=>(const Path& a, const Path& b) {
    return a.native_.compare(b.native_) <=> 0;
  }

 private:
  std::filesystem::path native_;
};

}  // namespace warren::platform
