#include "entities/emitter.h"

#include <algorithm>
#include <set>

#include "values/value_reader.h"
#include "warren/detail/awaited.h"
#include "warren/fields.h"

namespace warren::authoring {
namespace {

// What a component or an event costs beyond its values.
constexpr std::size_t kBytesPerPatch = 16;

class Emitter {
 public:
  Emitter(const TemplateFile& file, FlatTree& tree, ValueContext& context, History& history)
      : file_(file), tree_(tree), context_(context), history_(history) {}

  // Shared values are worked out once, so this is cheap even when writing them all would not be.
  bool Fits(std::size_t max_size) {
    std::size_t size = 0;
    for (const FlatTree::Entry& entry : tree_.Entries()) {
      size += entry.name.size();
      for (const std::string_view name : entry.draft->renamed_from)
        size += kBytesPerPatch + name.size();
      for (const Draft::Component& each : entry.draft->components) {
        if (each.revision != nullptr)
          size += kBytesPerPatch + history_.Patch(*each.revision).bytes.size();
      }
      for (const Piece* event : entry.draft->events) {
        size += kBytesPerPatch + history_.Patch(history_.Extend(nullptr, *event)).bytes.size();
      }
      if (size > max_size) return false;
    }
    return true;
  }

  Template Run() {
    Template compiled = {.name = file_.name};
    if (!file_.alias.empty() && file_.alias != file_.name) compiled.aliases = {file_.alias};
    const std::size_t count = tree_.Entries().size();
    compiled.patch.nodes.reserve(count);
    for (node_ = 0; node_ < count; ++node_) compiled.patch.nodes.push_back(EmitNode());
    compiled.type_names.assign(type_names_.begin(), type_names_.end());
    return compiled;
  }

 private:
  NodePatch EmitNode() {
    const FlatTree::Entry entry = tree_.Entries()[node_];
    NodePatch node = {entry.parent, entry.target, std::string(entry.name), entry.ordinal};
    if (entry.draft == nullptr) return node;
    node.remove = entry.draft->remove;
    node.renamed_from.assign(entry.draft->renamed_from.begin(), entry.draft->renamed_from.end());
    for (const Draft::Component& component : entry.draft->components) {
      EmitComponent(component, *entry.draft, node);
    }
    if (entry.target == NodeTarget::kNew) AddNeeded(*entry.draft, node);
    // The keys of a map have no order, so theirs must not show in the result.
    std::sort(node.components.begin(), node.components.end(), [&](const auto& a, const auto& b) {
      return context_.schema.Find(a.type)->full_name < context_.schema.Find(b.type)->full_name;
    });
    for (const Piece* event : entry.draft->events) {
      type_names_.insert(event->type->full_name);
      node.events.push_back({event->type->id, Whole(history_.Extend(nullptr, *event))});
    }
    return node;
  }

  static ComponentPatch* Find(NodePatch& node, const TypeInfo& type) {
    const auto found =
        std::find_if(node.components.begin(), node.components.end(),
                     [&](const ComponentPatch& each) { return each.type == type.id; });
    return found != node.components.end() ? &*found : nullptr;
  }

  ComponentPatch& Add(NodePatch& node, const TypeInfo& type) {
    if (ComponentPatch* patch = Find(node, type)) return *patch;
    type_names_.insert(type.full_name);
    return node.components.emplace_back(ComponentPatch{type.id});
  }

  void EmitComponent(const Draft::Component& component, const Draft& draft, NodePatch& node) {
    const TypeInfo& type = *component.type;
    if (component.revision == nullptr) {
      if (node.target != NodeTarget::kNew && draft.bone == Draft::Bone::kNo) {
        Add(node, type).remove = true;
      }
      return;
    }
    ComponentPatch& patch = Add(node, type);
    if (node.target == NodeTarget::kNew || type.multi) {
      patch.values.push_back(Whole(*component.revision));
    } else if (component.removal != nullptr) {
      // Removed and written again: every field starts afresh.
      patch.values = {Diff({}, ValueOf(type, Whole(*component.revision)))};
    } else {
      EmitMerge(*component.revision, patch);
    }
  }

