#include "models/gltf.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "models/gltf_json.h"
#include "text.h"

// A skeleton is all in the JSON's nodes, skins and scenes, so no buffer or mesh is looked at.
namespace warren::authoring {
namespace {

// `above` is the transform of the nodes between this one and the nearest joint over it.
bool ReadPose(const json& node, const std::optional<Matrix>& above, Joint& joint, Matrix& matrix) {
  if (!ReadTransform(node, joint, matrix)) return false;
  if (above) matrix = Combine(matrix, *above);
  const bool fits = std::all_of(matrix.begin(), matrix.end(), [](double value) {
    return std::abs(value) < std::numeric_limits<float>::max() / 2;
  });
  return fits && ((!above && MemberOf(node, "matrix").is_null()) || SetPose(matrix, joint));
}

class SkeletonBuilder {
 public:
  explicit SkeletonBuilder(const json& model)
      : model_(model),
        sources_(ListOf(model, "nodes")),
        nodes_(sources_.size()),
        skins_(ListOf(model, "skins").size()) {}

  Skeleton Build() {
    const char* fault = LinkNodes();
    if (fault == nullptr) fault = ReadSkins();
    const bool skinned =
        std::ranges::any_of(skins_, [](const Skin& skin) { return !skin.joints.empty(); });
    if (fault == nullptr) fault = ChooseScene();
    if (fault != nullptr) return {.fault = fault};
    NumberJoints();
    Skeleton skeleton = Walk();
    skeleton.all_hidden = skinned && skeleton.joints.empty();
    return skeleton;
  }

 private:
  struct Node {
    std::vector<std::size_t> children;
    bool has_parent = false;
    /// The top of its tree.
    std::size_t top = kNone;
    /// Of a top, whether its tree is in the default scene.
    bool shown = false;
    std::size_t skin = kNone;
    /// Its place among the joints of all the skins, which gives an unnamed joint a name of its own.
    std::size_t number = kNone;
    /// Its place in the largest skin that lists it.
    std::size_t index = kNone;
  };
  struct Skin {
    std::vector<std::size_t> joints;
    bool used = false;
    bool used_in_scene = false;
  };
  struct Visit {
    std::size_t node;
    std::optional<std::size_t> parent_joint = {};
    std::optional<Matrix> above = {};
    /// A node whose rotation is all zeros, which matters only if a joint is at or below it.
    std::size_t unturnable = kNone;
  };

  bool ReadNodeList(const json& object, const char* key, std::vector<std::size_t>& out) const {
    for (const json& each : ListOf(object, key)) out.push_back(IndexBelow(each, nodes_.size()));
    return std::count(out.begin(), out.end(), kNone) == 0;
  }

  const char* LinkNodes() {
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      if (!ReadNodeList(sources_[i], "children", nodes_[i].children)) {
        return "a node lists a child that does not exist";
      }
      for (const std::size_t child : nodes_[i].children) {
        if (std::exchange(nodes_[child].has_parent, true)) return "a node has two parents";
      }
    }
    std::vector<std::size_t> reached;
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      if (!nodes_[i].has_parent) reached.push_back(nodes_[i].top = i);
    }
    for (std::size_t i = 0; i < reached.size(); ++i) {
      const Node& node = nodes_[reached[i]];
      for (const std::size_t child : node.children) {
        nodes_[child].top = node.top;
        reached.push_back(child);
      }
    }
    return reached.size() == nodes_.size() ? nullptr : "a node is its own ancestor";
  }

