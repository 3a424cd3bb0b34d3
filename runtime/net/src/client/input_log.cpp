#include "client/input_log.h"

#include <algorithm>

#include "codes.h"

namespace warren::net {
namespace {

/// At most what a report takes besides its inputs, and an input besides its value.
constexpr std::size_t kReportBytes = kMostAcknowledged / 8 + 60;
constexpr std::size_t kRecordBytes = 24;

std::size_t BytesOf(const wire::TickInput& tick) {
  std::size_t bytes = 6;
  for (const wire::Event& record : tick.components) bytes += record.value.size() + kRecordBytes;
  return bytes;
}

}  // namespace

InputLog::InputLog(World& world, const Mirror& mirror, std::size_t max_packet_bytes)
    : world_(world),
      mirror_(mirror),
      most_bytes_(max_packet_bytes - std::min(max_packet_bytes, kReportBytes)) {
  for (TypeIndex i = 0; i < mirror.Types().Size(); ++i) {
    if (mirror.Types().At(i) != nullptr && mirror.Types().At(i)->input) types_.push_back(i);
  }
}

std::vector<InputLog::Input> InputLog::Present() const {
  std::vector<Input> inputs;
  for (const NetworkId id : mirror_.Owned()) {
    for (const TypeIndex type : types_) {
      const ConstView value = world_.Get(mirror_.EntityOf(id), *mirror_.Types().At(type));
      if (value.data != nullptr) inputs.push_back({id, Value(value)});
    }
  }
  return inputs;
}

void InputLog::Record(float dt) {
  if (ticks_.size() == kMostTicks) ticks_.pop_front();
  Tick& tick = ticks_.emplace_back(Tick{++last_, dt, Present()});
  std::size_t bytes = BytesOf(tick.record);
  for (Input& input : tick.inputs) {
    const TypeInfo& type = input.value.Type();
    Value sent = input.value;
    RemapReferences(sent, [&](Entity entity) { return AsReference(mirror_.IdOf(entity)); });
    wire::Event record = EventRecord(input.entity, 0, *mirror_.Types().IndexOf(type), sent);
    Value arrived(type);
    Fault fault = ApplyReceived(record.value, arrived, {.check_range = true});
    if (!fault && bytes + record.value.size() + kRecordBytes > most_bytes_) {
      fault = Malformed("the inputs are over the server's max_packet_bytes");
    }
    if (fault) {
      Refuse(type, fault->message);
      record.value.clear();
      input.value = Value(type);
      Assign(world_.Modify(mirror_.EntityOf(input.entity), type), input.value);
    }
    bytes += record.value.size() + kRecordBytes;
    if (bytes <= most_bytes_) tick.record.components.push_back(std::move(record));
  }
}

void InputLog::Refuse(const TypeInfo& type, std::string_view why) {
  if (!refused_.insert(type.id).second) return;
  world_.Report(Error(Code::kUnsendable, "the input ", type.full_name,
                      " was reset to its defaults, which is reported only once: ", why));
}

void InputLog::Write(const std::vector<Input>& inputs) {
  for (const Input& present : Present()) {
    const TypeInfo& type = present.value.Type();
    ConstView wanted = {type, type.layout.defaults(type)};
    for (auto own = std::ranges::lower_bound(inputs, present.entity, {}, &Input::entity);
         own != inputs.end() && own->entity == present.entity; ++own) {
      if (&own->value.Type() == &type) wanted = own->value;
    }
    if (Equal(wanted, present.value)) continue;
    Assign(world_.Modify(mirror_.EntityOf(present.entity), type), wanted);
  }
}

void InputLog::Fill(wire::Report& report) {
  // Were a tick sent until it is confirmed, a queue on the link would make reports longer, and they
  // the queue.
  constexpr std::size_t kMostCopies = 8;
  if (reported_.size() == kMostCopies) {
    NoteReceived(reported_.front());
    reported_.pop_front();
  }
  reported_.push_back(report.last_input = last_);
  std::size_t bytes = 0;
  const wire::TickInput* later = nullptr;
  for (auto tick = ticks_.rbegin(); tick != ticks_.rend() && tick->number > received_ &&
                                    last_ - tick->number < kMostInputsPerReport;
       later = &tick++->record) {
    if (later != nullptr && Equal(*later, tick->record)) {
      ++report.inputs.back().repeats;
      continue;
    }
    bytes += BytesOf(tick->record);
    if (bytes > most_bytes_ || (later != nullptr && bytes > kDatagramBytes)) break;
    report.inputs.push_back(tick->record);
  }
}

}  // namespace warren::net
