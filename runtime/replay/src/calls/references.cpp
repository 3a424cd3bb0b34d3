#include "calls/references.h"

#include "warren/detail/codec/compare.h"
#include "warren/detail/codec/records.h"
#include "warren/nesting.h"

namespace warren::replay {
namespace {

using detail::EntityIndex;

constexpr std::uint64_t kSerialBit = std::uint64_t{1} << 62U;
constexpr std::uint64_t kPromiseBit = std::uint64_t{1} << 61U;

/// What it cannot read, it leaves for `Apply` to refuse.
void Rewrite(std::string_view patch, const TypeInfo& type, ReferenceMap map, Nesting nesting,
             detail::WireWriter& out) {
  detail::WireReader reader(patch);
  for (detail::Record record; !reader.AtEnd();) {
    const std::string_view rest = patch.substr(patch.size() - reader.BytesLeft());
    if (nesting.TooDeep() || !reader.Read(record)) return out.Put(rest);
    const FieldInfo* field = FindField(type, record.number);
    const bool removes = record.number == detail::kRemoveNumber;
    const bool is_text = record.type == PB_WT_STRING;
    if (is_text && (removes || (field != nullptr && field->kind == FieldKind::kMessage))) {
      const std::size_t start = out.Begin(record.number);
      // A removal inside a removal counts as a step too, or nothing would bound them.
      Rewrite(record.value.text, removes ? type : *field->message, map,
              nesting.Into(removes ? FieldInfo{.recursive = true} : *field), out);
      out.End(start);
    } else if (is_text && field != nullptr && field->kind == FieldKind::kEntity &&
               FromWire(*field, record.value)) {
      out.Field(record.number, field->kind, {detail::Translate(record.value.number, map)});
    } else {
      out.Put(rest.substr(0, rest.size() - reader.BytesLeft()));
    }
  }
}

}  // namespace

Entity References::Store(Entity handle) {
  const detail::Entities& entities = world_.storage.GetEntities();
  if (!handle || detail::GenerationOf(handle) == 0) return handle;
  if (entities.Exists(handle))
    return Entity::FromBits(kSerialBit | entities.SerialOf(detail::IndexOf(handle)));
  const auto promise = promise_numbers_.find(handle);
  return promise != promise_numbers_.end() ? Entity::FromBits(kPromiseBit | promise->second)
                                           : detail::kNeverAlive;
}

Entity References::Load(Entity stored) {
  const std::uint64_t bits = stored.Bits();
  if ((bits & kSerialBit) != 0) return FindSerial(bits & ~kSerialBit);
  if ((bits & kPromiseBit) == 0) return bits >> 32U == 0 ? stored : detail::kNeverAlive;
  const std::uint64_t number = bits & ~kPromiseBit;
  return number < promised_.size() ? promised_[number] : detail::kNeverAlive;
}

void References::Translate(Patch& patch, ReferenceMap map) const {
  const auto rewrite = [&](TypeId id, ValuePatch& value) {
    const TypeInfo* type = world_.schema.Find(id);
    if (type == nullptr || !HasReferences(*type)) return;
    detail::WireWriter out;
    Rewrite(value.bytes, *type, map, {}, out);
    value.bytes = out.Finish();
  };
  for (NodePatch& node : patch.nodes) {
    for (ComponentPatch& component : node.components) {
      rewrite(component.type, component.initial);
      for (ValuePatch& value : component.values) rewrite(component.type, value);
    }
    for (EventPatch& event : node.events) rewrite(event.type, event.value);
  }
}

void References::FollowCommands() {
  const detail::Command* command =
      last_command_ != nullptr ? last_command_->next : world_.queues.outbox.commands.First();
  for (; command != nullptr; command = command->next) {
    last_command_ = command;
    if (!command->reserved) continue;
    promise_numbers_.emplace(command->reserved, promised_.size());
    promised_.push_back(command->reserved);
  }
}

void References::ForgetCommands() {
  promised_.clear();
  promise_numbers_.clear();
  last_command_ = nullptr;
}

void References::ForgetEntities() {
  created_.reset();
  by_serial_.clear();
}

Entity References::FindSerial(std::uint64_t serial) {
  const detail::Entities& entities = world_.storage.GetEntities();
  constexpr std::size_t kFew = 1024;
  if (by_serial_.size() > 2 * world_.storage.EntityCount() + kFew) ForgetEntities();
  if (!created_) {
    created_.emplace(world_.storage.GetJournal(), nullptr, detail::kAdded | detail::kRemoved);
    for (EntityIndex each = detail::kRootIndex; each != 0;
         each = entities.Next(each, detail::kRootIndex)) {
      by_serial_[entities.SerialOf(each)] = entities.HandleOf(each);
    }
  }
  if (created_->HasNews()) {
    for (const detail::JournalEntry& entry : created_->Read()) {
      if (entities.Exists(entry.entity))
        by_serial_[entities.SerialOf(detail::IndexOf(entry.entity))] = entry.entity;
    }
    created_->Clear();
  }
  const auto found = by_serial_.find(serial);
  return found != by_serial_.end() ? found->second : detail::kNeverAlive;
}

}  // namespace warren::replay
