#include "warren/detail/show_template.h"

#include <algorithm>

#include "compiler.h"
#include "entities/keywords.h"
#include "output/value_printer.h"

namespace warren::authoring {
namespace {

using detail::ShowOptions;

// Indenting without end would make a very deep tree's JSON grow with the square of its depth.
constexpr std::size_t kMaxJsonIndent = 400;

std::string PlacesText(const std::vector<Place>& places) {
  std::string text;
  for (const Place& place : places) {
    text += Cat(text.empty() ? "" : ", ", place.file->Path(), ":", place.Line());
  }
  return text;
}

class TreePrinter {
 public:
  TreePrinter(const Schema& schema, const ShowOptions& options, const Patch& patch, FlatTree& tree,
              History& history)
      : schema_(schema), options_(options), nodes_(patch.nodes), tree_(tree), history_(history) {}

  // Entities nest without limit, so this keeps its own stack.
  std::string Print() {
    const auto is_top = [](const NodePatch& node) { return node.parent == NodePatch::kTop; };
    const bool list = options_.json || std::count_if(nodes_.begin(), nodes_.end(), is_top) > 1;
    std::vector<std::uint32_t> open;
    if (options_.json) out_ = "[";
    for (node_ = 0; node_ < nodes_.size(); ++node_) {
      if (tree_.Entries()[node_].draft == nullptr) continue;
      const bool first = open.empty() || open.back() == nodes_[node_].parent;
      std::uint32_t sibling = NodePatch::kTop;
      for (; !open.empty() && open.back() != nodes_[node_].parent; open.pop_back()) {
        sibling = open.back();
        if (options_.json) out_ += "]}";
      }
      if (options_.json) {
        WriteJson(std::min(2 + 4 * open.size(), kMaxJsonIndent), first);
      } else {
        WriteYaml(4 * open.size() + (list ? 2 : 0), open.empty(), sibling);
      }
      open.push_back(node_);
    }
    if (!options_.json) return std::move(out_);
    for (; !open.empty(); open.pop_back()) out_ += "]}";
    return out_ + "\n]\n";
  }

 private:
  const Draft& CurrentDraft() const { return *tree_.Entries()[node_].draft; }

  std::string_view NameOf(const TypeInfo& type) const {
    return options_.json ? type.full_name : ShownName(schema_, type);
  }

  Json Describe(const TypeInfo& type, const ValuePatch& patch, const Revision* revision,
                bool written_only, const std::string& label) {
    Origins origins;
    if (revision != nullptr && (options_.origins || written_only)) {
      const auto resolve = [&](const YamlNode& path) { return Find(path); };
      origins = history_.Trace(
          *revision, written_only ? ValueReader::Resolver(resolve) : ValueReader::Resolver());
    }
    const auto path = [&](Entity target) {
      return tree_.PathBetween(node_, static_cast<std::uint32_t>(target.Bits() - 1));
    };
    const auto annotate = [&](const std::string& field, Json& value) {
      if (!options_.origins) return;
      const auto origin = origins.find(field);
      const std::string text =
          origin != origins.end() ? PlacesText(origin->second.places) : "default";
      value.Comment(text);
      origins_.Set(Cat(label, ".", field), text);
    };
    Json value = ValuePrinter{.path = path,
                              .only = written_only ? &origins : nullptr,
                              .annotate = annotate,
                              .lasting_names = &history_.Context().lasting_names}
                     .Message(ValueOf(type, patch));
    if (options_.origins) {
      const std::string text = revision != nullptr
                                   ? PlacesText({History::Pieces(*revision).front()->place})
                                   : "needed by another component";
      value.Comment(text);
      origins_.Set(label, text);
    }
    return value;
  }

  Entity Find(const YamlNode& path) {
    Reporter unheard(false);
    std::string fault;
    const std::optional<std::uint32_t> node = tree_.Resolve(node_, path.Text(), unheard, fault);
    return node ? Entity::FromBits(std::uint64_t{*node} + 1) : Entity();
  }

  void AddComponents(Json& out, Json& removed) {
    const NodePatch& node = nodes_[node_];
    for (const ComponentPatch& patch : node.components) {
      const TypeInfo& type = *schema_.Find(patch.type);
      if (patch.remove) {
        removed.Add(NameOf(type));
        continue;
      }
      std::vector<const Draft::Component*> sources;
      for (const Draft::Component& each : CurrentDraft().components) {
        if (each.type == &type && each.revision != nullptr) sources.push_back(&each);
      }
      const auto describe = [&](std::size_t i, const std::string& label) {
        const Draft::Component* source = i < sources.size() ? sources[i] : nullptr;
        const bool written_only = node.target != NodeTarget::kNew && !type.multi &&
                                  source != nullptr && source->removal == nullptr &&
                                  CurrentDraft().bone == Draft::Bone::kNo;
        return Describe(type, {patch.initial.bytes + patch.values[i].bytes},
                        source != nullptr ? source->revision : nullptr, written_only, label);
      };
      Json value = type.multi ? Json::Array() : describe(0, std::string(type.full_name));
      for (std::size_t i = 0; type.multi && i < patch.values.size(); ++i) {
        value.Add(describe(i, Cat(type.full_name, "[", i, "]")));
      }
      out.Set(NameOf(type), std::move(value));
    }
  }