  const char* ReadSkins() {
    std::size_t count = 0;
    for (std::size_t i = 0; i < skins_.size(); ++i) {
      if (!ReadNodeList(ListOf(model_, "skins")[i], "joints", skins_[i].joints)) {
        return "a skin lists a joint that does not exist";
      }
      for (const std::size_t joint : skins_[i].joints) {
        if (nodes_[joint].number == kNone) nodes_[joint].number = count++;
      }
    }
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      const json& skin = MemberOf(sources_[i], "skin");
      nodes_[i].skin = IndexBelow(skin, skins_.size());
      if (!skin.is_null() && nodes_[i].skin == kNone) return "a node's skin does not exist";
    }
    return nullptr;
  }

  void Show(const std::vector<std::size_t>& nodes) {
    for (const std::size_t node : nodes) nodes_[nodes_[node].top].shown = true;
  }

  const char* ChooseScene() {
    const std::span<const json> scenes = ListOf(model_, "scenes");
    for (Node& node : nodes_) node.shown = scenes.empty();
    if (!scenes.empty()) {
      const json& given = MemberOf(model_, "scene");
      const std::size_t scene = given.is_null() ? 0 : IndexBelow(given, scenes.size());
      if (scene == kNone) return "its default scene does not exist";
      std::vector<std::size_t> tops;
      if (!ReadNodeList(scenes[scene], "nodes", tops)) {
        return "its scene lists a node that does not exist";
      }
      Show(tops);
    }
    for (const Node& node : nodes_) {
      if (node.skin == kNone) continue;
      skins_[node.skin].used = true;
      if (nodes_[node.top].shown) skins_[node.skin].used_in_scene = true;
    }
    std::erase_if(skins_, [](const Skin& skin) { return skin.used && !skin.used_in_scene; });
    // Some exporters put a mesh in the scene, and leave its joints out.
    for (const Skin& skin : skins_) {
      if (skin.used_in_scene) Show(skin.joints);
    }
    return nullptr;
  }

  void NumberJoints() {
    std::vector<std::size_t> sizes(nodes_.size());
    for (const Skin& skin : skins_) {
      for (std::size_t i = 0; i < skin.joints.size(); ++i) {
        if (skin.joints.size() <= sizes[skin.joints[i]]) continue;
        sizes[skin.joints[i]] = skin.joints.size();
        nodes_[skin.joints[i]].index = i;
      }
    }
  }

  std::string NameOf(std::size_t node) const {
    const json& name = MemberOf(sources_[node], "name");
    return name.is_string() ? name.get<std::string>() : "";
  }

  Skeleton Walk() const {
    Skeleton skeleton;
    const json no_rotation = {0, 0, 0, 0};
    std::vector<Visit> pending;
    for (std::size_t node = nodes_.size(); node-- > 0;) {
      if (!nodes_[node].has_parent && nodes_[node].shown) pending.push_back({node});
    }
    while (!pending.empty()) {
      Visit visit = pending.back();
      pending.pop_back();
      const Node& node = nodes_[visit.node];
      Joint joint = {NameOf(visit.node), visit.parent_joint, node.index};
      Matrix matrix = {};
      if (!ReadPose(sources_[visit.node], visit.above, joint, matrix)) {
        return {.fault = Cat("the node ", Quote(joint.name), " has a malformed transform")};
      }
      visit.above = matrix == PoseToMatrix({}) ? std::nullopt : std::optional(matrix);
      if (MemberOf(sources_[visit.node], "rotation") == no_rotation) visit.unturnable = visit.node;
      if (node.index != kNone) {
        if (visit.unturnable != kNone) {
          return {.fault = Cat("the node ", Quote(NameOf(visit.unturnable)),
                               " has a rotation of [0, 0, 0, 0], where [0, 0, 0, 1] is no turn")};
        }
        if (joint.name.empty()) joint.name = Cat("joint_", node.number);
        visit = {visit.node, skeleton.joints.size()};
        skeleton.joints.push_back(std::move(joint));
      }
      for (auto child = node.children.rbegin(); child != node.children.rend(); ++child) {
        pending.push_back({*child, visit.parent_joint, visit.above, visit.unturnable});
      }
    }
    return skeleton;
  }

  const json& model_;
  std::span<const json> sources_;
  std::vector<Node> nodes_;
  std::vector<Skin> skins_;
};

}  // namespace

Skeleton ReadGltfSkeleton(const std::string& path) {
  Skeleton skeleton;
  const std::string fault = ReadGltf(path, [&](const json& model, std::string_view /*binary*/) {
    skeleton = SkeletonBuilder(model).Build();
  });
  if (!fault.empty()) skeleton.fault = fault;
  if (!skeleton.fault.empty()) skeleton.fault += "; export it again";
  return skeleton;
}

}  // namespace warren::authoring
