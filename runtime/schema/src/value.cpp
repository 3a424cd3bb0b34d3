#include "warren/value.h"

#include <new>
#include <utility>

#include "warren/detail/codec/lifetime.h"
#include "warren/detail/codec/slots.h"
#include "warren/fields.h"

namespace warren {
namespace {

void* Allocate(const TypeInfo& type) {
  return ::operator new(type.layout.size, static_cast<std::align_val_t>(type.layout.alignment));
}

void Free(const TypeInfo& type, void* data) {
  ::operator delete(data, static_cast<std::align_val_t>(type.layout.alignment));
}

// An event may be the base of another, whose fields can live in its tail padding.
bool MayShareItsPadding(const TypeInfo& type) { return type.kind == TypeKind::kEvent; }

// `from` is no part of `to`.
void Overwrite(View to, ConstView from) {
  if (MayShareItsPadding(*to.type)) {
    for (const FieldInfo& field : to.type->fields) detail::CopyField(field, to.data, from.data);
  } else {
    detail::Destroy(*to.type, to.data);
    detail::CopyConstruct(*to.type, to.data, from.data);
  }
}

}  // namespace

namespace detail {

void CopyConstruct(const TypeInfo& type, void* to, const void* from) {
  if (type.layout.lifetime != nullptr) {
    type.layout.lifetime->copy_construct(type, to, from);
  } else if (!type.layout.empty) {
    std::memcpy(to, from, type.layout.size);
  }
}

void Destroy(const TypeInfo& type, void* value) {
  if (type.layout.lifetime != nullptr) type.layout.lifetime->destroy(type, value);
}

Draft::Draft(ConstView original) {
  const TypeInfo& type = *original.type;
  const bool small =
      type.layout.size <= buffer_.size() && type.layout.alignment <= alignof(std::max_align_t);
  value_ = {type, small ? buffer_.data() : Allocate(type)};
  CopyConstruct(type, value_.data, original.data);
}

Draft::~Draft() {
  Destroy(*value_.type, value_.data);
  if (value_.data != buffer_.data()) Free(*value_.type, value_.data);
}

void Draft::MoveTo(void* target) const {
  const TypeInfo& type = *value_.type;
  if (type.layout.lifetime == nullptr || MayShareItsPadding(type)) {
    Overwrite({type, target}, value_);
  } else {
    type.layout.lifetime->destroy(type, target);
    type.layout.lifetime->move_construct(type, target, value_.data);
  }
}

}  // namespace detail

void Assign(View to, ConstView from) {
  if (to.data == from.data) return;
  if (to.type->layout.lifetime == nullptr) return Overwrite(to, from);
  detail::Draft(from).MoveTo(to.data);
}

Value::Value(const TypeInfo& type) : Value(ConstView(type, detail::Defaults(type))) {}

Value::Value(ConstView original) : type_(original.type), data_(Allocate(*original.type)) {
  detail::CopyConstruct(*type_, data_, original.data);
}

Value::Value(const Value& other) : Value(ConstView(*other.type_, other.data_)) {}

Value::Value(Value&& other) noexcept
    : type_(other.type_), data_(std::exchange(other.data_, nullptr)) {}

Value& Value::operator=(Value other) noexcept {
  std::swap(type_, other.type_);
  std::swap(data_, other.data_);
  return *this;
}

Value::~Value() {
  if (data_ == nullptr) return;
  detail::Destroy(*type_, data_);
  Free(*type_, data_);
}

}  // namespace warren