  Json Events() {
    Json events = Json::Array();
    for (std::size_t i = 0; i < nodes_[node_].events.size(); ++i) {
      const Piece& piece = *CurrentDraft().events[i];
      events.Add(Json::Object().Set(
          NameOf(*piece.type),
          Describe(*piece.type, nodes_[node_].events[i].value, &history_.Extend(nullptr, piece),
                   false, Cat("events[", i, "]"))));
    }
    return events;
  }

  Json MergeTarget() const {
    Json target = Json::Object();
    if (!nodes_[node_].name.empty()) target.Set(keyword::kMergeTarget, nodes_[node_].name);
    return target;
  }

  void WriteJson(std::size_t indent, bool first) {
    origins_ = Json::Object();
    out_ += first ? "\n" : ",\n";
    out_.append(indent, ' ') += '{';
    const auto start_member = [&](std::string_view key) {
      (out_ += '\n').append(indent + 2, ' ') += Cat("\"", key, "\": ");
    };
    const auto member = [&](std::string_view key, const Json& value) {
      start_member(key);
      value.WriteJson(indent + 2, out_);
      out_ += ',';
    };
    Json components = Json::Object();
    Json removed = Json::Array();
    AddComponents(components, removed);
    if (CurrentDraft().IsLive()) member("merge", MergeTarget());
    if (nodes_[node_].remove) member("remove", true);
    if (!removed.IsEmpty()) member("remove_components", removed);
    if (!nodes_[node_].renamed_from.empty()) member("renamed_from", EarlierNames());
    member("components", components);
    member("events", Events());
    if (options_.origins) member("origins", origins_);
    start_member("children");
    out_ += '[';
  }

  Json EarlierNames() const {
    Json names = Json::Array();
    for (const std::string& name : nodes_[node_].renamed_from) names.Add(name);
    return names;
  }

  static std::string_view SectionOf(const NodePatch& node) {
    if (node.remove) return keyword::kRemoveChildren;
    return node.target == NodeTarget::kDescendants ? keyword::kOverrides : keyword::kChildren;
  }

  void WriteYaml(std::size_t indent, bool top, std::uint32_t sibling) {
    origins_ = Json::Object();
    const NodePatch& node = nodes_[node_];
    if (!top && (sibling == NodePatch::kTop || SectionOf(nodes_[sibling]) != SectionOf(node))) {
      out_.append(indent - 4, ' ') += Cat(SectionOf(node), ":\n");
    }
    if (node.remove) return Json::Array().Add(node.name).WriteYamlLines(indent - 2, out_);

    Json entity = Json::Object();
    Json removed = Json::Array();
    if (CurrentDraft().IsLive()) {
      entity.Set(top ? keyword::kMerge : keyword::kEntityWithId,
                 top ? MergeTarget() : Json(node.name));
    }
    AddComponents(entity, removed);
    if (!node.renamed_from.empty()) entity.Set(keyword::kRenamedFrom, EarlierNames());
    if (!removed.IsEmpty()) entity.Set(keyword::kRemoveComponents, std::move(removed));
    if (!node.events.empty()) entity.Set(keyword::kEvents, Events());

    const std::size_t start = out_.size();
    entity.WriteYamlLines(indent, out_);
    if (entity.IsEmpty())
      out_.append(indent, ' ') += CurrentDraft().children.empty() ? "{}\n" : "\n";
    if (indent > 0) out_[start + indent - 2] = '-';
  }

  const Schema& schema_;
  const ShowOptions& options_;
  const std::vector<NodePatch>& nodes_;
  FlatTree& tree_;
  History& history_;
  std::uint32_t node_ = 0;
  /// Those of the current entity.
  Json origins_ = Json::Object();
  std::string out_;
};

}  // namespace
}  // namespace warren::authoring

namespace warren::detail {

Result<std::string> ShowTemplate(const Schema& schema, const TemplateOptions& options,
                                 const std::string& file, const ShowOptions& show) {
  authoring::Compiler compiler(schema, options);
  std::string text;
  const Compilation compilation = compiler.Compile(
      {&compiler.Templates().At(file)}, [&](const Template& compiled, authoring::FlatTree& tree) {
        text =
            authoring::TreePrinter(schema, show, compiled.patch, tree, compiler.Values()).Print();
      });
  if (!compilation.status) return compilation.status;
  return {std::move(text), compilation.status};
}

}  // namespace warren::detail
