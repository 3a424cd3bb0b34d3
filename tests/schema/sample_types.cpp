#include "sample_types.h"

#include <sstream>

#include "generator/workspace.h"
#include "sample.warren.h"
#include "warren/fields.h"
#include "warren/platform/process.h"
#include "warren/text.h"

namespace warren::test {
namespace {

std::string RunProtoc(const std::string& arguments, const std::string& input) {
  const Workspace folder;
  folder.Write("in", input);
  // protoc warns of missing required fields, which most inputs here leave out on purpose.
  const std::string command =
      Cat("\"", ProtocPath(), "\" \"-I", SourcePath("proto").string(), "\" \"-I",
          SourcePath("tests/schema/proto").string(), "\" ", arguments, " <\"", folder.Path("in"),
          "\" >\"", folder.Path("out"), "\"");
  EXPECT_TRUE(platform::RunCommand(command, {}, folder.Path("log"))) << folder.Read("log");
  return folder.Read("out");
}

// The patch that gives a field the value that it has in `defaults`.
ValuePatch DefaultPatch(ConstView defaults, const FieldInfo& field) {
  ValuePatch patch;
  const auto write = [&](const void* value) {
    if (field.kind == FieldKind::kMessage) {
      patch.Edit(field, Diff({}, {*field.message, value}));
    } else {
      patch.Set(field, ReadScalar(field, value));
    }
  };
  if (field.shape == FieldShape::kOptional || field.shape == FieldShape::kOneof) {
    write(ValueAddress(defaults, field));
  } else {
    ForEachValue(defaults, field, write);
  }
  return patch;
}

Scalar RandomScalar(const FieldInfo& field, std::mt19937& random) {
  const std::uint64_t small = random() % 3;
  const bool extreme = random() % 4 == 0;
  switch (field.kind) {
    case FieldKind::kBool:
      return small == 0;
    case FieldKind::kFloat:
    case FieldKind::kDouble:
      return static_cast<double>(small) * (extreme ? -0.1 : 0.5);
    case FieldKind::kEnum:
      return Int(field.enumeration->values[small].number);
    case FieldKind::kString:
    case FieldKind::kBytes:
      if (field.fixed_length) return std::string(field.max_size, static_cast<char>(small));
      return std::string(extreme && field.max_size == 0 ? 200 : small, 'x');
    case FieldKind::kEntity:
      return Entity::FromBits(small);
    case FieldKind::kUInt32:
    case FieldKind::kUInt64:
    case FieldKind::kFixed32:
    case FieldKind::kFixed64:
      return extreme ? UINT64_MAX >> (64U - field.bits) : small;
    default:
      return Int(extreme ? INT64_MIN >> (64U - field.bits) : static_cast<std::int64_t>(small));
  }
}

ValuePatch RandomEdit(const TypeInfo& type, std::mt19937& random) {
  const FieldInfo& field = type.fields[random() % type.fields.size()];
  ValuePatch patch;
  if (random() % 5 == 0) {
    patch.Clear(field);
  } else if (field.kind != FieldKind::kMessage) {
    patch.Set(field, RandomScalar(field, random));
  } else {
    patch.Edit(field, {RandomEdit(*field.message, random).bytes +
                       RandomEdit(*field.message, random).bytes});
  }
  return patch;
}

}  // namespace

const TypeInfo& SampleTest::Type(const std::string& name) {
  const std::map<std::string, const TypeInfo*> generated = {
      {"Everything", &TypeOf<sample::Everything>()},
      {"Scalars", &TypeOf<sample::Scalars>()},
      {"Part", &TypeOf<sample::Part>()},
      {"Burn", &TypeOf<sample::Burn>()}};
  return GetParam() == Tables::kGenerated ? *generated.at(name) : Rebuild(*generated.at(name));
}

const TypeInfo& SampleTest::Rebuild(const TypeInfo& generated) {
  if (rebuilt_.contains(&generated)) return *rebuilt_[&generated];
  const Value defaults(generated);
  std::vector<FieldInfo> fields(generated.fields.begin(), generated.fields.end());
  std::vector<ValuePatch> patches;
  for (FieldInfo& field : fields) {
    patches.push_back(DefaultPatch(defaults, field));
    if (field.message != nullptr) field.message = &Rebuild(*field.message);
    field.layout = {};
  }
  TypeInfo description = generated;
  if (generated.base != nullptr) description.base = &Rebuild(*generated.base);
  return *(rebuilt_[&generated] = *dynamic_.AddType(description, fields, patches));
}

Value SampleTest::Parse(const std::string& text, const std::string& type) {
  Value value(Type(type));
  EXPECT_EQ(Decode(ProtocEncode(text, "sample." + type), value).ToString(), "");
  return value;
}

const FieldInfo& Field(const TypeInfo& type, std::string_view name) {
  for (const FieldInfo& field : type.fields) {
    if (field.name == name) return field;
  }
  ADD_FAILURE() << "no field " << name;
  return type.fields.front();
}

std::string ProtocEncode(const std::string& text, const std::string& type,
                         const std::string& file) {
  return RunProtoc("--encode=" + type + ' ' + file, text);
}

std::string ProtocDecode(const std::string& bytes, const std::string& type,
                         const std::string& file) {
  std::istringstream words(RunProtoc("--decode=" + type + ' ' + file, bytes));
  std::string line;
  for (std::string word; words >> word;) line += (line.empty() ? "" : " ") + word;
  return line;
}

Scalar At(ConstView message, std::string_view path) { return *GetField(message, path); }

std::size_t Count(ConstView message, std::string_view field) {
  return CountValues(message, Field(*message.type, field));
}

std::string Codes(const Status& status) {
  std::string codes;
  for (const Diagnostic& diagnostic : status.Diagnostics()) {
    codes += (codes.empty() ? "" : " ") + diagnostic.code;
    if (diagnostic.severity == Severity::kWarning) codes += '?';
  }
  return codes;
}

void Scramble(View message, std::mt19937& random, int edits) {
  for (int i = 0; i < edits; ++i) {
    // An edit can fail only by overfilling a list.
    const std::string codes = Codes(Apply(RandomEdit(*message.type, random), message));
    EXPECT_TRUE(codes.empty() || codes == "W0303") << codes;
  }
}

}  // namespace warren::test
