// Reads and writes the messages of warren/formats/template.proto.

#include "warren/template.h"

#include <bit>

#include "warren/detail/codec/records.h"
#include "warren/envelope.h"
#include "warren/errors.h"

namespace warren {
namespace {

using detail::ForEachRecord;
using detail::Record;
using detail::WireWriter;

constexpr StoredFormat kVent = {"VENT", 1, "compiled template"};

enum TemplateField : std::uint32_t {
  kName = 1,
  kAliases,
  kNodes,
  kTypeNames,
  kRecordedTypes,
  kMeshes
};
enum MeshField : std::uint32_t { kMeshName = 1, kMeshVertices, kMeshIndices };
enum NodeField : std::uint32_t {
  kParent = 1,
  kTarget,
  kNodeName,
  kOrdinal,
  kRemoveNode,
  kComponents,
  kEvents,
  kRenamedFrom,
};
enum ComponentField : std::uint32_t { kComponentType = 1, kRemoveComponent, kInitial, kValues };
enum EventField : std::uint32_t { kEventType = 1, kEventValue };

/// A packed list of `float` or `fixed32`.
template <class Word>
std::string PackWords(const std::vector<Word>& words) {
  std::string bytes;
  bytes.reserve(4 * words.size());
  for (const Word word : words) {
    const auto bits = std::bit_cast<std::uint32_t>(word);
    for (unsigned shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(bits >> shift);
  }
  return bytes;
}

template <class Word>
bool TakeWords(const Record& record, std::vector<Word>& words) {
  std::string bytes;
  if (!Take(record, bytes) || bytes.size() % 4 != 0) return false;
  for (std::size_t at = 0; at < bytes.size(); at += 4) {
    std::uint32_t bits = 0;
    for (std::size_t i = 4; i-- > 0;)
      bits = (bits << 8U) | static_cast<unsigned char>(bytes[at + i]);
    words.push_back(std::bit_cast<Word>(bits));
  }
  return true;
}

void WriteNode(WireWriter& out, const NodePatch& node) {
  if (node.parent != NodePatch::kTop) out.Field(kParent, FieldKind::kUInt32, {node.parent});
  WriteUnlessZero(out, kTarget, static_cast<std::uint32_t>(node.target));
  WriteUnlessEmpty(out, kNodeName, node.name);
  WriteUnlessZero(out, kOrdinal, node.ordinal);
  WriteUnlessZero(out, kRemoveNode, node.remove ? 1 : 0);
  for (const ComponentPatch& component : node.components) {
    const std::size_t start = out.Begin(kComponents);
    out.Field(kComponentType, FieldKind::kFixed64, {component.type});
    WriteUnlessZero(out, kRemoveComponent, component.remove ? 1 : 0);
    WriteUnlessEmpty(out, kInitial, component.initial.bytes);
    for (const ValuePatch& value : component.values) out.TextField(kValues, value.bytes);
    out.End(start);
  }
  for (const EventPatch& event : node.events) {
    const std::size_t start = out.Begin(kEvents);
    out.Field(kEventType, FieldKind::kFixed64, {event.type});
    WriteUnlessEmpty(out, kEventValue, event.value.bytes);
    out.End(start);
  }
  for (const std::string& name : node.renamed_from) out.TextField(kRenamedFrom, name);
}

bool TakeField(const Record& record, ComponentPatch& component) {
  switch (record.number) {
    case kComponentType:
      return Take(record, component.type);
    case kRemoveComponent:
      return TakeUpTo(record, component.remove, true);
    case kInitial:
      return Take(record, component.initial.bytes);
    case kValues:
      return Take(record, component.values.emplace_back().bytes);
    default:
      return true;
  }
}

bool TakeField(const Record& record, EventPatch& event) {
  if (record.number == kEventType) return Take(record, event.type);
  return record.number != kEventValue || Take(record, event.value.bytes);
}

bool TakeField(const Record& record, CollisionMesh& mesh) {
  if (record.number == kMeshName) return Take(record, mesh.name);
  if (record.number == kMeshVertices) return TakeWords(record, mesh.vertices);
  return record.number != kMeshIndices || TakeWords(record, mesh.indices);
}

bool TakeField(const Record& record, NodePatch& node);

template <class Message>
bool TakeFields(const Record& record, Message& message) {
  return TakeMessage(record, [&](const Record& field) { return TakeField(field, message); });
}

bool TakeField(const Record& record, NodePatch& node) {
  switch (record.number) {
    case kParent:
      return TakeUpTo(record, node.parent, NodePatch::kTop - 1);
    case kTarget:
      return TakeUpTo(record, node.target, NodeTarget::kParent);
    case kNodeName:
      return Take(record, node.name);
    case kOrdinal:
      return TakeUpTo(record, node.ordinal, UINT32_MAX);
    case kRemoveNode:
      return TakeUpTo(record, node.remove, true);
    case kComponents:
      return TakeFields(record, node.components.emplace_back());
    case kEvents:
      return TakeFields(record, node.events.emplace_back());
    case kRenamedFrom:
      return Take(record, node.renamed_from.emplace_back());
    default:
      return true;
  }
}

bool TakeField(const Record& record, Template& compiled) {
  switch (record.number) {
    case kName:
      return Take(record, compiled.name);
    case kAliases:
      return Take(record, compiled.aliases.emplace_back());
    case kNodes:
      return TakeFields(record, compiled.patch.nodes.emplace_back());
    case kTypeNames:
      return Take(record, compiled.type_names.emplace_back());
    case kRecordedTypes:
      return Take(record, compiled.recorded_types);
    case kMeshes: {
      const auto mesh = std::make_shared<CollisionMesh>();
      compiled.meshes.push_back({mesh});
      return TakeFields(record, *mesh);
    }
    default:
      return true;
  }
}

bool IsDepthFirst(const std::vector<NodePatch>& nodes) {
  // A node's parent must be the node before it, or an ancestor of that one.
  std::uint32_t previous = NodePatch::kTop;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    while (previous != nodes[i].parent) {
      if (previous == NodePatch::kTop) return false;
      previous = nodes[previous].parent;
    }
    previous = static_cast<std::uint32_t>(i);
  }
  return true;
}

}  // namespace

std::string EncodeTemplate(const Template& compiled) {
  WireWriter out;
  WriteUnlessEmpty(out, kName, compiled.name);
  for (const std::string& alias : compiled.aliases) out.TextField(kAliases, alias);
  for (const NodePatch& node : compiled.patch.nodes) {
    const std::size_t start = out.Begin(kNodes);
    WriteNode(out, node);
    out.End(start);
  }
  for (const std::string& name : compiled.type_names) out.TextField(kTypeNames, name);
  WriteUnlessEmpty(out, kRecordedTypes, compiled.recorded_types);
  for (const auto& [mesh] : compiled.meshes) {
    const std::size_t start = out.Begin(kMeshes);
    WriteUnlessEmpty(out, kMeshName, mesh->name);
    WriteUnlessEmpty(out, kMeshVertices, PackWords(mesh->vertices));
    WriteUnlessEmpty(out, kMeshIndices, PackWords(mesh->indices));
    out.End(start);
  }
  return SealEnvelope(kVent, out.Written());
}

Result<Template> DecodeTemplate(std::string_view bytes, std::string_view file,
                                std::size_t max_entities) {
  const Result<Envelope> envelope = OpenEnvelope(kVent, bytes, file);
  if (!envelope) return Status(envelope);

  std::size_t count = 0;
  const bool whole = ForEachRecord(envelope->payload, [&](const Record& record) {
    count += record.number == kNodes ? 1 : 0;
    return true;
  });
  if (count > max_entities) {
    return At({std::string(file)},
              Error("W0333", "the template has ", count, " entities, more than the limit of ",
                    max_entities, "; split it or raise the limit"));
  }
  Template compiled;
  compiled.patch.nodes.reserve(count);
  const auto take = [&](const Record& record) { return TakeField(record, compiled); };
  if (!whole || !ForEachRecord(envelope->payload, take) || !IsDepthFirst(compiled.patch.nodes)) {
    return At(
        {std::string(file)},
        Error("W0334", "the compiled template does not hold a well-formed tree; compile it again"));
  }
  return compiled;
}

}  // namespace warren
