#include "values/json_parser.h"

#include <nlohmann/json.hpp>
#include <sstream>
#include <vector>

#include "codes.h"

namespace warren::inspector {
namespace {

constexpr std::size_t kDeepestBody = 64;

/// Builds a `Json` from the library's events. Its own tree would round numbers and sort keys.
class JsonBuilder final : public nlohmann::json::json_sax_t {
 public:
  Json TakeDocument() { return std::move(document_); }

  bool null() override { return Add({}); }
  bool boolean(bool value) override { return Add(value); }
  // The library calls this only for a number with a minus sign.
  bool number_integer(std::int64_t value) override {
    return Add(value == 0 ? Json::Number("-0") : Json(value));
  }
  bool number_unsigned(std::uint64_t value) override { return Add(value); }
  bool number_float(double /*value*/, const std::string& text) override {
    // The library has swapped the point for that of the game's locale.
    std::string digits = text;
    const std::size_t point = digits.find_first_not_of("0123456789+-eE");
    if (point != std::string::npos) digits[point] = '.';
    return Add(Json::Number(std::move(digits)));
  }
  bool string(std::string& text) override { return Add(text); }
  bool binary(binary_t& /*bytes*/) override { return false; }

  bool start_object(std::size_t /*size*/) override { return Open(Json::Object()); }
  bool key(std::string& text) override {
    open_.back().key = std::move(text);
    return true;
  }
  bool end_object() override { return Close(); }
  bool start_array(std::size_t /*size*/) override { return Open(Json::Array()); }
  bool end_array() override { return Close(); }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    return false;
  }

 private:
  struct Container {
    Json value;
    /// Of the member that is being read.
    std::string key = {};
  };

  bool Add(Json value) {
    if (open_.empty()) {
      document_ = std::move(value);
    } else {
      open_.back().value.Set(open_.back().key, std::move(value));
    }
    return true;
  }
  bool Open(Json empty) {
    open_.push_back({std::move(empty)});
    return open_.size() <= kDeepestBody;
  }
  bool Close() {
    Json whole = std::move(open_.back().value);
    open_.pop_back();
    return Add(std::move(whole));
  }

  std::vector<Container> open_;
  Json document_;
};

Diagnostic NotJson(std::size_t byte) {
  return Error(Code::kMalformed, "the body is not JSON in UTF-8, or nests more than ", kDeepestBody,
               " deep, near byte ", byte);
}

}  // namespace

Result<Json> ParseJson(std::string_view text) {
  // The library would pass over a byte order mark, and take a zero byte for the end.
  if (text.starts_with("\xEF\xBB\xBF")) return NotJson(0);
  if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos)
    return NotJson(zero);

  // A stream knows where the reading stopped, also when it was the builder that stopped it.
  std::istringstream stream{std::string(text)};
  if (JsonBuilder builder; nlohmann::json::sax_parse(stream, &builder))
    return builder.TakeDocument();
  stream.clear();
  return NotJson(static_cast<std::size_t>(stream.tellg()));
}

}  // namespace warren::inspector