  void EmitMerge(const Revision& revision, ComponentPatch& patch) {
    const TypeInfo& type = revision.Type();
    const auto resolve = [&](const YamlNode& path) { return Resolve(path, nullptr); };
    patch.initial = DefaultsOf(type);
    ValuePatch& written = patch.values.emplace_back();
    for (const Piece* piece : History::Pieces(revision)) {
      if (piece->value == nullptr) {
        patch.initial.bytes += piece->patch.bytes;
      } else {
        written.bytes +=
            ValueReader(context_).ResolveWith(resolve).Read(type, *piece->value, nullptr).bytes;
      }
    }
  }

  void AddNeeded(const Draft& draft, NodePatch& node) {
    for (const Draft::Component& held : draft.components) {
      if (held.revision == nullptr) continue;
      for (const TypeInfo* needed : context_.schema.NeedsOf(*held.type)) {
        if (Find(node, *needed) != nullptr) continue;
        Add(node, *needed).values = {DefaultsOf(*needed)};
        for (const Draft::Component& each : draft.components) {
          if (each.type != needed) continue;
          context_.reporter.Warning(code::kStillNeeded, *each.removal,
                                    Cat(held.type->name, " needs ", needed->name,
                                        ", which is added again with its defaults; remove both"));
        }
      }
    }
  }

  ValuePatch Whole(const Revision& revision) {
    return WithReferences(revision.Type(), history_.Patch(revision), &revision);
  }
  ValuePatch DefaultsOf(const TypeInfo& type) {
    return WithReferences(type, context_.defaults.Of(type).patch, nullptr);
  }

  // Only the references that survive inheritance have to lead anywhere.
  ValuePatch WithReferences(const TypeInfo& type, const ValuePatch& patch,
                            const Revision* revision) {
    if (patch.bytes.empty() || !HasReferences(type)) return patch;
    Value value = ValueOf(type, patch);
    RemapReferences(value, [&](Entity placeholder) {
      return Resolve(context_.paths.Get(placeholder), revision);
    });
    return Diff({}, value);
  }

  Entity Resolve(const YamlNode& path, const Revision* revision) {
    std::string fault;
    if (const auto node = tree_.Resolve(node_, path.Text(), context_.reporter, fault)) {
      return Entity::FromBits(std::uint64_t{*node} + 1);
    }
    if (context_.editing) return detail::kLostTarget;
    if (file_.incomplete) return {};
    const Place* written =
        revision != nullptr ? History::FindMention(*revision, path.Text()) : nullptr;
    context_.reporter.Error(
        code::kBadReference, written != nullptr ? *written : path,
        Cat("in ", Quote(file_.name), ", the path ", Quote(path.Text()), " ", fault));
    return {};
  }

  const TemplateFile& file_;
  FlatTree& tree_;
  ValueContext& context_;
  History& history_;
  std::uint32_t node_ = 0;
  std::set<std::string_view> type_names_;
};

}  // namespace

Template Emit(const TemplateFile& file, FlatTree& tree, ValueContext& context, History& history,
              const TemplateLimits& limits) {
  Emitter emitter(file, tree, context, history);
  if (!emitter.Fits(limits.max_compiled_bytes)) {
    context.reporter.Error(
        code::kLimit, file.entries.front().place,
        Cat(Quote(file.name), " compiles to more than ", limits.max_compiled_bytes,
            " bytes; spawn it in parts, or raise max_compiled_bytes"));
    return {};
  }
  Template compiled = emitter.Run();
  if (compiled.patch.nodes.size() == tree.Entries().size()) return compiled;
  // References into the live world added nodes, which renumbers the others.
  tree.Reorder();
  return emitter.Run();
}

}  // namespace warren::authoring
