#pragma once

/// The diagnostics of live reload. docs/errors/reload.md explains each.
namespace warren::reload::code {

inline constexpr const char* kNotBetweenFrames = "W0550";
inline constexpr const char* kBadPaths = "W0551";
inline constexpr const char* kNoSources = "W0552";
inline constexpr const char* kTemplateClash = "W0553";
inline constexpr const char* kTemplateGone = "W0554";
inline constexpr const char* kIncomplete = "W0555";
inline constexpr const char* kOtherModule = "W0556";
inline constexpr const char* kLayoutDiffers = "W0557";
inline constexpr const char* kCannotLoad = "W0558";
inline constexpr const char* kSystemsAtFault = "W0559";

}  // namespace warren::reload::code
