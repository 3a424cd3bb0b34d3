#include "recording_file.h"

#include <bit>
#include <cmath>

#include "calls/stored_call.h"
#include "codes.h"
#include "warren/detail/codec/sealing.h"

namespace warren::replay {
namespace {

using detail::Record;

constexpr StoredFormat kRecording = {"WREC", 1, "recording"};
/// It rises with any release in which `World::Hash` gives other values.
constexpr std::uint64_t kHashVersion = 1;

enum RecordingField : std::uint32_t { kFirstFrame = 1, kHashes, kStart, kFrames };
enum FrameField : std::uint32_t { kDt = 3, kOnlySystem, kHash, kResult };

bool HasSoundCalls(std::string_view message) {
  std::vector<StoredCall> calls;
  return ReadCalls(message, calls);
}

bool TakeScene(const Record& record, std::string_view& scene) {
  scene = record.value.text;
  return record.type == PB_WT_STRING && HasSoundCalls(scene);
}

bool TakeStep(const Record& record, RecordingFile::Step& step) {
  FrameView& frame = step.frame;
  // Each reader of these skips the other fields.
  frame.calls = frame.commands = record.value.text;
  const auto take = [&](const Record& part) {
    switch (part.number) {
      case kCommandsField:
        return part.type == PB_WT_STRING && HasSoundCalls(part.value.text);
      case kDt:
        frame.dt = std::bit_cast<float>(static_cast<std::uint32_t>(part.value.number));
        return part.type == PB_WT_32BIT && std::isfinite(frame.dt) && frame.dt >= 0;
      case kOnlySystem:
        frame.system = part.value.text;
        return part.type == PB_WT_STRING;
      case kHash:
        return detail::Take(part, frame.hash.emplace());
      default:
        return part.number != kResult || TakeScene(part, step.result);
    }
  };
  return detail::TakeMessage(record, take) && HasSoundCalls(frame.calls);
}

}  // namespace

std::string EncodeRecording(const RecordingFile& recording) {
  return detail::SealInPlace(kRecording, [&](detail::WireWriter& out) {
    out.Field(kFirstFrame, FieldKind::kUInt64, {recording.first_frame});
    out.Field(kHashes, FieldKind::kUInt32, {kHashVersion});
    out.TextField(kStart, recording.start);
    for (const auto& [frame, result] : recording.steps) {
      const std::size_t start = out.Begin(kFrames);
      out.Put(frame.calls);
      out.Put(frame.commands);
      out.Field(kDt, FieldKind::kFloat, {std::bit_cast<std::uint32_t>(frame.dt)});
      WriteUnlessEmpty(out, kOnlySystem, frame.system);
      if (frame.hash) out.Field(kHash, FieldKind::kFixed64, {*frame.hash});
      WriteUnlessEmpty(out, kResult, result);
      out.End(start);
    }
  });
}

Result<RecordingFile> DecodeRecording(std::string_view bytes, const std::string& file) {
  const Result<Envelope> envelope = OpenEnvelope(kRecording, bytes, file);
  if (!envelope) return Status(envelope);
  RecordingFile recording;
  std::uint64_t hash_version = 0;
  const bool sound = detail::ForEachRecord(envelope->payload, [&](const Record& record) {
    switch (record.number) {
      case kFirstFrame:
        return TakeUpTo(record, recording.first_frame, UINT64_MAX);
      case kHashes:
        return TakeUpTo(record, hash_version, UINT64_MAX);
      case kStart:
        return TakeScene(record, recording.start);
      default:
        return record.number != kFrames || TakeStep(record, recording.steps.emplace_back());
    }
  });
  if (!sound || recording.start.empty())
    return At({file}, Error(Code::kMalformed, "the recording is malformed; record it again"));
  if (hash_version == kHashVersion) return recording;
  for (RecordingFile::Step& step : recording.steps) step.frame.hash.reset();
  return {std::move(recording),
          AsWarning(At({file}, Error(Code::kDiffers, "another release of Warren made this ",
                                     "recording's hashes, so it plays without being checked")))};
}

}  // namespace warren::replay
