#include "generator/wire_judge.h"

#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <gtest/gtest.h>

#include <limits>
#include <memory>
#include <random>

#include "warren/codec.h"
#include "warren/field_access.h"

namespace warren::test {
namespace {

namespace pb = google::protobuf;
using pb::FieldDescriptor;

void Store(pb::Message& m, const FieldDescriptor* f, const Scalar& value) {
  const pb::Reflection& r = *m.GetReflection();
  const auto put = [&]<class T>(void (pb::Reflection::*set)(pb::Message*, const FieldDescriptor*, T)
                                    const,
                                decltype(set) add, auto held) {
    (r.*(f->is_repeated() ? add : set))(&m, f, static_cast<T>(held));
  };
  using R = pb::Reflection;
  switch (f->cpp_type()) {
    case FieldDescriptor::CPPTYPE_BOOL:
      return put(&R::SetBool, &R::AddBool, std::get<bool>(value));
    case FieldDescriptor::CPPTYPE_INT32:
      return put(&R::SetInt32, &R::AddInt32, std::get<std::int64_t>(value));
    case FieldDescriptor::CPPTYPE_INT64:
      return put(&R::SetInt64, &R::AddInt64, std::get<std::int64_t>(value));
    case FieldDescriptor::CPPTYPE_UINT32:
      return put(&R::SetUInt32, &R::AddUInt32, std::get<std::uint64_t>(value));
    case FieldDescriptor::CPPTYPE_UINT64:
      return put(&R::SetUInt64, &R::AddUInt64, std::get<std::uint64_t>(value));
    case FieldDescriptor::CPPTYPE_FLOAT:
      return put(&R::SetFloat, &R::AddFloat, std::get<double>(value));
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return put(&R::SetDouble, &R::AddDouble, std::get<double>(value));
    case FieldDescriptor::CPPTYPE_ENUM:
      return put(&R::SetEnumValue, &R::AddEnumValue, std::get<std::int64_t>(value));
    default:
      const auto& text = std::get<std::string>(value);
      return f->is_repeated() ? r.AddString(&m, f, text) : r.SetString(&m, f, text);
  }
}

/// Fills libprotobuf's messages, within Warren's capacities, and notes each value's path.
class Filler {
 public:
  explicit Filler(std::uint64_t seed) : random_(seed) {}

  void Fill(pb::Message& message, const TypeInfo& type, const std::string& prefix) {
    const pb::Descriptor& descriptor = *message.GetDescriptor();
    ASSERT_EQ(type.fields.size(), static_cast<std::size_t>(descriptor.field_count()));
    std::map<const pb::OneofDescriptor*, std::uint64_t> choices;
    for (const FieldInfo& info : type.fields) {
      const FieldDescriptor* field = descriptor.FindFieldByNumber(static_cast<int>(info.number));
      ASSERT_NE(field, nullptr);
      const std::string path = prefix + std::string(field->name());
      // Trees branch faster than they end, so they are cut off.
      if (info.recursive && Below(kDeepestTree) < turns_) continue;
      turns_ += info.recursive ? 1 : 0;
      if (const pb::OneofDescriptor* oneof = field->real_containing_oneof()) {
        const auto choice = choices.try_emplace(oneof, Below(oneof->field_count() + 1)).first;
        if (choice->second == static_cast<std::uint64_t>(field->index_in_oneof())) {
          FillOne(message, field, info, path);
        }
      } else if (field->is_repeated()) {
        FillMany(message, field, info, path);
      } else if (field->is_required() || !field->has_presence() || Below(3) != 0) {
        FillOne(message, field, info, path);
      }
      turns_ -= info.recursive ? 1 : 0;
    }
  }

  std::vector<std::pair<std::string, Scalar>> expected;

 private:
  std::uint64_t Below(std::uint64_t limit) { return random_() % limit; }

  void FillMany(pb::Message& message, const FieldDescriptor* field, const FieldInfo& info,
                const std::string& path) {
    const std::uint64_t count = info.shape == FieldShape::kArray
                                    ? info.max_count
                                    : Below((info.max_count != 0 ? info.max_count : 4) + 1);
    for (std::uint64_t i = 0; i < count; ++i) {
      if (!field->is_map()) {
        FillOne(message, field, info, path + "[" + std::to_string(i) + "]");
        continue;
      }
      const pb::Descriptor& type = *field->message_type();
      const auto key_type = type.map_key()->cpp_type();
      const bool is_bool = key_type == FieldDescriptor::CPPTYPE_BOOL;
      if (is_bool && i > 1) break;
      // The keys descend, which is not the order that either side keeps them in.
      const std::uint64_t number = is_bool ? 1 - i : count - i;
      std::string text = std::to_string(number);
      Scalar key = static_cast<std::int64_t>(number);
      if (is_bool) {
        key = number == 1;
        text = number == 1 ? "true" : "false";
      } else if (key_type == FieldDescriptor::CPPTYPE_STRING) {
        key = text;
      } else if (IsUnsigned(*type.map_key())) {
        key = number;
      }
      pb::Message& entry = *message.GetReflection()->AddMessage(&message, field);
      Store(entry, type.map_key(), key);
      FillOne(entry, type.map_value(), info.message->fields[1], path + "[" + text + "]");
    }
  }

  void FillOne(pb::Message& message, const FieldDescriptor* field, const FieldInfo& info,
               const std::string& path) {
    if (field->message_type() == nullptr) {
      Store(message, field, expected.emplace_back(path, RandomScalar(*field, info)).second);
      return;
    }
    const pb::Reflection& reflection = *message.GetReflection();
    pb::Message& nested = field->is_repeated() ? *reflection.AddMessage(&message, field)
                                               : *reflection.MutableMessage(&message, field);
    if (info.kind != FieldKind::kEntity) return Fill(nested, *info.message, path + ".");
    const std::uint64_t bits = random_() | 1U;
    Store(nested, field->message_type()->field(0), bits);
    expected.emplace_back(path, Entity::FromBits(bits));
  }

