#include "entities/bones.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "warren/fields.h"

namespace warren::authoring {
namespace {

// Exporters leave rounding noise in a scale of one.
constexpr double kScaleTolerance = 1e-4;

using Setting = std::pair<std::string, Scalar>;

void CollectModels(ConstView message, std::vector<std::string>& names) {
  for (const FieldInfo& field : message.type->fields) {
    if (field.kind == FieldKind::kMessage) {
      ForEachValue(message, field, [&](const void* value) {
        CollectModels({*field.message, value}, names);
      });
    } else if (field.model && field.kind == FieldKind::kString) {
      ForEachValue(message, field, [&](const void* value) {
        names.push_back(std::get<std::string>(ReadScalar(field, value)));
      });
    }
  }
}

void AddAxes(std::string_view field, std::span<const double> values, std::vector<Setting>& out) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    out.emplace_back(Cat(field, ".", std::string_view("xyzw").substr(i, 1)), values[i]);
  }
}

// The bones of these skeletons, parents first. Bones of models attached to them are left out.
template <class Tops, class Reach>
auto ListBones(Tops& tops, Reach reach) {
  std::vector<decltype(reach(tops.front()))> bones;
  bones.reserve(tops.size());
  for (auto& top : tops) bones.push_back(reach(top));
  for (std::size_t i = 0; i < bones.size(); ++i) {
    for (auto& child : bones[i]->children) {
      if (child->bone == Draft::Bone::kInner) bones.push_back(reach(child));
    }
  }
  return bones;
}

void Recount(Draft& draft) {
  draft.size = 1;
  for (const DraftPtr& child : draft.children) draft.size += child->size;
}

}  // namespace

bool Bones::HasModelField(const TypeInfo& type) {
  if (const auto known = has_model_field_.find(&type); known != has_model_field_.end()) {
    return known->second;
  }
  const bool has = HasField(type, [](const FieldInfo& field) { return field.model; });
  has_model_field_[&type] = has;
  return has;
}

Bones::Change Bones::Update(const EntitySpec& spec, Draft& draft) {
  const auto names_model = [&](const auto& each) { return HasModelField(*each.type); };
  if (std::none_of(spec.components.begin(), spec.components.end(), names_model) &&
      std::none_of(spec.removed_components.begin(), spec.removed_components.end(), names_model)) {
    return Change::kNone;
  }
  bool failed = false;
  Place place = spec.place;
  std::vector<std::string_view> models;
  std::vector<DraftPtr> tops;
  for (const Draft::Component& component : draft.components) {
    if (component.revision == nullptr || !names_model(component)) continue;
    std::vector<std::string> names;
    CollectModels(history_.Evaluate(*component.revision), names);
    for (const std::string& name : names) {
      const Place* written = History::FindMention(*component.revision, name);
      if (name.empty() || (written == nullptr && draft.IsLive())) continue;
      place = written != nullptr ? *written : component.revision->piece->place;
      const auto& [kept_name, model] = Load(name, place);
      failed = failed || !model.skeleton.fault.empty();
      if (model.tops.empty()) continue;
      models.push_back(kept_name);
      tops.insert(tops.end(), model.tops.begin(), model.tops.end());
    }
  }
  if (models == draft.models) return failed ? Change::kFailed : Change::kNone;

  const auto old =
      std::stable_partition(draft.children.begin(), draft.children.end(),
                            [](auto& each) { return each->bone != Draft::Bone::kTop; });
  if (!failed) MoveEdits({old, draft.children.end()}, tops, place);
  draft.children.erase(old, draft.children.end());
  draft.children.insert(draft.children.end(), tops.begin(), tops.end());
  draft.models = std::move(models);
  Recount(draft);
  return failed ? Change::kFailed : Change::kRebuilt;
}

const Bones::Models::value_type& Bones::Load(const std::string& name, const Place& place) {
  const auto [entry, added] = models_.try_emplace(name);
  Model& model = entry->second;
  ledger_.Use(topic::Model(name));
  if (added) {
    model.skeleton = skeletons_.Of(name, ledger_);
    const std::vector<Joint>& joints = model.skeleton.joints;
    std::vector<Draft*> bones;
    for (std::size_t i = 0; i < joints.size() && model.skeleton.fault.empty(); ++i) {
      DraftPtr bone = MakeBone(joints[i], place, model.skeleton.fault);
      bones.push_back(bone.get());
      (joints[i].parent ? bones[*joints[i].parent]->children : model.tops)
          .push_back(std::move(bone));
    }
    for (auto bone = bones.rbegin(); bone != bones.rend(); ++bone) Recount(**bone);
  }
  if (!model.skeleton.fault.empty()) {
    model.tops.clear();
    context_.reporter.Error(code::kModel, place,
                            Cat("cannot use the model ", Quote(name), ": ", model.skeleton.fault));
  } else if (model.skeleton.all_hidden) {
    context_.reporter.Warning(
        code::kModel, place,
        Cat("the model ", Quote(name), " gives no bones, because its default scene has none of ",
            "its joints; export it with the skeleton in that scene"));
  }
  return *entry;
}

