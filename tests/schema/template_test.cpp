#include "warren/template.h"

#include "sample_types.h"
#include "warren/envelope.h"
#include "warren/platform/files.h"

namespace warren::test {
namespace {

const char* const kFormat = "warren/formats/template.proto";

// Uses every field of the format. data/version1.vent holds it.
Template Tank() {
  const ComponentPatch gun = {.type = 1, .initial = {"i"}, .values = {{"a"}, {""}}};
  return {.name = "Tank",
          .aliases = {"core:tank"},
          .patch = {{{.components = {gun}, .events = {{.type = 2, .value = {"e"}}}},
                     {.parent = 0,
                      .target = NodeTarget::kChild,
                      .name = "flag",
                      .ordinal = 1,
                      .remove = true},
                     {.target = NodeTarget::kParent, .components = {{.type = 3, .remove = true}}}}},
          .type_names = {"game.Gun"}};
}

const char* const kTankText =
    R"(name: "Tank" aliases: "core:tank" )"
    R"(nodes { components { type: 1 initial: "i" values: "a" values: "" } )"
    R"(events { type: 2 value: "e" } } )"
    R"(nodes { parent: 0 target: CHILD name: "flag" ordinal: 1 remove: true } )"
    R"(nodes { target: PARENT components { type: 3 remove: true } } type_names: "game.Gun")";

std::string Seal(const std::string& payload, std::uint32_t version = 1) {
  return SealEnvelope({"VENT", version, ""}, payload);
}

std::string Payload(const std::string& text) {
  return ProtocEncode(text, "warren.formats.Template", kFormat);
}

TEST(VentFile, ProtocReadsWhatWarrenWrites) {
  EXPECT_THAT(ProtocDecode(EncodeTemplate(Tank()), "warren.formats.TemplateFile", kFormat),
              testing::StartsWith("magic: 1414415702 version: 1 payload { " +
                                  std::string(kTankText) + " } checksum: "));
}

TEST(VentFile, WarrenReadsWhatProtocWritesAndSkipsLaterAdditions) {
  EXPECT_EQ(*DecodeTemplate(Seal(Payload(kTankText) + "\x78\x01"), "Tank.vent"), Tank());
}

// The fixture was made with protoc and zlib. It must never be regenerated.
TEST(VentFile, Version1StaysReadable) {
  const std::string bytes =
      *platform::ReadFile(WARREN_SOURCE_DIR "/tests/schema/data/version1.vent", 1000);
  EXPECT_EQ(*DecodeTemplate(bytes, "version1.vent"), Tank());
}

TEST(VentFile, EveryTruncationAndEveryFlippedBitIsRefused) {
  const std::string bytes = EncodeTemplate(Tank());
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    EXPECT_EQ(Codes(DecodeTemplate(bytes.substr(0, at), "")), at < 5 ? "W0330" : "W0331") << at;
    for (int bit = 0; bit < 8; ++bit) {
      std::string flipped = bytes;
      flipped[at] = static_cast<char>(flipped[at] ^ (1 << bit));
      EXPECT_FALSE(DecodeTemplate(flipped, "")) << at << ':' << bit;
    }
  }
  EXPECT_EQ(Codes(DecodeTemplate(bytes + '\n', "")), "W0331");
}

TEST(VentFile, ANewerVersionAsksForAnUpgrade) {
  EXPECT_EQ(DecodeTemplate(Seal("", 2), "Tank.vent").ToString(),
            "Tank.vent: error: the compiled template has format version 2, but this Warren reads "
            "up to 1; upgrade Warren [W0332]\n");
}

TEST(VentFile, TheEntityLimitIsExact) {
  EXPECT_TRUE(DecodeTemplate(EncodeTemplate(Tank()), "", 3));
  EXPECT_EQ(Codes(DecodeTemplate(EncodeTemplate(Tank()), "", 2)), "W0333");
}

TEST(VentFile, AnIllFormedTreeIsRefusedDespiteAGoodChecksum) {
  for (const std::string& payload :
       {Payload("nodes { parent: 0 }"), Payload("nodes { parent: 1 } nodes { }"),
        Payload("nodes { } nodes { } nodes { parent: 0 }"), std::string("\x1A\x02\x10\x06"),
        std::string("\x18\x01"), std::string("\x1A\x05")}) {
    EXPECT_EQ(Codes(DecodeTemplate(Seal(payload), "")), "W0334");
  }
}

TEST(VentFile, ADeepChainNeedsNoStack) {
  Template chain;
  chain.patch.nodes.resize(100000);
  for (std::uint32_t i = 1; i < chain.patch.nodes.size(); ++i) chain.patch.nodes[i].parent = i - 1;
  EXPECT_TRUE(*DecodeTemplate(EncodeTemplate(chain), "") == chain);
}

}  // namespace
}  // namespace warren::test