  static bool IsUnsigned(const FieldDescriptor& field) {
    return field.cpp_type() == FieldDescriptor::CPPTYPE_UINT32 ||
           field.cpp_type() == FieldDescriptor::CPPTYPE_UINT64;
  }

  Scalar RandomScalar(const FieldDescriptor& field, const FieldInfo& info) {
    switch (field.cpp_type()) {
      case FieldDescriptor::CPPTYPE_BOOL:
        return Below(2) == 0;
      case FieldDescriptor::CPPTYPE_FLOAT:
        return double{RandomReal<float>()};
      case FieldDescriptor::CPPTYPE_DOUBLE:
        return RandomReal<double>();
      case FieldDescriptor::CPPTYPE_ENUM:
        if (info.enumeration->open && Below(3) == 0)
          return std::int64_t{static_cast<std::int32_t>(random_())};
        return std::int64_t{field.enum_type()
                                ->value(static_cast<int>(Below(field.enum_type()->value_count())))
                                ->number()};
      case FieldDescriptor::CPPTYPE_STRING:
        return RandomText(field.type() == FieldDescriptor::TYPE_STRING, info);
      default:
        const bool narrow = field.cpp_type() == FieldDescriptor::CPPTYPE_INT32 ||
                            field.cpp_type() == FieldDescriptor::CPPTYPE_UINT32;
        const int unused = 64 - std::min<int>(info.bits, narrow ? 32 : 64);
        constexpr std::uint64_t kTop = std::uint64_t{1} << 63U;
        const std::uint64_t choices[] = {0,        UINT64_MAX, kTop,
                                         kTop - 1, random_(),  random_() >> Below(64)};
        const std::uint64_t bits = choices[Below(std::size(choices))];
        if (IsUnsigned(field)) return bits >> unused;
        return static_cast<std::int64_t>(bits) >> unused;
    }
  }

  template <class Real>
  Real RandomReal() {
    using Limits = std::numeric_limits<Real>;
    const Real choices[] = {0, Limits::max(), Limits::denorm_min(), -Limits::infinity(),
                            static_cast<Real>(static_cast<std::int64_t>(random_())) / Real{7e12}};
    return choices[Below(std::size(choices))];
  }

  std::string RandomText(bool is_string, const FieldInfo& info) {
    const std::uint64_t room = info.max_size == 0 ? 200 : info.max_size - (is_string ? 1 : 0);
    const std::uint64_t size = info.fixed_length || Below(4) == 0 ? room : Below(room + 1);
    std::string text;
    while (text.size() < size) {
      if (is_string && text.size() + 3 <= size && Below(4) == 0) {
        text += "兎";
      } else {
        text += static_cast<char>(is_string ? 1 + Below(127) : Below(256));
      }
    }
    return text;
  }

  static constexpr std::uint64_t kDeepestTree = 5;

  std::mt19937_64 random_;
  /// How many recursive fields enclose the message that is being filled.
  std::uint64_t turns_ = 0;
};

/// The bytes that libprotobuf itself writes for what it reads from `bytes`.
std::string Canonical(const pb::Message& prototype, const std::string& bytes) {
  const std::unique_ptr<pb::Message> message(prototype.New());
  EXPECT_TRUE(message->ParseFromString(bytes));
  std::string canonical;
  pb::io::StringOutputStream stream(&canonical);
  pb::io::CodedOutputStream coded(&stream);
  coded.SetSerializationDeterministic(true);
  EXPECT_TRUE(message->SerializeToCodedStream(&coded));
  coded.Trim();
  return canonical;
}

void ExpectRoundTrip(const pb::Message& prototype, const TypeInfo& type, int seed) {
  SCOPED_TRACE(std::string(type.full_name) + ", seed " + std::to_string(seed));
  const std::unique_ptr<pb::Message> original(prototype.New());
  Filler filler(seed);
  filler.Fill(*original, type, "");
  const std::string bytes = original->SerializeAsString();

  Value value(type);
  const Status decoded = Decode(bytes, value);
  ASSERT_TRUE(decoded) << decoded.ToString();
  for (const auto& [path, scalar] : filler.expected) {
    const Result<Scalar> read = GetField(value, path);
    ASSERT_TRUE(read) << read.ToString();
    ASSERT_TRUE(*read == scalar) << path;
  }
  EXPECT_EQ(Canonical(prototype, Encode(value)), Canonical(prototype, bytes));
}

}  // namespace

void ExpectWireRoundTrips(const std::string& descriptor_set, std::span<const TypeInfo* const> types,
                          int rounds) {
  pb::FileDescriptorSet files;
  ASSERT_TRUE(files.ParseFromString(descriptor_set));
  pb::DescriptorPool pool;
  for (const pb::FileDescriptorProto& file : files.file()) ASSERT_NE(pool.BuildFile(file), nullptr);
  pb::DynamicMessageFactory factory(&pool);
  for (const TypeInfo* type : types) {
    const pb::Descriptor* descriptor = pool.FindMessageTypeByName(std::string(type->full_name));
    ASSERT_NE(descriptor, nullptr) << type->full_name;
    for (int seed = 0; seed < rounds && !testing::Test::HasFailure(); ++seed) {
      ExpectRoundTrip(*factory.GetPrototype(descriptor), *type, seed);
    }
  }
}

}  // namespace warren::test
