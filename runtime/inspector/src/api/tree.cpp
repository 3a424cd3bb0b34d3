// The tree as rows. A client asks for the few that it shows, so a reply is small however many
// entities there are.

#include <algorithm>
#include <unordered_set>

#include "api/calls.h"
#include "codes.h"
#include "tree_walk.h"
#include "values/instance.h"
#include "values/value_json.h"
#include "warren/introspection.h"
#include "warren/schema.h"
#include "warren/text.h"

namespace warren::inspector {
namespace {

constexpr std::size_t kDefaultRows = 100;
constexpr std::size_t kMostRows = 1000;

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
                     word.starts_with('#') ? ParseEntity(word.substr(1)) : std::nullopt) {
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

/// The labels of the entity and its nearest ancestors, without the root.
std::string PathTo(const World& world, Entity entity) {
  constexpr int kMostSteps = 4;
  std::string path;
  for (int steps = 0; steps < kMostSteps && entity != world.Root(); ++steps) {
    path = Cat(LabelOf(world, entity), path.empty() ? "" : "/", path);
    entity = world.Parent(entity);
  }
  return path;
}

/// What a search and a query leave of the tree.
class Sieve {
 public:
  explicit Sieve(Request& request) {
    std::string_view words = request.TextIfAny("search");
    if (request.Has("query")) {
      refusal = Ask(request.world, request.Text("query"));
    } else if (words.find_first_of(",!<>=|(~?") != std::string_view::npos) {
      // Names seldom have those marks.
      const Status asked = Ask(request.world, words);
      if (asked) words = {};
      if (!asked) fault = asked.Diagnostics().front().message;
    }
    search_.emplace(request.world, words);
  }

  bool IsEmpty() const { return !queried_ && search_->IsEmpty(); }
  bool Matches(Entity entity) const {
    return (!queried_ || queried_->contains(entity)) && search_->Matches(entity);
  }

  Status refusal;
  /// Why a search that looks like a query is none.
  Json fault;

 private:
  Status Ask(World& world, std::string_view text) {
    const Result<CachedQuery> query = world.CreateQuery(text);
    if (!query) return Status(query);
    const std::vector<Entity> entities = query->Entities();
    queried_.emplace(entities.begin(), entities.end());
    return {};
  }

  std::optional<Search> search_;
  std::optional<std::unordered_set<Entity>> queried_;
};

}  // namespace

Json Summary(const World& world, Entity entity) {
  return Json::Object()
      .Set("id", EntityId(entity))
      .Set("label", LabelOf(world, entity))
      .Set("name", NameOf(world, entity))
      .Set("template", TemplateOf(world, entity));
}

Result<Json> GetTree(Request& request) {
  const World& world = request.world;
  const Sieve sieve(request);
  if (!sieve.refusal) return sieve.refusal;
  const std::size_t offset = request.Count("offset", 0);
  const std::size_t count = std::min(request.Count("count", kDefaultRows), kMostRows);
  const Entity sought = request.Has("reveal") ? request.GetEntity("reveal") : Entity();
  std::unordered_set<Entity> expanded;
  if (!request.Has("expanded")) expanded.insert(world.Root());
  for (const Json& id : request.List("expanded")) {
    const std::optional<Entity> entity = ParseEntity(id.Text());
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
  const bool searching = !sieve.IsEmpty();
  Walk(world, world.Root(), [&](Entity entity, std::size_t depth) {
    if (searching && !sieve.Matches(entity)) return true;
    const bool open = !searching && expanded.contains(entity);
    if (entity == sought) index = total;
    if (total >= offset && total < offset + count) {
      Json row = Summary(world, entity);
      const Entity parent = world.Parent(entity);
      if (searching && parent)
        row.Set("parent", Summary(world, parent)).Set("path", PathTo(world, parent));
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
      .Set("opened", std::move(opened))
      .Set("fault", sieve.fault);
}

}  // namespace warren::inspector
