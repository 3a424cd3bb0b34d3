#pragma once

#include <bit>
#include <cmath>

#include "warren/detail/codec/wire.h"

// What the readers and writers of stored formats share.
namespace warren::detail {

inline void WriteUnlessZero(WireWriter& out, std::uint32_t number, std::uint32_t value) {
  if (value != 0) out.Field(number, FieldKind::kUInt32, {value});
}

inline void WriteUnlessEmpty(WireWriter& out, std::uint32_t number, std::string_view text) {
  if (!text.empty()) out.TextField(number, text);
}

inline void WriteDouble(WireWriter& out, std::uint32_t number, double value) {
  out.Field(number, FieldKind::kDouble, {std::bit_cast<std::uint64_t>(value)});
}

// The Take functions store one record, and fail when it is not of their type.

inline bool Take(const Record& record, std::string& text) {
  text = record.value.text;
  return record.type == PB_WT_STRING;
}

inline bool Take(const Record& record, TypeId& id) {
  id = record.value.number;
  return record.type == PB_WT_64BIT;
}

/// Any number but NaN.
inline bool Take(const Record& record, double& number) {
  number = std::bit_cast<double>(record.value.number);
  return record.type == PB_WT_64BIT && !std::isnan(number);
}

template <class Number>
bool TakeUpTo(const Record& record, Number& number, Number largest) {
  if (record.type != PB_WT_VARINT || record.value.number > static_cast<std::uint64_t>(largest)) {
    return false;
  }
  number = static_cast<Number>(record.value.number);
  return true;
}

template <class Taker>
bool ForEachRecord(std::string_view bytes, const Taker& take) {
  WireReader reader(bytes);
  for (Record record; !reader.AtEnd();) {
    if (!reader.Read(record) || !take(record)) return false;
  }
  return true;
}

/// Calls `take` with each record of a nested message.
template <class Taker>
bool TakeMessage(const Record& record, const Taker& take) {
  return record.type == PB_WT_STRING && ForEachRecord(record.value.text, take);
}

}  // namespace warren::detail
