// Random edits to templates in many styles, against a plain model of the tree.

#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>

#include "authoring/editing/bench.h"
#include "authoring/editing/styled_level.h"
#include "warren/fields.h"
#include "warren/json.h"
#include "warren/math.h"
#include "warren/text.h"

namespace atelier {
namespace {

using warren::Cat;
using warren::TypeOf;
using warren::Value;

constexpr std::uint32_t kNoParent = warren::NodePatch::kTop;

unsigned Rounds() {
  const char* given = std::getenv("WARREN_EDIT_ROUNDS");  // NOLINT(concurrency-mt-unsafe)
  return given != nullptr ? static_cast<unsigned>(std::stoi(given)) : 250;
}

class Model {
 public:
  struct Member {
    std::uint32_t parent;
    std::map<std::string_view, std::vector<Value>> components = {};
    bool removed = false;
  };

  explicit Model(const warren::Template& compiled) { Append(compiled, kNoParent); }

  void Append(const warren::Template& compiled, std::uint32_t parent) {
    const auto first = static_cast<std::uint32_t>(members.size());
    for (const warren::NodePatch& node : compiled.patch.nodes) {
      Member& member =
          members.emplace_back(Member{node.parent != kNoParent ? first + node.parent : parent});
      for (const warren::ComponentPatch& component : node.components) {
        const warren::TypeInfo& type = *Bench::Types().Find(component.type);
        for (Value& value : member.components[type.name] = ValuesIn(node, type))
          RemapReferences(value, [&](warren::Entity to) {
            return warren::Entity::FromBits(to.Bits() + first);
          });
      }
    }
  }

  bool IsThere(std::uint32_t id) const {
    return id == kNoParent || (!members[id].removed && IsThere(members[id].parent));
  }
  bool IsUnder(std::uint32_t id, std::uint32_t top) const {
    return id == top || (id != kNoParent && IsUnder(members[id].parent, top));
  }
  std::string NameOf(std::uint32_t id) const {
    const auto found = members[id].components.find("Identifier");
    return found != members[id].components.end() ? found->second[0].As<warren::Identifier>()->name
                                                 : "";
  }
  std::string PathOf(std::uint32_t id) const {
    return id == kNoParent ? "" : Cat(PathOf(members[id].parent), "/", NameOf(id));
  }

  /// A line for each component of each entity.
  std::set<std::string> Describe() const {
    std::set<std::string> lines;
    for (std::uint32_t id = 0; id < members.size(); ++id) {
      if (!IsThere(id)) continue;
      lines.insert(PathOf(id));
      for (auto [name, values] : members[id].components) {
        std::string line = Cat(PathOf(id), " ", name);
        for (Value& value : values) {
          const auto number = [](warren::Entity to) {
            return static_cast<std::uint32_t>(to.Bits() - 1);
          };
          RemapReferences(value, [&](warren::Entity to) {
            return IsThere(number(to)) ? to : warren::Entity();
          });
          line += ToJson(value, [&](warren::Entity to) { return PathOf(number(to)); }).ToString();
        }
        if (!values.empty()) lines.insert(line);
      }
    }
    return lines;
  }

  std::vector<Member> members;
};

class RandomEditor {
 public:
  RandomEditor(const Bench& bench, std::mt19937& random)
      : model(bench.Compiled()), bench_(bench), random_(random) {}

  void EditOnce() {
    const std::uint32_t id = Pick();
    switch (Below(12)) {
      case 0:
        return Place(id);
      case 1:
        if (id != 0) model.members[id].removed = EditOf(id).remove = true;
        return;
      case 2:
        return Move(id, Pick());
      case 3:
        return Set(id, With(Called(Cat("n", ++names_))));
      case 4:
        return Set(id, Below(2) == 0 ? With(Fragile{}) : Without<Fragile>());
      case 5:
        return Set(id, Below(3) != 0 ? With(Sight{Node(Pick())}) : Without<Sight>());
      case 6:
        return EditCharms(id);
      case 7:
        return EditTransform(id);
      default:
        return Below(10) == 0 ? Set(id, Without<Stats>()) : EditStats(id);
    }
  }

  std::vector<EntityEdit> Edits() const {
    std::vector<EntityEdit> all;
    for (const auto& [id, edit] : edits_) all.push_back(edit);
    return all;
  }

  Model model;
  /// Those whose own text may change.
  std::set<std::uint32_t> touched;

