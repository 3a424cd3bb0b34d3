#include "warren/detail/dynamic_types.h"

#include <deque>
#include <optional>
#include <string>

#include "decoder.h"
#include "dynamic_layout.h"
#include "warren/detail/codec/lifetime.h"
#include "warren/errors.h"

namespace warren::detail {
namespace {

struct DynamicType : TypeInfo {
  std::vector<FieldInfo> own_fields;
  std::optional<Value> own_defaults;
};

const void* DynamicDefaults(const TypeInfo& type) {
  return static_cast<const DynamicType&>(type).own_defaults->Data();
}

Value ZeroOf(const TypeInfo& type) {
  std::vector<std::max_align_t> memory(type.layout.size / sizeof(std::max_align_t) + 1);
  ConstructZero(type, memory.data());
  Value zero(ConstView(type, memory.data()));
  Destroy(type, memory.data());
  return zero;
}

Status SetDefaults(DynamicType& type, std::span<const ValuePatch> patches,
                   const DecodeOptions& options) {
  // The patches are applied to a copy, since a clear in one reads the defaults.
  Value defaults = type.own_defaults.emplace(ZeroOf(type));
  Status status;
  for (std::size_t i = 0; i < patches.size() && i < type.fields.size(); ++i) {
    status.Add(Decoder(options, Decoder::Input::kPatch).Merge(patches[i].bytes, defaults));
    MarkAbsent(type.fields[i], defaults.Data());
  }
  type.own_defaults = std::move(defaults);
  return status;
}

}  // namespace

// Deques, so that nothing moves as more is added.
struct DynamicTypes::Storage {
  Storage() = default;
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  // Destroying a type's defaults reads the tables of other types.
  ~Storage() {
    for (DynamicType& type : types) type.own_defaults.reset();
  }

  std::deque<std::string> texts;
  std::deque<std::vector<std::string_view>> name_lists;
  std::deque<std::vector<const TypeInfo*>> type_lists;
  std::deque<std::vector<const EnumInfo*>> enum_lists;
  std::deque<std::vector<EnumValueInfo>> enum_values;
  std::deque<EnumInfo> enums;
  std::deque<DynamicType> types;
  std::deque<FileInfo> files;
};

DynamicTypes::DynamicTypes() : storage_(std::make_unique<Storage>()) {}
DynamicTypes::DynamicTypes(DynamicTypes&& other) noexcept = default;
DynamicTypes& DynamicTypes::operator=(DynamicTypes&& other) noexcept = default;
DynamicTypes::~DynamicTypes() = default;

std::string_view DynamicTypes::Keep(std::string_view text) {
  return text.empty() ? std::string_view() : storage_->texts.emplace_back(text);
}

std::span<const std::string_view> DynamicTypes::Keep(std::vector<std::string_view> kept_names) {
  return storage_->name_lists.emplace_back(std::move(kept_names));
}

std::span<const TypeInfo* const> DynamicTypes::Keep(std::vector<const TypeInfo*> types) {
  return storage_->type_lists.emplace_back(std::move(types));
}

const EnumInfo& DynamicTypes::AddEnum(const EnumInfo& description,
                                      std::vector<EnumValueInfo> values) {
  EnumInfo& info = storage_->enums.emplace_back(description);
  info.values = storage_->enum_values.emplace_back(std::move(values));
  return info;
}

TypeInfo* DynamicTypes::Declare() { return &storage_->types.emplace_back(); }

Result<TypeInfo*> DynamicTypes::AddType(const TypeInfo& description, std::vector<FieldInfo> fields,
                                        std::span<const ValuePatch> defaults,
                                        const DecodeOptions& options, TypeInfo* declared) {
  TypeLayout layout;
  if (!LayOut(fields, layout)) {
    return Error("W0323", description.full_name,
                 " would take more than 256 MiB; make its fields smaller");
  }
  layout.defaults = &DynamicDefaults;
  auto& type = static_cast<DynamicType&>(declared != nullptr ? *declared : *Declare());
  type = {description, std::move(fields), {}};
  if (type.id == 0) type.id = TypeIdOf(type.full_name);
  type.fields = type.own_fields;
  type.layout = layout;
  Status status = SetDefaults(type, defaults, options);
  if (status) return {&type};
  return status;
}

const FileInfo& DynamicTypes::AddFile(std::string_view name, std::vector<const TypeInfo*> types,
                                      std::vector<const EnumInfo*> enums) {
  return storage_->files.emplace_back(FileInfo{
      Keep(name), Keep(std::move(types)), storage_->enum_lists.emplace_back(std::move(enums))});
}

}  // namespace warren::detail
