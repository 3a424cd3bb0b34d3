#include "calls/stored_call.h"

namespace warren::replay {
namespace {

using detail::Record;
using detail::Take;
using detail::TakeMessage;
using detail::TakeUpTo;
using detail::WireWriter;

enum CallField : std::uint32_t {
  kKind = 1,
  kEntity,
  kParent,
  kOther,
  kType,
  kValues,
  kName,
  kText,
  kTemplates,
  kNumber,
  kSecondNumber,
  kNumbers,
  kSeconds,
  kDue,
  kFlag,
  kRules,
};
enum ValueField : std::uint32_t { kValueType = 1, kValueBytes };
enum RuleField : std::uint32_t { kSystem = 1, kStops, kDrops, kAgain, kOnlyWith, kNotWith };

void WriteNumber(WireWriter& out, std::uint32_t number, std::uint64_t value,
                 FieldKind kind = FieldKind::kUInt64) {
  if (value != 0) out.Field(number, kind, {value});
}

bool TakeView(const Record& record, std::string_view& text) {
  text = record.value.text;
  return record.type == PB_WT_STRING;
}

bool TakeReference(const Record& record, Entity& entity) {
  entity = Entity::FromBits(record.value.number);
  return record.type == PB_WT_VARINT;
}

bool TakeRuleField(const Record& record, StoredCall::Rule& rule) {
  switch (record.number) {
    case kSystem:
      return TakeView(record, rule.system);
    case kStops:
      rule.runs = record.value.number == 0;
      return record.type == PB_WT_VARINT;
    case kDrops:
      return TakeUpTo(record, rule.drops_commands, true);
    case kAgain:
      return TakeUpTo(record, rule.runs_again, true);
    case kOnlyWith:
    case kNotWith:
      return Take(record, record.number == kOnlyWith ? rule.only_with : rule.not_with);
    default:
      return true;
  }
}

bool TakeCallField(const Record& record, StoredCall& call) {
  switch (record.number) {
    case kKind:
      return TakeUpTo(record, call.kind, CallKind::kBacklog);
    case kEntity:
      return TakeReference(record, call.entity);
    case kParent:
      return TakeReference(record, call.parent);
    case kOther:
      return TakeReference(record, call.other);
    case kType:
      return Take(record, call.type);
    case kValues:
      return TakeMessage(record, [&value = call.values.emplace_back()](const Record& part) {
        return part.number == kValueType
                   ? Take(part, value.type)
                   : part.number != kValueBytes || TakeView(part, value.bytes);
      });
    case kName:
      return TakeView(record, call.name);
    case kText:
      return TakeView(record, call.text);
    case kTemplates:
      return TakeView(record, call.templates.emplace_back());
    case kNumber:
      return TakeUpTo(record, call.number, UINT64_MAX);
    case kSecondNumber:
      return TakeUpTo(record, call.second_number, UINT64_MAX);
    case kNumbers:
      return TakeUpTo(record, call.numbers.emplace_back(), UINT64_MAX);
    case kSeconds:
      return Take(record, call.seconds);
    case kDue:
      return Take(record, call.due);
    case kFlag:
      return TakeUpTo(record, call.flag, true);
    case kRules:
      return TakeMessage(record, [&rule = call.rules.emplace_back()](const Record& part) {
        return TakeRuleField(part, rule);
      });
    default:
      return true;
  }
}

}  // namespace

void AppendCall(const StoredCall& call, std::string& calls) {
  WireWriter out;
  const std::size_t whole = out.Begin(kCallsField);
  WriteNumber(out, kKind, static_cast<std::uint64_t>(call.kind));
  WriteNumber(out, kEntity, detail::RawBits(call.entity));
  WriteNumber(out, kParent, detail::RawBits(call.parent));
  WriteNumber(out, kOther, detail::RawBits(call.other));
  WriteNumber(out, kType, call.type, FieldKind::kFixed64);
  for (const StoredCall::StoredValue& value : call.values) {
    const std::size_t start = out.Begin(kValues);
    WriteNumber(out, kValueType, value.type, FieldKind::kFixed64);
    WriteUnlessEmpty(out, kValueBytes, value.bytes);
    out.End(start);
  }
  WriteUnlessEmpty(out, kName, call.name);
  WriteUnlessEmpty(out, kText, call.text);
  for (const std::string_view each : call.templates) out.TextField(kTemplates, each);
  WriteNumber(out, kNumber, call.number);
  WriteNumber(out, kSecondNumber, call.second_number);
  for (const std::uint64_t each : call.numbers) out.Field(kNumbers, FieldKind::kUInt64, {each});
  if (call.seconds != 0) WriteDouble(out, kSeconds, call.seconds);
  if (call.due != 0) WriteDouble(out, kDue, call.due);
  WriteNumber(out, kFlag, call.flag ? 1 : 0);
  for (const StoredCall::Rule& rule : call.rules) {
    const std::size_t start = out.Begin(kRules);
    out.TextField(kSystem, rule.system);
    WriteNumber(out, kStops, rule.runs ? 0 : 1);
    WriteNumber(out, kDrops, rule.drops_commands ? 1 : 0);
    WriteNumber(out, kAgain, rule.runs_again ? 1 : 0);
    WriteNumber(out, kOnlyWith, rule.only_with, FieldKind::kFixed64);
    WriteNumber(out, kNotWith, rule.not_with, FieldKind::kFixed64);
    out.End(start);
  }
  out.End(whole);
  calls += out.Written();
}

bool ReadCalls(std::string_view message, std::vector<StoredCall>& calls) {
  return detail::ForEachRecord(message, [&](const Record& record) {
    if (record.number != kCallsField) return true;
    StoredCall& call = calls.emplace_back();
    return TakeMessage(record, [&](const Record& part) { return TakeCallField(part, call); }) &&
           call.kind != CallKind::kOpaque;
  });
}

}  // namespace warren::replay
