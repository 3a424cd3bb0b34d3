#include "spawning/patch_targets.h"

#include <algorithm>
#include <map>

#include "lifecycle/editor.h"
#include "warren/detail/name_path.h"

namespace warren::detail {
namespace {

Diagnostic MissingTarget(std::string_view relation, std::string_view name) {
  return Error(Code::kMissingTarget, "the entity has no ", relation,
               name.empty() ? std::string() : Cat(" '", name, "'"), ", so nothing was changed");
}

}  // namespace

PatchTargets::~PatchTargets() {
  for (const Binding& binding : bindings_) {
    if (binding.new_under) editor_.storage.ReleaseIfUnused(binding.entity);
  }
}

Status PatchTargets::Find(Entity start) {
  names_.Settle();
  // Nested searches multiply, so their sum is bounded.
  const std::size_t limit =
      editor_.context.options.limits.max_template_entities + editor_.storage.EntityCount();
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
    if (bindings_.size() > limit || !editor_.storage.HasRoomFor(adders_.size())) {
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
      const Entity named = Named(entity, patch.name, patch.ordinal);
      if (named && !removed_.contains(named)) {
        bind(named);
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
  const bool is_path = patch.name.find('/') != std::string::npos && !Named(entity, patch.name, 0);
  std::vector<Entity> found;
  if (is_path) found = FollowPath(entity, patch.name);
  if (found.empty()) found = FindDescendants(entity, patch.name);
  if (found.empty() || patch.name.empty()) return MissingTarget("descendant", patch.name);
  std::for_each(found.begin(), found.end(), bind);
  return {};
}

void PatchTargets::AddNew(std::uint32_t node, std::size_t from, Entity parent) {
  const Entity child = editor_.storage.Allocate();
  adders_.emplace(child, bindings_.size());
  Family& family = families_[parent];
  const std::string& name = patch_.nodes[node].name;
  family.added.push_back(bindings_.size());
  family.by_name[name].added.push_back(child);
  added_by_name_[name].push_back(child);
  family.longest_added = std::max(family.longest_added, name.size());
  bindings_.push_back({node, child, from, parent});
}

Entity PatchTargets::Named(Entity parent, std::string_view name, std::size_t ordinal) {
  const Entities& entities = editor_.storage.GetEntities();
  Namesakes& named = families_[parent].by_name[std::string(name)];
  if (ordinal >= named.existing.size() && !named.complete && entities.Exists(parent)) {
    const std::size_t wanted = 2 * ordinal + 1;
    named.existing = names_.Find(IndexOf(parent), name, wanted);
    named.complete = named.existing.size() < wanted;
  }
  if (ordinal < named.existing.size()) return entities.HandleOf(named.existing[ordinal]);
  ordinal -= named.existing.size();
  return ordinal < named.added.size() ? named.added[ordinal] : Entity();
}

Entity PatchTargets::ParentOf(Entity entity) const {
  const auto adder = adders_.find(entity);
  return adder != adders_.end() ? bindings_[adder->second].new_under
                                : editor_.context.api.Parent(entity);
}

std::vector<Entity> PatchTargets::FindDescendants(Entity top, std::string_view name) {
  for (std::size_t steps = 8;; steps *= 2) {
    if (auto found = SearchDown(top, name, steps)) return std::move(*found);
    if (auto found = SearchUp(top, name, steps)) return std::move(*found);
  }
}

std::optional<std::vector<Entity>> PatchTargets::SearchDown(Entity top, std::string_view name,
                                                            std::size_t steps) {
  std::vector<Entity> found;
  std::vector<Entity> parents = {top};
  const auto visit = [&](Entity child, std::string_view child_name) {
    if (removed_.contains(child)) return;
    if (child_name == name) found.push_back(child);
    parents.push_back(child);
  };
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (std::size_t i = 0; i < parents.size(); ++i) {
    const Entity parent = parents[i];
    for (const Entity child : editor_.context.api.Children(parent)) {
      if (steps-- == 0) return std::nullopt;
      visit(child, names_.Of(IndexOf(child)));
    }
    const auto family = families_.find(parent);
    if (family == families_.end()) continue;
    for (const std::size_t added : family->second.added) {
      if (steps-- == 0) return std::nullopt;
      visit(bindings_[added].entity, patch_.nodes[bindings_[added].node].name);
    }
  }
  return found;
}

std::optional<std::vector<Entity>> PatchTargets::SearchUp(Entity top, std::string_view name,
                                                          std::size_t steps) {
  const std::vector<Entity>& added = added_by_name_[std::string(name)];
  const auto existing = names_.FindEverywhere(name, steps);
  if (!existing || added.size() > steps) return std::nullopt;
  std::vector<Entity> found = added;
  for (const EntityIndex entity : *existing)
    found.push_back(editor_.storage.GetEntities().HandleOf(entity));
  std::erase_if(found, [&](Entity entity) {
    if (entity == top) return true;
    for (; entity && entity != top && steps != 0; --steps)
      entity = removed_.contains(entity) ? Entity() : ParentOf(entity);
    return entity != top;
  });
  if (steps == 0) return std::nullopt;
  if (found.size() < 2) return found;
  std::map<std::vector<std::uint64_t>, Entity> in_order;
  for (const Entity entity : found) in_order.emplace(RanksBelow(top, entity), entity);
  std::ranges::transform(in_order, found.begin(), [](const auto& entry) { return entry.second; });
  return found;
}

std::vector<std::uint64_t> PatchTargets::RanksBelow(Entity top, Entity entity) const {
  constexpr std::uint64_t kAfterExisting = std::uint64_t{1} << 63U;
  std::vector<std::uint64_t> ranks;
  for (; entity != top; entity = ParentOf(entity)) {
    const auto adder = adders_.find(entity);
    ranks.push_back(adder != adders_.end() ? kAfterExisting + adder->second
                                           : names_.RankOf(IndexOf(entity)));
  }
  ranks.push_back(ranks.size());
  std::ranges::reverse(ranks);
  return ranks;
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
    const bool exists = editor_.storage.GetEntities().Exists(parent);
    const std::size_t longest =
        std::max(families_[parent].longest_added, exists ? names_.Longest(IndexOf(parent)) : 0);
    const std::string_view name =
        FirstName(rest, longest, [&, under = parent](std::string_view each) {
          std::size_t ordinal = 0;
          while (removed_.contains(Named(under, each, ordinal))) ++ordinal;
          return static_cast<bool>(Named(under, each, ordinal));
        });
    if (name == ".") {
      ways.emplace_back(parent, AfterName(rest, name));
      continue;
    }
    for (std::size_t ordinal = 0; const Entity child = Named(parent, name, ordinal); ++ordinal) {
      if (!removed_.contains(child)) ways.emplace_back(child, AfterName(rest, name));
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
