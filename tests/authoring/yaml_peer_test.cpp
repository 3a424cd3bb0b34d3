// The YAML reader against libyaml, on many small documents.
#include <gtest/gtest.h>
#include <yaml.h>

#include <cstdlib>
#include <random>
#include <set>

#include "yaml/tree_builder.h"

namespace warren::authoring {
namespace {

const std::vector<std::string> kWords = {
    "a",   "b",          "Ready?", "?",    "x?y",      "?x",       "1",
    "-1",  "1.5",        "-",      "--",   "-x",       "a-b",      "a:b",
    ":x",  "http://x/y", "a#b",    "#",    "a b",      "it's",     "\"",
    "'",   "\\",         "é",      "😀",    "\xC2\xA0", "\xC2\x85", "\xE2\x80\xA8",
    "\t",  "\n",         "\n\n",   " ",    ",",        "[",        "]",
    "{",   "}",          ": ",     "%",    "@",        "`",        "*",
    "&",   "!",          "|",      ">",    "<",        "=",        "---",
    "...", "//",         "/*",     "null", "~",        "no",       "\x1B",
    "\x7F"};

std::string Leaf(std::string_view text) { return testing::PrintToString(std::string(text)); }

// The reader leaves it to a field to say what `~` and `null` mean.
std::string Flatten(const YamlNode& node) {
  std::string text;
  for (const YamlNode& item : node.Items()) text += Flatten(item) + ",";
  for (const Pair& pair : node.Pairs()) text += Flatten(pair.key) + ":" + Flatten(pair.value) + ",";
  return node.IsList() ? "[" + text + "]" : node.IsMap() ? "{" + text + "}" : Leaf(node.Text());
}

/// The tree, or the errors.
std::string Ours(const std::string& text, const char* name = "a.yml") {
  const SourceFile file(name, text);
  Reporter reporter(false);
  std::pmr::monotonic_buffer_resource arena;
  const std::optional<YamlNode> root = BuildTree(file, {}, arena, reporter);
  return reporter.ErrorsMet() == 0 ? Flatten(*root) : "refused: " + reporter.Finish().ToString();
}

class Peer {
 public:
  explicit Peer(const std::string& text) {
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, reinterpret_cast<const unsigned char*>(text.data()),
                                 text.size());
    for (bool first = true, more = true; more; first = false) {
      if (yaml_parser_load(&parser, &document_) == 0) {
        valid = false;
        break;
      }
      const yaml_node_t* root = yaml_document_get_root_node(&document_);
      more = root != nullptr;
      if (more && first) tree = Flatten(*root, false);
      if (more == !first) comparable = false;
      yaml_document_delete(&document_);
    }
    yaml_parser_delete(&parser);
  }

  bool valid = true;
  /// Whether it is one document whose keys are distinct names, as a template's must be.
  bool comparable = true;
  std::string tree;

 private:
  std::string Flatten(const yaml_node_t& node, bool key) {
    const auto child = [&](int id, bool is_key) {
      return Flatten(*yaml_document_get_node(&document_, id), is_key);
    };
    if (node.type == YAML_SCALAR_NODE) {
      const std::string_view text(reinterpret_cast<const char*>(node.data.scalar.value),
                                  node.data.scalar.length);
      const bool plain = node.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
      if (key && plain && text.empty()) comparable = false;
      return Leaf(plain && !key && text == "~" ? "" : text);
    }
    if (key) comparable = false;
    std::string text;
    if (node.type == YAML_SEQUENCE_NODE) {
      for (auto* item = node.data.sequence.items.start; item != node.data.sequence.items.top;
           ++item) {
        text += child(*item, false) + ",";
      }
      return "[" + text + "]";
    }
    std::set<std::string> keys;
    for (auto* pair = node.data.mapping.pairs.start; pair != node.data.mapping.pairs.top; ++pair) {
      const std::string name = child(pair->key, true);
      if (!keys.insert(name).second) comparable = false;
      text += name + ":" + child(pair->value, false) + ",";
    }
    return "{" + text + "}";
  }

  yaml_document_t document_ = {};
};

class YamlPeer : public testing::Test {
 protected:
  static int Rounds() {
    const char* given = std::getenv("WARREN_YAML_ROUNDS");
    return given != nullptr ? std::stoi(given) : 600;
  }

