#pragma once

#include <gmock/gmock.h>

#include <map>
#include <random>
#include <string>

#include "warren/detail/dynamic_types.h"

namespace warren::test {

enum class Tables : std::uint8_t { kGenerated, kDynamic };

/// Runs a test on the types of sample.proto twice: as generated, and rebuilt at run time.
class SampleTest : public testing::TestWithParam<Tables> {
 protected:
  const TypeInfo& Type(const std::string& name);
  const TypeInfo& Everything() { return Type("Everything"); }

  /// The message that protoc makes of `text`, decoded by Warren.
  Value Parse(const std::string& text, const std::string& type = "Everything");

 private:
  const TypeInfo& Rebuild(const TypeInfo& generated);

  detail::DynamicTypes dynamic_;
  std::map<const TypeInfo*, const TypeInfo*> rebuilt_;
};

#define WARREN_SAMPLE_SUITE(Suite)                                                                \
  using Suite = SampleTest;                                                                       \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(Tables::kGenerated, Tables::kDynamic),        \
                           [](const testing::TestParamInfo<Tables>& tables) {                     \
                             return tables.param == Tables::kGenerated ? "Generated" : "Dynamic"; \
                           })

const FieldInfo& Field(const TypeInfo& type, std::string_view name);

/// What protoc makes of text, and of bytes, as a `type` of `file`. Text comes back on one line.
std::string ProtocEncode(const std::string& text, const std::string& type = "sample.Everything",
                         const std::string& file = "sample.proto");
std::string ProtocDecode(const std::string& bytes, const std::string& type = "sample.Everything",
                         const std::string& file = "sample.proto");

/// The value at `path`, which must exist.
Scalar At(ConstView message, std::string_view path);
std::size_t Count(ConstView message, std::string_view field);

/// The codes of the diagnostics, joined by spaces, each warning's followed by '?'.
std::string Codes(const Status& status);

/// Makes `edits` random changes, of few enough distinct values that they often coincide.
void Scramble(View message, std::mt19937& random, int edits);

inline Scalar Int(std::int64_t number) { return number; }
inline Scalar Uint(std::uint64_t number) { return number; }
inline Scalar Text(std::string text) { return text; }

}  // namespace warren::test
