// The tree as rows. A client asks for the few that it shows, so a reply is small however many
// entities there are.

#include <algorithm>
#include <unordered_set>

#include "api/calls.h"
#include "codes.h"
#include "values/value_json.h"
#include "warren/introspection.h"
#include "warren/schema.h"
#include "warren/text.h"

namespace warren::inspector {
namespace {

constexpr std::size_t kDefaultRows = 100;
constexpr std::size_t kMostRows = 1000;

bool IsTop(const World& world, const TemplateOrigin& origin) {
  if (origin.node == 0) return true;
  const Template* source = FindTemplate(world, origin.name);
  return source != nullptr && origin.node < source->patch.nodes.size() &&
         source->patch.nodes[origin.node].parent == NodePatch::kTop;
}

/// The template of which the entity is a top.
std::string TemplateOf(const World& world, Entity entity) {
  TemplateOrigin origin = world.OriginOf(entity);
  return IsTop(world, origin) ? std::move(origin.name) : std::string();
}

bool Contains(std::string_view text, std::string_view word) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return std::search(text.begin(), text.end(), word.begin(), word.end(),
                     [&](char a, char b) { return lower(a) == lower(b); }) != text.end();
}

/// Words that must all match.
class Search {
 public:
  Search(const World& world, std::string_view text) : world_(world) {
    while (!text.empty()) {
      const std::string_view word = text.substr(0, text.find(' '));
      text.remove_prefix(std::min(text.size(), word.size() + 1));
      if (word.starts_with("has:")) {
        components_.push_back(ComponentsCalled(word.substr(4)));
      } else if (const auto id =
                     word.starts_with('#') ? ParseEntityId(word.substr(1)) : std::nullopt) {
        id_ = id;
      } else if (!word.empty()) {
        words_.push_back(word);
      }
    }
  }

  bool IsEmpty() const { return !id_ && components_.empty() && words_.empty(); }

  bool Matches(Entity entity) const {
    if (id_ && entity != *id_) return false;
    const auto held = [&](const TypeInfo* type) {
      return world_.Get(entity, *type).data != nullptr;
    };
    for (const std::vector<const TypeInfo*>& choices : components_) {
      if (std::none_of(choices.begin(), choices.end(), held)) return false;
    }
    if (words_.empty()) return true;
    const std::string name = NameOf(world_, entity);
    return std::all_of(words_.begin(), words_.end(), [&](std::string_view word) {
      return Contains(name, word) || Contains(TemplateOf(world_, entity), word);
    });
  }

 private:
  /// Those of that name, or else those whose names contain it.
  std::vector<const TypeInfo*> ComponentsCalled(std::string_view word) const {
    std::vector<const TypeInfo*> types = world_.GetSchema().Candidates(word, TypeKind::kComponent);
    if (!types.empty()) return types;
    for (const TypeInfo* type : world_.GetSchema().Types()) {
      if (type->kind == TypeKind::kComponent && Contains(type->name, word)) types.push_back(type);
    }
    return types;
  }

  const World& world_;
  std::optional<Entity> id_;
  std::vector<std::vector<const TypeInfo*>> components_;
  std::vector<std::string_view> words_;
};

/// Visits entities parents first, with their depths. `visit` says whether to enter the children.
template <class Visit>
void Walk(const World& world, const Visit& visit) {
  std::vector<ChildRange::Iterator> pending;
  if (visit(world.Root(), 0)) pending.push_back(world.Children(world.Root()).begin());
  while (!pending.empty()) {
    const Entity entity = *pending.back();
    if (!entity) {
      pending.pop_back();
      continue;
    }
    ++pending.back();
    if (visit(entity, pending.size())) pending.push_back(world.Children(entity).begin());
  }
}

}  // namespace

Json Summary(const World& world, Entity entity) {
  const std::string name = NameOf(world, entity);
  const std::string source = TemplateOf(world, entity);
  std::string_view label = !name.empty() ? name : source;
  if (label.empty() && entity == world.Root()) label = "root";
  if (label.empty()) {
    // The game's own components say more than the built-in ones.
    for (const TypeInfo* type : world.Components(entity)) {
      if (type != &TypeOf<EntityID>() && (label.empty() || !type->built_in)) label = type->name;
      if (!type->built_in) break;
    }
  }
  return Json::Object()
      .Set("id", EntityId(entity))
      .Set("label", label.empty() ? "entity" : label)
      .Set("name", name)
      .Set("template", source);
}

Result<Json> GetTree(Request& request) {
  const World& world = request.world;
  const Search search(world, request.Has("search") ? request.Text("search") : "");
  const std::size_t offset = request.Count("offset", 0);
  const std::size_t count = std::min(request.Count("count", kDefaultRows), kMostRows);
  const Entity sought = request.Has("reveal") ? request.GetEntity("reveal") : Entity();
  std::unordered_set<Entity> expanded;
  if (!request.Has("expanded")) expanded.insert(world.Root());
  for (const Json& id : request.List("expanded")) {
    const std::optional<Entity> entity = ParseEntityId(id.Text());
    if (!entity) return Error(Code::kMalformed, "'expanded' must hold entities' ids");
    expanded.insert(*entity);
  }
  if (!request.Faults()) return request.Faults();

  Json opened = Json::Array();
  for (Entity above = world.Parent(sought); above; above = world.Parent(above)) {
    if (expanded.insert(above).second) opened.Add(EntityId(above));
  }
  Json rows = Json::Array();
  Json index;
  std::size_t total = 0;
  const bool searching = !search.IsEmpty();
  Walk(world, [&](Entity entity, std::size_t depth) {
    if (searching && !search.Matches(entity)) return true;
    const bool open = !searching && expanded.contains(entity);
    if (entity == sought) index = total;
    if (total >= offset && total < offset + count) {
      Json row = Summary(world, entity);
      const Entity parent = world.Parent(entity);
      if (searching && parent) row.Set("parent", Summary(world, parent));
      rows.Add(std::move(row)
                   .Set("depth", depth)
                   .Set("children", world.Children(entity).size())
                   .Set("expanded", open));
    }
    ++total;
    return searching || open;
  });
  return Json::Object()
      .Set("total", total)
      .Set("rows", std::move(rows))
      .Set("index", std::move(index))
      .Set("opened", std::move(opened));
}

}  // namespace warren::inspector