  std::size_t Below(std::size_t count) { return random_() % count; }
  std::string Pick(const std::vector<std::string>& choices) {
    return choices[Below(choices.size())];
  }

  /// A random tree, as libyaml writes it in random styles.
  std::string Emitted() {
    yaml_document_t document;
    yaml_document_initialize(&document, nullptr, nullptr, nullptr, Below(4) != 0, Below(4) != 0);
    AddNode(document, 0);
    std::string text;
    yaml_emitter_t emitter;
    yaml_emitter_initialize(&emitter);
    yaml_emitter_set_output(
        &emitter,
        [](void* out, unsigned char* bytes, std::size_t size) {
          static_cast<std::string*>(out)->append(bytes, bytes + size);
          return 1;
        },
        &text);
    yaml_emitter_set_width(&emitter, Below(2) == 0 ? 12 : 80);
    yaml_emitter_dump(&emitter, &document);
    yaml_emitter_delete(&emitter);
    return text;
  }

  /// What a person might type, without the quotes and the care that an emitter takes.
  std::string Typed(const std::string& indent = "") {
    if (indent.empty()) anchors_ = 0;
    std::string text;
    const bool list = Below(4) == 0;
    for (std::size_t i = 0, count = 1 + Below(3); i < count; ++i) {
      text += indent + (list ? "-" : Cat("k", i, Pick({":", ":", ":", " :", "?:", " x:"})));
      if (indent.size() < 4 && Below(4) == 0) {
        text += Pick({"\n", " # c\n", "\n\n"}) + Typed(indent + "  ");
      } else {
        text += " " + TypedValue(0, indent) + Pick({"\n", "\n", " \n", " # c\n", "\n# c\n"});
      }
    }
    return text;
  }

  std::string TypedValue(int depth, const std::string& indent) {
    const std::size_t kind = Below(depth < 2 ? 9 : 7);
    if (kind == 0)
      return "\"" +
             Pick({"\\_", "\\N", "\\L", "\\P", "\\e", "\\/", "\\ ", "\\xe9", "\\u00e9",
                   "\\U0001F600", "\\0", "\\\\_", "\\\t", "a\\\n" + indent + "  b", "?"}) +
             "\"";
    if (kind == 1 && depth == 0) {
      return Pick({"|", ">", "|-", ">+", "|2", "| # c"}) + "\n" + indent + "  " +
             Pick({"a", "# b", "'c", "[d?"}) +
             Pick({"", "\n", "\n" + indent + "    e", "\n" + indent + "  \tf"});
    }
    if (kind < 7) {
      return Pick({"a",
                   "Ready?",
                   "a ? b",
                   "x?y",
                   "1",
                   "-1",
                   "-x",
                   "a - b",
                   "a:b",
                   "12:30",
                   "a#b",
                   "it's",
                   "5\"",
                   "é",
                   "a\\b",
                   "50%",
                   "a*",
                   "a & b",
                   "hi!",
                   "-?",
                   "a::b",
                   "a\tb",
                   Cat("&n", ++anchors_, " a"),
                   Cat("&m", anchors_),
                   "*n1",
                   "",
                   "a -",
                   "---",
                   "<% x",
                   "'a\n\n  " + indent + "'",
                   "a|b",
                   "<b>",
                   "=",
                   "http://x/y?z",
                   "'?'",
                   "''",
                   "null",
                   "~",
                   "a\n" + indent + "  b?"});
    }
    std::string text;
    for (std::size_t i = 0, count = Below(3); i < count; ++i) {
      if (i > 0) text += Pick({", ", ",", " , ", ",\n  " + indent, ", # c\n  " + indent});
      if (kind == 7)
        text += Pick({Cat("k", i, ": "), Cat("? k", i, " : "), Cat("k", i, ":\n  ", indent),
                      Cat("\"k", i, "\":"), Cat("k", i, "? : ")});
      text += TypedValue(depth + 1, indent);
    }
    if (!text.empty()) text += Pick({"", "", ",", " "});
    return kind == 7 ? "{" + text + "}" : "[" + text + "]";
  }