DraftPtr Bones::MakeBone(const Joint& joint, const Place& place, std::string& fault) {
  DraftPtr bone;
  Own(bone).name = joint.name;
  bone->bone = joint.parent ? Draft::Bone::kInner : Draft::Bone::kTop;
  // A project may shadow these components, so their fields are found by name.
  const auto add = [&](std::string_view component, const std::vector<Setting>& settings) {
    const Result<const TypeInfo*> type = context_.schema.Resolve(component, TypeKind::kComponent);
    Status status = type;
    if (type) {
      const Value& defaults = context_.defaults.Of(**type).value;
      Value value = defaults;
      Piece piece = {*type, place};
      for (const auto& [path, scalar] : settings) {
        for (const FieldInfo& field : (*type)->fields) {
          if (field.name != Split(path, ".").front()) continue;
          status.Add(SetField(value, path, scalar));
          piece.mentions.push_back({&field, {}, place});
        }
      }
      piece.patch = Diff(defaults, value);
      const Revision& pose = history_.Extend(nullptr, history_.Keep(std::move(piece)));
      bone->components.push_back({*type, &pose, nullptr});
    }
    if (!status) {
      fault = Cat("its joint ", Quote(joint.name), " cannot have ", component, ": ",
                  status.Diagnostics().front().message);
    }
  };
  std::vector<Setting> pose;
  AddAxes("position", joint.position, pose);
  AddAxes("rotation", joint.rotation, pose);
  add("Identifier", {{"name", joint.name}});
  add("TransformComponent", pose);
  add("MatrixComponent", {});
  add("BoneComponent", {{"index", std::uint64_t{joint.index}}});
  if (std::any_of(joint.scale.begin(), joint.scale.end(),
                  [](double each) { return std::abs(each - 1) > kScaleTolerance; })) {
    std::vector<Setting> scale;
    AddAxes("scale", joint.scale, scale);
    add("ScaleComponent", scale);
  }
  return bone;
}

void Bones::MoveEdits(const std::vector<DraftPtr>& old_tops, std::vector<DraftPtr>& tops,
                      const Place& place) {
  std::vector<const Draft*> edited =
      ListBones(old_tops, [](const DraftPtr& bone) -> const Draft* { return bone.get(); });
  std::erase_if(edited, [](const Draft* bone) { return !bone->edited; });
  if (edited.empty()) return;
  const std::vector<Draft*> bones = ListBones(tops, [](DraftPtr& bone) { return &Own(bone); });
  std::unordered_map<std::string_view, Draft*> by_name;
  for (Draft* bone : bones) by_name.emplace(bone->name, bone);
  std::vector<std::string_view> lost;
  for (const Draft* old : edited) {
    if (const auto found = by_name.find(old->name); found != by_name.end()) {
      MoveEdits(*old, *found->second);
    } else {
      lost.push_back(old->name);
    }
  }
  for (auto bone = bones.rbegin(); bone != bones.rend(); ++bone) Recount(**bone);
  if (lost.empty()) return;
  context_.reporter.Warning(code::kLostBone, place,
                            Cat("there is now no bone ", QuoteChoices(lost),
                                ", so what a base wrote to it is dropped; write that again "
                                "on another entity if it is needed"));
}

void Bones::MoveEdits(const Draft& from, Draft& to) {
  std::vector<Draft::Component> poses = std::exchange(to.components, {});
  for (Draft::Component component : from.components) {
    const auto pose = std::find_if(poses.begin(), poses.end(),
                                   [&](const auto& each) { return each.type == component.type; });
    const Revision* revision = nullptr;
    if (pose != poses.end()) {
      if (component.removal == nullptr) revision = pose->revision;
      poses.erase(pose);
    }
    if (component.revision != nullptr) {
      for (const Piece* piece : History::Pieces(*component.revision)) {
        if (piece->value != nullptr) revision = &history_.Extend(revision, *piece);
      }
    }
    component.revision = revision;
    if (revision != nullptr || component.removal != nullptr) to.components.push_back(component);
  }
  to.components.insert(to.components.end(), poses.begin(), poses.end());
  for (const DraftPtr& child : from.children) {
    if (child->bone != Draft::Bone::kInner) to.children.push_back(child);
  }
  to.renamed_from = from.renamed_from;
  to.events = from.events;
  to.models = from.models;
  to.lineage = from.lineage;
  to.edited = true;
}

}  // namespace warren::authoring
