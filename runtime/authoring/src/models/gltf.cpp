#include "models/gltf.h"

#include <tiny_gltf.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <limits>

#include "models/pose.h"
#include "text.h"
#include "warren/detail/files.h"

namespace warren::authoring {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxModelSize = std::numeric_limits<int>::max();
constexpr int kMaxJsonDepth = 200;
constexpr std::size_t kGlbJsonLength = 12;
constexpr std::size_t kGlbJsonStart = 20;

// tinygltf recurses over the JSON.
bool NestsTooDeeply(std::string_view json) {
  int depth = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < json.size() && depth <= kMaxJsonDepth; ++i) {
    const char c = json[i];
    if (c == '\\') ++i;
    if (c == '"') quoted = !quoted;
    if (!quoted && (c == '[' || c == '{')) ++depth;
    if (!quoted && (c == ']' || c == '}')) --depth;
  }
  return depth > kMaxJsonDepth;
}

std::string_view JsonChunk(std::string_view glb) {
  if (glb.size() < kGlbJsonStart) return {};
  std::size_t length = 0;
  for (std::size_t i = 4; i-- > 0;) {
    length = (length << 8U) | static_cast<unsigned char>(glb[kGlbJsonLength + i]);
  }
  return glb.substr(kGlbJsonStart, length);
}

// tinygltf would follow a URI to any file, and also looks in the current folder.
struct Sandbox {
  fs::path folder;
  std::set<std::string>& files_read;

  static bool Exists(const std::string& path, void* self) {
    const fs::path relative =
        fs::path(path).lexically_normal().lexically_relative(static_cast<Sandbox*>(self)->folder);
    std::error_code error;
    return !relative.empty() && *relative.begin() != ".." && fs::is_regular_file(path, error);
  }
  static std::string Expand(const std::string& path, void* /*self*/) { return path; }
  static bool Read(std::vector<unsigned char>* out, std::string* /*fault*/, const std::string& path,
                   void* self) {
    const Result<std::string> bytes = detail::ReadFile(path, kMaxModelSize);
    if (!bytes) return false;
    static_cast<Sandbox*>(self)->files_read.insert(
        fs::path(path).lexically_normal().generic_string());
    out->assign(bytes->begin(), bytes->end());
    return true;
  }
};

bool SkipImage(tinygltf::Image* /*image*/, int /*index*/, std::string* /*fault*/,
               std::string* /*warning*/, int /*width*/, int /*height*/,
               const unsigned char* /*bytes*/, int /*size*/, void* /*user*/) {
  return true;
}

std::string Parse(const std::string& path, Sandbox sandbox, tinygltf::Model& model) {
  const Result<std::string> bytes = detail::ReadFile(path, kMaxModelSize);
  if (!bytes) return bytes.Diagnostics().front().message;
  const bool binary = bytes->starts_with("glTF");
  if (NestsTooDeeply(binary ? JsonChunk(*bytes) : *bytes)) return "its JSON nests too deeply";

  tinygltf::TinyGLTF loader;
  loader.SetImageLoader(SkipImage, nullptr);
  loader.SetFsCallbacks({Sandbox::Exists, Sandbox::Expand, Sandbox::Read, nullptr, &sandbox});
  std::error_code ignored;
  const std::string base = fs::absolute(path, ignored).parent_path().string();
  const auto size = static_cast<unsigned>(bytes->size());
  std::string fault;
  std::string warning;
  try {
    if (binary ? loader.LoadBinaryFromMemory(&model, &fault, &warning,
                                             reinterpret_cast<const unsigned char*>(bytes->data()),
                                             size, base)
               : loader.LoadASCIIFromString(&model, &fault, &warning, bytes->data(), size, base)) {
      return {};
    }
  } catch (const std::exception& error) {
    fault = error.what();
  }
  return Cat("it is not valid glTF: ", Quote(Split(Trim(fault), "\n").front()));
}

template <std::size_t N>
bool CopyNumbers(const std::vector<double>& from, std::array<double, N>& to) {
  if (from.size() == N) std::copy(from.begin(), from.end(), to.begin());
  return from.empty() || from.size() == N;
}