 private:
  int Below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }
  std::uint32_t Pick() {
    const auto id = static_cast<std::uint32_t>(Below(static_cast<int>(model.members.size())));
    return model.IsThere(id) ? id : 0;
  }
  std::string Text() {
    const std::vector<std::string> texts = {"",     "no",        "null", "~",        "a: b",
                                            "# c",  " x ",       "<<",   "[,]",      "*a0",
                                            "日本", "\n\t\"'\\", "- a",  "<%= 1 %>", "append"};
    return texts[Below(static_cast<int>(texts.size()))];
  }
  EntityEdit& EditOf(std::uint32_t id) {
    touched.insert(id);
    edits_[id].node = id;
    return edits_[id];
  }
  template <class T>
  T Present(std::uint32_t id) {
    const std::vector<Value>& values = model.members[id].components[TypeOf<T>().name];
    return values.empty() ? T{} : *values[0].As<T>();
  }

  void Set(std::uint32_t id, const EntityEdit::Component& component) {
    model.members[id].components[component.type->name] = component.instances;
    std::erase_if(EditOf(id).components,
                  [&](const auto& each) { return each.type == component.type; });
    EditOf(id).components.push_back(component);
  }

  void Place(std::uint32_t parent) {
    const auto id = static_cast<std::uint32_t>(model.members.size());
    const std::string base = std::vector<std::string>{"", "Barrel", "Cart"}[Below(3)];
    if (base.empty()) model.members.push_back({parent});
    if (!base.empty()) model.Append(bench_.Compiled(base), parent);
    touched.insert(parent);
    EditOf(id).base = base;
    for (std::uint32_t each = id; each < model.members.size(); ++each) {
      EditOf(each).parent = model.members[each].parent;
      if (each != id) EditOf(each).heir = id;
      EditOf(each).base_node = each - id;
    }
    Set(id, With(Called(Cat("n", ++names_))));
  }

  void Move(std::uint32_t id, std::uint32_t parent) {
    if (model.IsUnder(parent, id)) return;
    // Two of a name could not be told apart.
    if (model.NameOf(id)[0] != 'e' && model.NameOf(id)[0] != 'n')
      Set(id, With(Called(Cat("n", ++names_))));
    touched.insert({parent, model.members[id].parent});
    model.members[id].parent = parent;
    EditOf(id).parent = parent;
  }

  void EditCharms(std::uint32_t id) {
    std::vector<Value> charms = model.members[id].components["Charm"];
    const int place = Below(static_cast<int>(charms.size()) + 1);
    if (place < static_cast<int>(charms.size()) && Below(3) != 0)
      charms.erase(charms.begin() + place);
    if (Below(3) != 0) charms.insert(charms.begin() + place, Value(Charm{Below(9), Text()}));
    Set(id, {&TypeOf<Charm>(), charms});
  }

  void EditTransform(std::uint32_t id) {
    auto transform = Present<warren::TransformComponent>(id);
    transform.position.y = static_cast<float>(Below(1000)) / 7;
    if (Below(2) == 0)
      transform.rotation = warren::AxisAngle({0.6F, 0, 0.8F}, static_cast<float>(1 + Below(5)));
    Set(id, With(transform));
  }

  void EditStats(std::uint32_t id) {
    Stats stats = Present<Stats>(id);
    const auto set = [&](const std::string& path, const warren::Scalar& value) {
      ASSERT_TRUE(SetField(stats, path, value));
    };
    const auto clear = [&](std::size_t index) {
      warren::ValuePatch patch;
      patch.Clear(TypeOf<Stats>().fields[index]);
      Apply(patch, stats);
    };
    const std::vector<std::function<void()>> changes = {
        [&] { stats.points = Below(500); },
        [&] { stats.speed = static_cast<float>(Below(99)) / -3; },
        [&] { stats.label = Text(); },
        [&] { set("side", std::int64_t{Below(3)}); },
        [&] { set("spare", std::int64_t{Below(3)}); },
        [&] {
          stats.counts.insert(
              stats.counts.begin() + Below(static_cast<int>(stats.counts.size()) + 1), 5);
        },
        [&] { stats.counts.resize(stats.counts.size() / 2); },
        [&] { stats.scores[Text()] = Below(9); },
        [&] { stats.scores.erase(Below(2) == 0 ? "ann" : "cid"); },
        [&] { stats.spot.x = static_cast<float>(Below(9)); },
        [&] { set("pockets[0].item", Text()); },
        [&] { set(Below(2) == 0 ? "rider" : "parcel.item", Text()); },
        [&] { stats.blob = Below(2) == 0 ? Text() : std::string("\xFF\0", 2); },
        [&] { stats.paint.g = 0.25F; },
        [&] { clear(4 + Below(7)); }};
    for (int left = 1 + Below(3); left > 0; --left)
      changes[Below(static_cast<int>(changes.size()))]();
    Set(id, With(stats));
  }

