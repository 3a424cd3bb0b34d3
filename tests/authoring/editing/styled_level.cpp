#include "authoring/editing/styled_level.h"

#include "warren/text.h"

namespace atelier {
namespace {

using warren::Cat;

/// A value, of which a scalar has only `text`.
struct Item {
  std::string key;
  std::string text = {};
  std::vector<Item> items = {};
  char bracket = 0;
  bool may_anchor = false;
};

class Stylist {
 public:
  Stylist(std::mt19937& random, StyledLevel& level) : random_(random), level_(level) {}

  std::string Write() {
    Item top = {{}, {}, {Stats()}, '{'};
    Item& children = top.items.emplace_back(Item{"Children", {}, {}, '['});
    std::vector<Item> overrides;
    for (int left = 2 + Below(4); left > 0; --left) {
      const Item& child = children.items.emplace_back(Entity(2));
      if (child.items[0].key != "Inherits" || child.items[0].text != Word("Cart") || Below(2) == 0)
        continue;
      const std::string path = Cat(last_top_, "/wheel");
      overrides.push_back({{}, {}, {{"EntityWithID", Word(path)}, Stats()}, '{'});
    }
    outer_ = &children;
    if (!overrides.empty()) {
      top.items.push_back({"Overrides", {}, overrides, '['});
      outer_ = &top.items[1];
    }
    const std::string head = Comment(true);
    return Cat(head, "\n", json_ || Below(6) == 0 ? Flow(top, 0, true) : Block(top, 0),
               Below(4) != 0 ? "\n" : "");
  }

  bool IsJson() const { return json_; }

 private:
  int Below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }
  std::string Number() { return Cat(++numbers_); }
  std::string Word(const std::string& text) const { return json_ ? Cat("\"", text, "\"") : text; }
  std::string Comment(bool outer = false) {
    std::string comment = Cat(json_ ? "// note " : "# note: {", ++notes_, ", [é]");
    if (outer) level_.comments.push_back(comment);
    return comment;
  }
  Item Numbers(const std::string& key, int count) {
    Item list = {key, {}, {}, '['};
    for (; count > 0; --count) list.items.push_back({{}, Number()});
    return list;
  }

  Item Stats() {
    const std::vector<std::string> labels = {"plain", "'it''s, so'", "\"a: [b]\"", "two words"};
    const std::vector<Item> fields = {
        {"points", Number()},
        {"speed", json_ || Below(2) == 0 ? "1.5" : "<%= 3 / 2 %>"},
        {"label", json_ ? Word("a, b") : labels[Below(4)]},
        {"side", Word("LEFT")},
        {"spare", Number()},
        Numbers("counts", Below(4)),
        {"scores", {}, {{"ann", Number()}, {"bob", Number()}}, '{'},
        Below(2) == 0 ? Numbers("spot", 3) : Item{"spot", {}, {{"y", Number()}}, '{'},
        {"pockets", {}, {{{}, {}, {{"item", Word("key")}, {"charges", Number()}}, '{'}}, '['},
        {"rider", Word("cat")},
        {"paint", "\"#ff8800\""}};
    Item stats = {"Stats", {}, {}, '{', true};
    for (const Item& field : fields) {
      if (Below(3) == 0) stats.items.push_back(field);
    }
    return stats;
  }

  Item Entity(int depth) {
    Item entity = {{}, {}, {}, '{'};
    const std::string name = Cat("e", ++names_);
    if (depth == 2) last_top_ = name;
    if (Below(2) == 0)
      entity.items.push_back({"Inherits", Word(Below(2) == 0 ? "Cart" : "Barrel")});
    entity.items.push_back({"Identifier", {}, {{"name", Word(name)}}, '{'});
    if (Below(4) != 0) entity.items.push_back(Stats());
    if (Below(3) == 0) entity.items.push_back({"Transform", {}, {Numbers("position", 3)}, '{'});
    if (Below(4) == 0) entity.items.push_back({"Sight", {}, {{"target", Word("..")}}, '{'});
    if (Below(4) == 0) entity.items.push_back({"Fragile", json_ ? "{}" : ""});
    if (Below(4) == 0) {
      entity.items.push_back(
          {"Charm",
           {},
           {{{}, {}, {{"power", Number()}}, '{'}, {{}, {}, {{"power", Number()}}, '{'}},
           '['});
    }
    if (depth == 0 || Below(3) != 0) return entity;
    Item children = {"Children", {}, {}, '['};
    for (int left = 1 + Below(2); left > 0; --left) children.items.push_back(Entity(depth - 1));
    entity.items.push_back(children);
    return entity;
  }

  /// An alias in place of the value; or else nothing, and perhaps an anchor or a merge for it.
  std::string Share(Item& item, std::string& anchor) {
    if (!item.may_anchor || json_ || !anchors_) return {};
    const int choice = Below(anchor_count_ == 0 ? 2 : 4);
    if (choice == 2) return Cat("*a", Below(anchor_count_));
    if (choice == 3) item.items.insert(item.items.begin(), {"<<", Cat("*a", Below(anchor_count_))});
    if (choice == 0 || (choice == 3 && Below(2) == 0)) anchor = Cat("&a", anchor_count_++);
    return {};
  }

