#include "generator/same_tables.h"

#include <gtest/gtest.h>

#include <sstream>

#include "warren/codec.h"
#include "warren/value_patch.h"

namespace warren::test {
namespace {

template <class... Values>
void Put(std::ostream& out, const Values&... values) {
  ((out << values << ' '), ...);
}

void Describe(std::ostream& out, const TypeInfo& type);

void Describe(std::ostream& out, const EnumInfo& info) {
  Put(out, info.full_name, info.name, info.flags, info.open, info.doc.english, info.doc.japanese);
  for (const EnumValueInfo& value : info.values) {
    Put(out, value.name, value.number, value.doc.english, value.doc.japanese);
  }
}

void Describe(std::ostream& out, const FieldInfo& f) {
  Put(out, "\n", f.name, f.number, static_cast<int>(f.kind), static_cast<int>(f.shape), +f.bits,
      f.oneof, f.max_count, f.max_size, f.fixed_length, f.has_min, f.has_max, f.min, f.max,
      f.precision, f.owner_only, f.transient, f.state, f.model, f.recursive, f.doc.english,
      f.doc.japanese);
  for (const std::string_view name : f.renamed_from) Put(out, name);
  if (f.enumeration != nullptr) Describe(out, *f.enumeration);
  if (f.message != nullptr) Put(out, f.message->full_name);
  if (f.shape == FieldShape::kMap) Describe(out, *f.message);
}

void Describe(std::ostream& out, const TypeInfo& t) {
  Put(out, t.full_name, t.name, t.id, static_cast<int>(t.kind), t.built_in, t.multi, t.sparse,
      t.transient, t.indivisible, t.replicate, t.from_client, t.owner_only, t.input, t.lua_generate,
      t.lua_send, t.lua_receive, t.doc.english, t.doc.japanese,
      t.base != nullptr ? t.base->full_name : "");
  for (const TypeInfo* needed : t.needs) Put(out, needed->full_name);
  for (const std::string_view name : t.renamed_from) Put(out, name);
  for (const NumberRange& range : t.reserved) Put(out, range.first, range.last);
  for (const FieldInfo& field : t.fields) Describe(out, field);
  Put(out, "\ndefaults", testing::PrintToString(Encode(Value(t))));
  // The default of an absent field shows once the field is present.
  for (const FieldInfo& field : t.fields) {
    if (field.kind != FieldKind::kMessage || field.shape == FieldShape::kArray) continue;
    ValuePatch patch;
    patch.Edit(field, {});
    Value value(t);
    Put(out, Apply(patch, value).ToString(), testing::PrintToString(Encode(value)));
  }
  for (const FieldInfo& field : t.fields) {
    const Result<Scalar> scalar = GetField(Value(t), field.name);
    Put(out, scalar ? testing::PrintToString(*scalar) : "-");
  }
}

std::string Description(const TypeInfo& type) {
  std::ostringstream out;
  Describe(out, type);
  return out.str();
}

}  // namespace

void ExpectSameTables(std::span<const FileInfo* const> generated, const Schema& loaded) {
  for (const FileInfo* file : generated) {
    for (const TypeInfo* type : file->types) {
      const TypeInfo* twin = loaded.Find(type->id);
      ASSERT_NE(twin, nullptr) << type->full_name;
      EXPECT_EQ(Description(*type), Description(*twin));
    }
  }
}

}  // namespace warren::test