  const Bench& bench_;
  std::mt19937& random_;
  std::map<std::uint32_t, EntityEdit> edits_;
  int names_ = 0;
};

StyledLevel WriteLevel(Bench& bench, std::mt19937& random) {
  StyledLevel level(random);
  for (const auto& [file, bytes] : StyledLevel::Bases()) bench.Write(file, bytes);
  bench.Write(level.file, level.bytes);
  return level;
}

void ExpectOthersUntouched(const StyledLevel& level, const Model& before,
                           const RandomEditor& editor, const std::string& bytes) {
  std::size_t child = 0;
  for (std::uint32_t id = 1; id < before.members.size(); ++id) {
    if (before.members[id].parent != 0) continue;
    const std::string& text = level.children.at(child++);
    // An alias takes over the anchor of a value that has changed.
    const bool involved = text.find("*a") != std::string::npos ||
                          std::ranges::any_of(editor.touched, [&](std::uint32_t each) {
                            return each < before.members.size() && before.IsUnder(each, id);
                          });
    if (!involved) {
      EXPECT_THAT(bytes, testing::HasSubstr(text));
    }
  }
  EXPECT_THAT(bytes, testing::StartsWith(level.bytes.substr(0, level.bytes.find('\n'))));
  // The comments among the children go with the last of them.
  bool keeps_children = false;
  for (std::size_t id = 1; id < before.members.size(); ++id) {
    const auto& now = editor.model.members[id];
    keeps_children =
        keeps_children || (before.members[id].parent == 0 && now.parent == 0 && !now.removed);
  }
  for (std::size_t i = 0; i < level.comments.size() && keeps_children; ++i)
    EXPECT_THAT(bytes, testing::HasSubstr(level.comments[i]));
  const bool crlf = level.bytes.find('\r') != std::string::npos;
  EXPECT_EQ(std::ranges::count(bytes, '\r'), crlf ? std::ranges::count(bytes, '\n') : 0);
}

TEST(TemplateEditProperty, RandomEditsCompileToTheEditedValuesAndLeaveTheRestAlone) {
  for (unsigned seed = 0; seed < Rounds() && !HasFailure(); ++seed) {
    std::mt19937 random(seed);
    Bench bench;
    const StyledLevel level = WriteLevel(bench, random);
    SCOPED_TRACE(Cat("seed ", seed, "\n", level.bytes));
    RandomEditor editor(bench, random);
    const Model before = editor.model;
    for (unsigned left = 1 + seed % 6; left > 0; --left) editor.EditOnce();
    ASSERT_EQ(bench.Save(editor.Edits()), "");
    const std::string bytes = bench.Read(level.file);
    SCOPED_TRACE(bytes);
    EXPECT_THAT(Model(bench.Compiled()).Describe(), testing::ContainerEq(editor.model.Describe()));
    ExpectOthersUntouched(level, before, editor, bytes);
    for (const auto& [file, text] : StyledLevel::Bases()) EXPECT_EQ(bench.Read(file), text);
  }
}

TEST(TemplateEditProperty, ANumberThatIsWrittenOnceIsAllThatChanges) {
  unsigned checked = 0;
  for (unsigned seed = 0; seed < Rounds() / 2 && !HasFailure(); ++seed) {
    std::mt19937 random(seed);
    Bench bench;
    const StyledLevel level = WriteLevel(bench, random);
    const warren::Template compiled = bench.Compiled();
    const auto id = static_cast<std::uint32_t>(random() % compiled.patch.nodes.size());
    const std::vector<Value> values = ValuesIn(compiled.patch.nodes[id], TypeOf<Stats>());
    if (values.empty() || level.bytes.find("&a") != std::string::npos) continue;
    Stats stats = *values[0].As<Stats>();
    std::vector<std::int32_t*> numbers = {&stats.points, &stats.spare};
    for (std::int32_t& count : stats.counts) numbers.push_back(&count);
    for (auto& [name, score] : stats.scores) numbers.push_back(&score);
    for (auto& pocket : stats.pockets) numbers.push_back(&pocket.charges);
    std::string expected = level.bytes;
    for (std::int32_t* number : numbers) {
      if (*number < 10000) continue;
      expected.replace(expected.find(Cat(*number)), 5, Cat(*number - 9000));
      *number -= 9000;
      ++checked;
    }
    ASSERT_EQ(bench.Save({{.node = id, .components = {With(stats)}}}, {}), "") << level.bytes;
    EXPECT_EQ(bench.Read(level.file), expected);
  }
  EXPECT_GT(checked, 20U);
}

}  // namespace
}  // namespace atelier