  std::string Noted(const Item& holder, std::string text) {
    if (&holder == outer_) level_.children.push_back(text);
    return text;
  }

  std::string Flow(const Item& given, int indent, bool by_lines) {
    if (given.bracket == 0) return given.text;
    Item copy = given.may_anchor ? given : Item();
    std::string anchor;
    if (std::string alias = Share(copy, anchor); !alias.empty()) return alias;
    const Item& item = given.may_anchor ? copy : given;
    const std::string margin(indent + 2, json_ && tabs_ ? '\t' : ' ');
    std::string text = Cat(anchor, anchor.empty() ? "" : " ", std::string(1, item.bracket));
    for (const Item& each : item.items) {
      const bool last = &each == &item.items.back();
      if (by_lines && Below(5) == 0) text += Cat("\n", margin, Comment(&item == outer_));
      text += Cat(by_lines                     ? "\n" + margin
                  : &each == item.items.data() ? ""
                                               : " ",
                  item.bracket == '{' ? Word(each.key) + ": " : "",
                  Noted(item, Flow(each, indent + 2, by_lines && Below(2) == 0)),
                  !last || (by_lines && !json_ && Below(4) == 0) ? "," : "");
      if (by_lines && Below(5) == 0) text += "  " + Comment();
    }
    if (by_lines && !item.items.empty()) text += "\n" + margin.substr(json_ ? 2 : 0);
    return text + (item.bracket == '{' ? '}' : ']');
  }

  /// What follows a key's ':'.
  std::string After(const Item& given, int indent) {
    if (given.bracket == 0 || given.items.empty() || Below(given.key == "Children" ? 6 : 2) == 0) {
      const std::string text = Flow(given, indent, given.bracket != 0 && Below(5) == 0);
      return Cat(text.empty() ? "" : " ", text, Below(5) == 0 ? "  " + Comment() : "");
    }
    Item copy = given.may_anchor ? given : Item();
    std::string anchor;
    if (const std::string alias = Share(copy, anchor); !alias.empty()) return " " + alias;
    const int inner = indent + (given.bracket == '[' && flush_lists_ ? 0 : step_);
    const std::string comment = Below(5) == 0 ? "  " + Comment() : "";
    return Cat(anchor.empty() ? "" : " ", anchor, comment, "\n", std::string(inner, ' '),
               Block(given.may_anchor ? copy : given, inner));
  }

  std::string Block(const Item& item, int indent) {
    std::string text;
    for (const Item& each : item.items) {
      if (!text.empty()) {
        if (Below(6) == 0) text += "\n";
        if (Below(6) == 0) text += Cat("\n", std::string(indent, ' '), Comment(&item == outer_));
        text += "\n" + std::string(indent, ' ');
      }
      if (item.bracket == '{') {
        text += each.key + ":" + After(each, indent);
      } else {
        const bool flow = each.bracket == 0 || Below(4) == 0;
        text += "- " + Noted(item, flow ? Flow(each, indent + 2, false) : Block(each, indent + 2));
      }
    }
    return text;
  }

  std::mt19937& random_;
  StyledLevel& level_;
  const bool json_ = Below(4) == 0;
  const bool tabs_ = Below(2) == 0;
  const bool anchors_ = Below(2) == 0;
  const bool flush_lists_ = Below(3) == 0;
  const int step_ = Below(3) == 0 ? 4 : 2;
  const Item* outer_ = nullptr;
  std::string last_top_;
  int numbers_ = 10000;
  int notes_ = 0;
  int names_ = 0;
  int anchor_count_ = 0;
};

std::string WithCrLf(const std::string& text) {
  std::string out;
  for (const char c : text) out += c == '\n' ? std::string("\r\n") : std::string(1, c);
  return out;
}

}  // namespace

StyledLevel::StyledLevel(std::mt19937& random) {
  Stylist stylist(random, *this);
  file = stylist.IsJson() ? "Level.json" : "Level.yml";
  bytes = stylist.Write();
  if (random() % 3 != 0) return;
  bytes = (random() % 2 == 0 ? "\xEF\xBB\xBF" : "") + WithCrLf(bytes);
  for (std::string& child : children) child = WithCrLf(child);
}

std::vector<std::pair<std::string, std::string>> StyledLevel::Bases() {
  return {{"Barrel.yml",
           "Stats: {points: 7, spare: 1, scores: {cid: 3}}\nTransform:\nCharm: [power: 1]\n"},
          {"Cart.yml", R"(Inherits: Barrel
Sight: {target: wheel}
Children:
  - Identifier: {name: wheel}
    Stats: {points: 4, counts: [1, 2]}
    Children:
      - Identifier: {name: spoke}
        Sight: {target: ../../axle}
  - Identifier: {name: axle}
    Fragile:
)"}};
}

}  // namespace atelier