// `above` is the transform of the nodes between this one and the nearest joint over it.
bool ReadPose(const tinygltf::Node& node, const std::optional<Matrix>& above, Joint& joint,
              Matrix& matrix) {
  if (!CopyNumbers(node.translation, joint.position) ||
      !CopyNumbers(node.rotation, joint.rotation) || !CopyNumbers(node.scale, joint.scale)) {
    return false;
  }
  matrix = PoseToMatrix(joint);
  if (!CopyNumbers(node.matrix, matrix)) return false;
  if (above) matrix = Combine(matrix, *above);
  if (above || !node.matrix.empty()) SetPose(matrix, joint);
  return std::all_of(matrix.begin(), matrix.end(), [](double value) {
    return std::abs(value) < std::numeric_limits<float>::max() / 2;
  });
}

// tinygltf checks none of the indices.
class SkeletonBuilder {
 public:
  explicit SkeletonBuilder(const tinygltf::Model& model)
      : model_(model), joint_index_(model.nodes.size()), has_parent_(model.nodes.size()) {}

  Skeleton Build() {
    std::size_t count = 0;
    for (const tinygltf::Skin& skin : model_.skins) {
      for (const int node : skin.joints) {
        if (!IsNode(node)) return {.fault = "a skin lists a joint that does not exist"};
        std::optional<std::size_t>& index = joint_index_[static_cast<std::size_t>(node)];
        if (!index) index = count++;
      }
    }
    for (const tinygltf::Node& node : model_.nodes) {
      for (const int child : node.children) {
        if (!IsNode(child)) return {.fault = "a node lists a child that does not exist"};
        if (has_parent_[static_cast<std::size_t>(child)])
          return {.fault = "a node has two parents"};
        has_parent_[static_cast<std::size_t>(child)] = true;
      }
    }
    return Walk();
  }

 private:
  struct Visit {
    std::size_t node;
    std::optional<std::size_t> parent_joint = {};
    std::optional<Matrix> above = {};
  };

  bool IsNode(int index) const {
    return index >= 0 && static_cast<std::size_t>(index) < model_.nodes.size();
  }

  Skeleton Walk() const {
    Skeleton skeleton;
    std::vector<Visit> pending;
    for (std::size_t node = model_.nodes.size(); node-- > 0;) {
      if (!has_parent_[node]) pending.push_back({node});
    }
    std::size_t visited = 0;
    for (; !pending.empty(); ++visited) {
      Visit visit = pending.back();
      pending.pop_back();
      const tinygltf::Node& node = model_.nodes[visit.node];
      Joint joint = {node.name, visit.parent_joint};
      Matrix matrix = {};
      if (!ReadPose(node, visit.above, joint, matrix)) {
        return {.fault = Cat("the node ", Quote(node.name), " has a malformed transform")};
      }
      visit.above = matrix == PoseToMatrix({}) ? std::nullopt : std::optional(matrix);
      if (const std::optional<std::size_t> index = joint_index_[visit.node]) {
        joint.index = *index;
        if (joint.name.empty()) joint.name = "joint_" + std::to_string(*index);
        visit = {visit.node, skeleton.joints.size()};
        skeleton.joints.push_back(std::move(joint));
      }
      for (auto child = node.children.rbegin(); child != node.children.rend(); ++child) {
        pending.push_back({static_cast<std::size_t>(*child), visit.parent_joint, visit.above});
      }
    }
    if (visited != model_.nodes.size()) return {.fault = "a node is its own ancestor"};
    return skeleton;
  }

  const tinygltf::Model& model_;
  std::vector<std::optional<std::size_t>> joint_index_;
  std::vector<bool> has_parent_;
};

}  // namespace

Skeleton ReadGltfSkeleton(const std::string& path, const std::string& folder,
                          std::set<std::string>& files_read) {
  std::error_code ignored;
  tinygltf::Model model;
  std::string fault =
      Parse(path, {fs::absolute(folder, ignored).lexically_normal(), files_read}, model);
  Skeleton skeleton =
      fault.empty() ? SkeletonBuilder(model).Build() : Skeleton{.fault = std::move(fault)};
  if (!skeleton.fault.empty()) skeleton.fault += "; export it again";
  return skeleton;
}

}  // namespace warren::authoring
