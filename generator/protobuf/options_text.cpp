#include "generator/protobuf/options_text.h"

#include <google/protobuf/compiler/parser.h>
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/text_format.h>

#include <algorithm>
#include <memory>

#include "generator/model/strings.h"
#include "generator/protobuf/text_error.h"
#include "generator/protobuf/value_reader.h"
#include "warren/text.h"

namespace warren::generator {
namespace {

namespace pb = google::protobuf;

/// Warren's own `nanopb.proto`, which a schema need not import to have an `.options` file.
class NanopbSchema {
 public:
  NanopbSchema() {
    pb::FileDescriptorProto imported;
    pb::FileDescriptorProto::descriptor()->file()->CopyTo(&imported);
    pool_.BuildFile(imported);

    const auto files = BuiltInFiles();
    const std::string_view text =
        std::ranges::find(files, "nanopb.proto", &BuiltInFile::name)->text;
    pb::io::ArrayInputStream input(text.data(), static_cast<int>(text.size()));
    FirstTextError ignored;
    pb::io::Tokenizer tokens(&input, &ignored);
    pb::FileDescriptorProto file;
    pb::compiler::Parser().Parse(&tokens, &file);
    file.set_name("nanopb.proto");
    options_ = factory_.GetPrototype(pool_.BuildFile(file)->FindMessageTypeByName("NanoPBOptions"));
  }

  std::unique_ptr<pb::Message> NewOptions() const {
    return std::unique_ptr<pb::Message>(options_->New());
  }

 private:
  pb::DescriptorPool pool_;
  pb::DynamicMessageFactory factory_;
  const pb::Message* options_;
};

/// Protobuf reports some faults at the token after the word that it quotes.
void ReportTextError(const FirstTextError& error, const std::string& text, Place place,
                     Report& report) {
  const std::vector<std::string_view> parts = Split(error.text, "\"");
  std::string message = Cat("the options cannot be read: ", error.text);
  std::string_view word;
  if (parts.size() == 5 && parts[2] == " has no field named ") {
    word = parts[3];
    std::vector<std::string_view> names;
    for (const NanopbOption& option : NanopbOptions()) names.push_back(option.name);
    message = Cat("there is no option '", word, "'", DidYouMean(word, names));
  } else if (parts.size() == 5 && parts[0].starts_with("Unknown enumeration value")) {
    word = parts[1];
    if (parts[3] == "int_size") message += "; write 8, 16, 32 or 64";
  } else if (parts.size() == 5 && parts[0].starts_with("Invalid value for boolean")) {
    word = parts[3];
    message += "; write true or false";
  } else {
    message += "; write each as name:value, with text in quotes";
  }
  place.column = error.column;
  int column = 0;
  for (std::size_t i = 0; !word.empty() && i < text.size() && column < error.column; ++i) {
    if (text.compare(i, word.size(), word) == 0) place.column = column;
    column += text[i] == '\t' ? 8 - column % 8 : 1;
  }
  place.end_column = place.column + std::max(static_cast<int>(word.size()), 1);
  report.Error("W0110", place, std::move(message));
}

}  // namespace

std::optional<std::vector<Option>> ParseOptionsText(const std::string& text, const Source& source,
                                                    int line, Report& report) {
  static const NanopbSchema kSchema;
  const std::unique_ptr<pb::Message> parsed = kSchema.NewOptions();
  FirstTextError error;
  pb::TextFormat::ParseInfoTree mentions;
  pb::TextFormat::Parser parser;
  parser.RecordErrorsTo(&error);
  parser.WriteLocationsTo(&mentions);
  // As in nanopb, merging lets a line give an option twice.
  if (!parser.MergeFromString(text, parsed.get()) || !error.text.empty()) {
    ReportTextError(error, text, {&source, line}, report);
    return {};
  }
  std::vector<Option> options;
  ReadOptionGroup(*parsed, options, [&](const pb::FieldDescriptor& field, int index) {
    auto range = mentions.GetLocationRange(&field, field.is_repeated() ? index : -1);
    // A list in brackets has one place for all its values.
    if (range.start.line < 0) range = mentions.GetLocationRange(&field, 0);
    return Place{&source, line, range.start.column, range.end.column};
  });
  return options;
}

}  // namespace warren::generator