  /// The tokens of a JSON object.
  void AddJson(int depth, std::vector<std::string>& tokens) {
    const auto text = [&](const std::string& start) {
      return Cat("\"", start,
                 Pick({"", "a b", "?", ": ", " #", "//", "/*", "<%", "'", "é", "\\\"", "\\\\",
                       "\\/", "\\b\\f\\n\\r\\t", "\\u0000", "\\u00A0", "\\u2028", "\\uFFFD",
                       std::string(start.empty() ? 1100 : 900, 'x')}),
                 "\"");
    };
    const std::size_t kind = depth == 0 ? 0 : Below(depth < 3 ? 5 : 1) + (depth < 3 ? 0 : 2);
    if (kind > 1) return tokens.push_back(Pick({text(""), "0", "-1.5e+3", "true", "false"}));
    tokens.emplace_back(kind == 0 ? "{" : "[");
    for (std::size_t i = Below(4); i > 0; --i) {
      if (kind == 0) tokens.insert(tokens.end(), {text(Cat(i)), ":"});
      AddJson(depth + 1, tokens);
      if (i > 1) tokens.emplace_back(",");
    }
    tokens.emplace_back(kind == 0 ? "}" : "]");
  }

  void ExpectAgreement(const std::string& text) {
    const Peer peer(text);
    if (!peer.valid || !peer.comparable) return;
    ++compared_;
    EXPECT_EQ(Ours(text), peer.tree) << "<<<" << text << ">>>";
  }

  int compared_ = 0;

 private:
  int AddScalar(yaml_document_t& document, std::string text) {
    for (std::size_t i = Below(4); i > 0; --i) text += Pick(kWords);
    return yaml_document_add_scalar(
        &document, nullptr, reinterpret_cast<const yaml_char_t*>(text.data()),
        static_cast<int>(text.size()), static_cast<yaml_scalar_style_t>(Below(6)));
  }

  int AddNode(yaml_document_t& document, int depth) {
    const std::size_t kind = depth == 0 ? Below(2) : depth < 3 ? Below(5) : 2;
    if (kind >= 2) return AddScalar(document, "");
    const bool flow = Below(3) == 0;
    const int node =
        kind == 0
            ? yaml_document_add_mapping(&document, nullptr,
                                        flow ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE)
            : yaml_document_add_sequence(
                  &document, nullptr, flow ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE);
    for (std::size_t i = Below(4); i > 0; --i) {
      if (kind == 0) {
        const int key = AddScalar(document, Cat("k", i));
        yaml_document_append_mapping_pair(&document, node, key, AddNode(document, depth + 1));
      } else {
        yaml_document_append_sequence_item(&document, node, AddNode(document, depth + 1));
      }
    }
    return node;
  }

  std::mt19937 random_{15};
  int anchors_ = 0;
};

TEST_F(YamlPeer, WhatItWritesIsReadAlike) {
  for (int i = 0; i < Rounds(); ++i) ExpectAgreement(Emitted());
  EXPECT_GT(compared_, Rounds() / 2);
}

TEST_F(YamlPeer, WhatPeopleTypeIsReadAlike) {
  for (int i = 0; i < Rounds(); ++i) ExpectAgreement(Typed());
  EXPECT_GT(compared_, Rounds() / 2);
}

TEST_F(YamlPeer, JsonIsReadAlikeHoweverItIsSpaced) {
  for (int i = 0; i < Rounds() / 3; ++i) {
    std::vector<std::string> tokens;
    AddJson(0, tokens);
    std::string plain;
    std::string spaced;
    for (const std::string& token : tokens) {
      plain += " " + token;
      spaced += Pick({"", "", "", " ", "\t", "\n", "\r\n\t", "/* \" */", " // '\n"}) + token;
    }
    EXPECT_EQ(Ours(spaced, "a.json"), Peer(plain).tree) << "<<<" << spaced << ">>>";
  }
}

TEST_F(YamlPeer, AFileThatIsCutShortIsReadAlikeOrRefusedByBoth) {
  int refused = 0;
  for (int i = 0; i < Rounds(); ++i) {
    std::string text = Typed();
    text = text.substr(0, 1 + Below(text.size())) + Pick({"", "\n", "\n\n# c\n", "\n...\n"});
    if (!IsValidUtf8(text)) continue;
    ExpectAgreement(text);
    if (Peer(text).valid) continue;
    ++refused;
    EXPECT_TRUE(Ours(text).starts_with("refused")) << "<<<" << text << ">>>";
  }
  EXPECT_GT(refused, Rounds() / 10);
}

}  // namespace
}  // namespace warren::authoring
