#pragma once

#include <string_view>

// The diagnostic codes of the template compiler; see docs/errors/templates.md.
namespace warren::authoring::code {

inline constexpr std::string_view kUnreadable = "W0201";
inline constexpr std::string_view kSyntax = "W0202";
inline constexpr std::string_view kUnknownField = "W0203";
inline constexpr std::string_view kUnknownType = "W0204";
inline constexpr std::string_view kUnknownConstant = "W0205";
inline constexpr std::string_view kUnknownTemplate = "W0206";
inline constexpr std::string_view kAmbiguous = "W0207";
inline constexpr std::string_view kLetterCase = "W0208";
inline constexpr std::string_view kDuplicate = "W0209";
inline constexpr std::string_view kShape = "W0210";
inline constexpr std::string_view kBadValue = "W0211";
inline constexpr std::string_view kOutOfRange = "W0212";
inline constexpr std::string_view kCapacity = "W0213";
inline constexpr std::string_view kShortList = "W0214";
inline constexpr std::string_view kExpression = "W0215";
inline constexpr std::string_view kDoubtfulText = "W0216";
inline constexpr std::string_view kMisplacedKey = "W0217";
inline constexpr std::string_view kNameClash = "W0218";
inline constexpr std::string_view kCycle = "W0219";
inline constexpr std::string_view kUnusableBase = "W0220";
inline constexpr std::string_view kNoMatch = "W0221";
inline constexpr std::string_view kBadReference = "W0222";
inline constexpr std::string_view kStillNeeded = "W0223";
inline constexpr std::string_view kModel = "W0224";
inline constexpr std::string_view kLostBone = "W0225";
inline constexpr std::string_view kLimit = "W0226";
inline constexpr std::string_view kSkipped = "W0230";
inline constexpr std::string_view kUnknownLastingName = "W0231";
inline constexpr std::string_view kNotEditable = "W0232";
inline constexpr std::string_view kChangedOnDisk = "W0233";
inline constexpr std::string_view kEditMisses = "W0234";
// As the codec reports it; see docs/errors/data.md.
inline constexpr std::string_view kNestedTooDeep = "W0309";
// As a world reports it; see docs/errors/world.md.
inline constexpr std::string_view kNameTaken = "W0425";
// As the Lua module reports it; see docs/errors/lua.md.
inline constexpr std::string_view kUnknownScript = "W0701";

}  // namespace warren::authoring::code
