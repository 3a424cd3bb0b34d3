#include "warren/text.h"

#include <clocale>
#include <cstdlib>

#include "platform/host.h"
#include "sample.warren.h"
#include "sample_types.h"
#include "warren/detail/words.h"
#include "warren/envelope.h"

namespace warren::test {
namespace {

TEST(Utf8, RefusesOverlongFormsSurrogatesAndCutSequences) {
  for (const char* text : {"", "plain", "é", "\xEF\xBF\xBF", "\xF4\x8F\xBF\xBF"}) {
    EXPECT_TRUE(IsValidUtf8(text)) << text;
  }
  for (const char* text : {"\x80", "\xC0\x80", "\xC3", "\xC3x", "\xE0\x9F\xBF", "\xED\xA0\x80",
                           "\xF0\x8F\xBF\xBF", "\xF4\x90\x80\x80", "\xFF"}) {
    EXPECT_FALSE(IsValidUtf8(text)) << testing::PrintToString(text);
  }
}

TEST(Suggestions, NameTheNearestCandidateOrNone) {
  const std::string_view names[] = {"speed", "spread", "y", "fRateOfFire"};
  EXPECT_EQ(DidYouMean("fRateOfFlre", names), "; did you mean 'fRateOfFire'?");
  EXPECT_EQ(DidYouMean("SPEDE", names), "; did you mean 'speed'?");
  EXPECT_EQ(DidYouMean("armour", names), "");
  EXPECT_EQ(DidYouMean("q", names), "");
}

TEST(Suggestions, FindAPathByItsLastSegment) {
  const std::string_view names[] = {"Monsters", "monsters/Monster", "monsters/Rat", "kept/Rat",
                                    "Axe"};
  EXPECT_EQ(DidYouMean("Monster", names), "; did you mean 'monsters/Monster'?");
  EXPECT_EQ(DidYouMean("foes/Monstre", names), "; did you mean 'monsters/Monster'?");
  EXPECT_EQ(DidYouMean("monstrs/Rat", names), "; did you mean 'monsters/Rat'?");
  EXPECT_EQ(DidYouMean("weapons/Axe", names), "; did you mean 'Axe'?");
  EXPECT_EQ(DidYouMean("weapons/", names), "");
}

TEST(Words, AreSplitWithTheEmptyOnesAndTrimmed) {
  using Pieces = std::vector<std::string_view>;
  EXPECT_EQ(detail::Split("::a::b:c::", "::"), (Pieces{"", "a", "b:c", ""}));
  EXPECT_EQ(detail::Split("", "/"), Pieces{""});
  EXPECT_EQ(detail::Trim(" \ta b\r\n"), "a b");
  EXPECT_EQ(detail::Trim(" \n"), "");
}

TEST(Letters, CompareWithoutCase) {
  EXPECT_TRUE(EqualIgnoringCase("Tank", "tANK"));
  EXPECT_FALSE(EqualIgnoringCase("Tank", "Tanks"));
  EXPECT_FALSE(EqualIgnoringCase("[", "{"));
}

TEST(Crc32, GivesTheStandardCheckValue) {
  EXPECT_EQ(Crc32(""), 0U);
  EXPECT_EQ(Crc32("123456789"), 0xCBF43926U);
}

TEST(Numbers, AreTheSameUnderADecimalCommaLocale) {
  sample::Everything value;
  value.many = {1234.5};
  const auto observe = [&] {
    return FormatNumber(0.1F) + ' ' + FormatNumber(1234.5) + ' ' +
           SetField(value, "ratio", 0.25).ToString() + Encode(value);
  };
  const std::string expected = observe();
  EXPECT_THAT(expected, testing::StartsWith("0.1 1234.5 error: sample.Everything.ratio must be at "
                                            "most 0.1, but is given 0.25"));
  test::UseLocalesIn(WARREN_LOCALE_DIR);
  if (std::setlocale(LC_NUMERIC, "comma") == nullptr) GTEST_SKIP() << "the locale was not built";
  EXPECT_EQ(std::to_string(0.5), "0,500000");
  EXPECT_EQ(observe(), expected);
  std::setlocale(LC_NUMERIC, "C");
}

}  // namespace
}  // namespace warren::test
