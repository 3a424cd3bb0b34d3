#include "spawning/patch_targets.h"

#include <algorithm>

#include "warren/detail/name_path.h"
#include "world/names.h"
#include "world/world_state.h"

namespace warren::detail {
namespace {

Diagnostic MissingTarget(std::string_view relation, std::string_view name) {
  return Error(Code::kMissingTarget, "the entity has no ", relation,
               name.empty() ? std::string() : Cat(" '", name, "'"), ", so nothing was changed");
}

}  // namespace

PatchTargets::~PatchTargets() {
  for (const Binding& binding : bindings_) {
    if (binding.new_under) world_.storage.entities.ReleaseIfUnused(binding.entity);
  }
}

Status PatchTargets::Find(Entity start) {
  // Nested searches multiply, so their sum is bounded.
  const std::size_t limit =
      world_.options.limits.max_template_entities + world_.storage.EntityCount();
  for (std::uint32_t node = 0; node < patch_.nodes.size(); ++node) {
    const std::uint32_t parent = patch_.nodes[node].parent;
    starts_.push_back(bindings_.size());
    Status status;
    if (parent == NodePatch::kTop) {
      status = Expand(node, kNone, start);
    } else {
      for (std::size_t from = starts_[parent];
           from < starts_[parent + 1] && status && bindings_.size() <= limit; ++from) {
        status = Expand(node, from, bindings_[from].entity);
      }
    }
    if (!status) return status;
    if (bindings_.size() > limit || !world_.HasRoomFor(new_parents_.size())) {
      return Error(Code::kTooManyEntities, "the patch reaches more than ", limit, " entities");
    }
    for (std::size_t i = starts_.back(); i < bindings_.size() && patch_.nodes[node].remove; ++i) {
      removed_.insert(bindings_[i].entity);
    }
  }
  starts_.push_back(bindings_.size());
  return {};
}

Status PatchTargets::Expand(std::uint32_t node, std::size_t from, Entity entity) {
  const NodePatch& patch = patch_.nodes[node];
  const auto bind = [&](Entity found) { bindings_.push_back({node, found, from, {}}); };
  switch (patch.target) {
    case NodeTarget::kNew:
      AddNew(node, from, entity);
      return {};
    case NodeTarget::kSelf:
      bind(entity);
      return {};
    case NodeTarget::kParent:
      if (!ParentOf(entity)) return MissingTarget("parent", {});
      bind(ParentOf(entity));
      return {};
    case NodeTarget::kChild:
    case NodeTarget::kChildOrNew: {
      const std::vector<Entity>& named = FamilyOf(entity).by_name[patch.name];
      if (patch.ordinal < named.size() && !removed_.contains(named[patch.ordinal])) {
        bind(named[patch.ordinal]);
      } else if (patch.target == NodeTarget::kChildOrNew) {
        AddNew(node, from, entity);
      } else {
        return MissingTarget("child", patch.name);
      }
      return {};
    }
    case NodeTarget::kDescendants:
      break;
  }
  const bool is_path =
      patch.name.find('/') != std::string::npos && FamilyOf(entity).by_name[patch.name].empty();
  std::vector<Entity> found;
  if (is_path) found = FollowPath(entity, patch.name);
  if (found.empty()) found = FindDescendants(entity, patch.name);
  if (found.empty() || patch.name.empty()) return MissingTarget("descendant", patch.name);
  std::for_each(found.begin(), found.end(), bind);
  return {};
}

void PatchTargets::AddNew(std::uint32_t node, std::size_t from, Entity parent) {
  Entity child;
  world_.storage.entities.Allocate(&child, 1);
  new_parents_.emplace(child, parent);
  unlisted_[parent].push_back(bindings_.size());
  bindings_.push_back({node, child, from, parent});
}

PatchTargets::Family& PatchTargets::FamilyOf(Entity entity) {
  const auto [entry, added] = families_.try_emplace(entity);
  Family& family = entry->second;
  const auto list = [&](const std::string& name, Entity child) {
    family.children.emplace_back(name, child);
    family.by_name[name].push_back(child);
    family.longest_name = std::max(family.longest_name, name.size());
  };
  if (added) {
    for (const Entity child : world_.api.Children(entity))
      list(NameOf(world_, IndexOf(child)), child);
  }
  if (const auto waiting = unlisted_.extract(entity)) {
    for (const std::size_t i : waiting.mapped()) {
      list(patch_.nodes[bindings_[i].node].name, bindings_[i].entity);
    }
  }
  return family;
}

Entity PatchTargets::ParentOf(Entity entity) const {
  const auto found = new_parents_.find(entity);
  return found != new_parents_.end() ? found->second : world_.api.Parent(entity);
}

std::vector<Entity> PatchTargets::FindDescendants(Entity top, std::string_view name) {
  std::vector<Entity> found;
  std::vector<Entity> parents = {top};
  for (std::size_t i = 0; i < parents.size(); ++i) {
    for (const auto& [child_name, child] : FamilyOf(parents[i]).children) {
      if (removed_.contains(child)) continue;
      if (child_name == name) found.push_back(child);
      parents.push_back(child);
    }
  }
  return found;
}

std::vector<Entity> PatchTargets::FollowPath(Entity top, std::string_view path) {
  std::vector<Entity> found;
  std::vector<std::pair<Entity, std::string_view>> ways = {{top, path}};
  for (std::size_t i = 0; i < ways.size(); ++i) {
    const auto [parent, rest] = ways[i];
    if (rest.empty()) {
      found.push_back(parent);
      continue;
    }
    Family& family = FamilyOf(parent);
    const auto is_kept = [&](Entity child) { return !removed_.contains(child); };
    const std::string_view name = FirstName(rest, family.longest_name, [&](std::string_view each) {
      const std::vector<Entity>& named = family.by_name[std::string(each)];
      return std::any_of(named.begin(), named.end(), is_kept);
    });
    if (name == ".") {
      ways.emplace_back(parent, AfterName(rest, name));
      continue;
    }
    for (const Entity child : family.by_name[std::string(name)]) {
      if (is_kept(child)) ways.emplace_back(child, AfterName(rest, name));
    }
  }
  return found;
}

Entity PatchTargets::Resolve(std::size_t binding, std::uint32_t node) const {
  // Climb from both nodes to the one that they share, then descend by the first binding each time.
  std::vector<std::uint32_t> descent;
  while (node != NodePatch::kTop && (binding == kNone || bindings_[binding].node != node)) {
    if (binding != kNone && bindings_[binding].node > node) {
      binding = bindings_[binding].from;
    } else {
      descent.push_back(node);
      node = patch_.nodes[node].parent;
    }
  }
  if (node == NodePatch::kTop) binding = kNone;
  for (auto step = descent.rbegin(); step != descent.rend(); ++step) {
    const auto first = bindings_.begin() + static_cast<std::ptrdiff_t>(starts_[*step]);
    const auto last = bindings_.begin() + static_cast<std::ptrdiff_t>(starts_[*step + 1]);
    const auto found = std::partition_point(
        first, last, [&](const Binding& other) { return other.from < binding; });
    binding = static_cast<std::size_t>(found - bindings_.begin());
  }
  return bindings_[binding].entity;
}

}  // namespace warren::detail
