#include "entities/spec_reader.h"

#include <algorithm>
#include <map>

#include "entities/keywords.h"
#include "values/amendment.h"
#include "values/scalar_reader.h"
#include "values/value_reader.h"
#include "warren/text.h"

namespace warren::authoring {
namespace {

constexpr std::string_view kPersistence = "warren.Persistence";

enum class Role : std::uint8_t { kOnlyEntry, kListEntry, kChild, kOverride };

class SpecReader {
 public:
  SpecReader(ValueContext& context, History& history, Library& library)
      : context_(context), reporter_(context.reporter), history_(history), library_(library) {}

  std::vector<EntitySpec> ReadEntities(const YamlNode& node, Role role) {
    std::vector<EntitySpec> specs;
    specs.reserve(node.OneOrMany().size());
    for (const YamlNode& item : node.OneOrMany()) {
      if (item.IsMap()) {
        specs.push_back(ReadEntity(item, role));
      } else {
        reporter_.Error(code::kShape, item,
                        "an entity is a map of components, each written 'Name:', but this is " +
                            (item.IsNull() ? "empty" : Describe(item)));
      }
    }
    return specs;
  }

 private:
  EntitySpec ReadEntity(const YamlNode& map, Role role) {
    EntitySpec spec = {.place = map};
    std::vector<std::pair<std::string_view, const YamlNode*>> seen;
    const auto is_first = [&](std::string_view name, const YamlNode& key) {
      const auto earlier =
          std::find_if(seen.begin(), seen.end(), [&](auto each) { return each.first == name; });
      if (earlier == seen.end()) {
        seen.emplace_back(name, &key);
        return true;
      }
      reporter_.Duplicate(name, *earlier->second, key);
      return false;
    };
    for (const Pair& pair : map.Pairs()) {
      if (const std::string_view word = Keyword(pair.key); !word.empty()) {
        if (is_first(word == keyword::kParent ? keyword::kInherits : word, pair.key)) {
          ReadKeyword(word, pair, role, spec);
        }
      } else if (const TypeInfo* type =
                     context_.names.Type(pair.key, TypeKind::kComponent, keyword::kAll)) {
        if (is_first(type->full_name, pair.key)) ReadComponent(*type, pair, spec);
      }
    }
    CheckPersistence(spec);
    const auto selects = [](auto each) { return each.first == keyword::kEntityWithId; };
    if (role == Role::kOverride && std::none_of(seen.begin(), seen.end(), selects)) {
      reporter_.Error(
          code::kMisplacedKey, map,
          "this override does not say which entity it is for; add 'EntityWithID: name'");
    } else if (role == Role::kOverride && map.Pairs().size() == 1) {
      reporter_.Warning(code::kMisplacedKey, map,
                        "this override changes nothing; line its components up with "
                        "'EntityWithID'");
    }
    return spec;
  }

  // A component's exact name beats a keyword that differs in letter case.
  std::string_view Keyword(const YamlNode& key) {
    for (const std::string_view word : keyword::kAll) {
      if (!EqualIgnoringCase(key.Text(), word)) continue;
      if (key.Text() != word &&
          !context_.schema.Candidates(key.Text(), TypeKind::kComponent).empty()) {
        return {};
      }
      context_.names.WarnOfCase(key.Text(), word, key);
      return word;
    }
    return {};
  }

  void ReadKeyword(std::string_view word, const Pair& pair, Role role, EntitySpec& spec) {
    if (word == keyword::kInherits || word == keyword::kParent) {
      for (const YamlNode* name : ReadNames(pair))
        spec.bases.push_back({*name, library_.Base(*name)});
    } else if (word == keyword::kChildren) {
      spec.children = ReadEntities(pair.value, Role::kChild);
    } else if (word == keyword::kOverrides) {
      spec.overrides = ReadEntities(pair.value, Role::kOverride);
    } else if (word == keyword::kEvents) {
      for (const YamlNode& item : pair.value.OneOrMany()) ReadEvents(item, spec);
    } else if (word == keyword::kRemoveChildren) {
      spec.removed_children = ReadNames(pair);
    } else if (word == keyword::kRenamedFrom) {
      spec.renamed_from = ReadNames(pair);
    } else if (word == keyword::kPersisted || word == keyword::kAlwaysRelevant) {
      ReadPersistence(pair, spec);
    } else if (word == keyword::kRemoveComponents) {
      for (const YamlNode* name : ReadNames(pair)) {
        const TypeInfo* type = context_.names.Type(*name, TypeKind::kComponent);
        if (type != nullptr) spec.removed_components.push_back({type, name});
      }
    } else {
      ReadPlacedKeyword(word, pair, role, spec);
    }
  }

  void ReadPersistence(const Pair& pair, EntitySpec& spec) {
    const TypeInfo* type = context_.schema.Find(TypeIdOf(kPersistence));
    if (type == nullptr) {
      return reporter_.Unknown(
          code::kUnknownType, pair.key,
          Cat(Quote(pair.key.Text()), " needs the types of warren/components.proto"));
    }
    spec.components.push_back({.type = type,
                               .key = pair.key,
                               .pieces = {ReadPiece(*type, pair.key, history_.MapOf(pair))}});
  }

  // `persisted` is short for a field of the component, which may be written out beside it.
  void CheckPersistence(const EntitySpec& spec) {
    std::map<std::string_view, Place> written;
    for (const ComponentSpec& component : spec.components) {
      if (component.type->full_name != kPersistence || component.pieces.empty()) continue;
      const YamlNode& value = *component.pieces.front()->value;
      const std::span<const FieldInfo> fields = component.type->fields;
      for (std::size_t i = 0; i < fields.size(); ++i) {
        const Place* place = i < value.Items().size() ? &value.Items()[i] : nullptr;
        for (const Pair& pair : value.Pairs()) {
          if (EqualIgnoringCase(pair.key.Text(), fields[i].name)) place = &pair.key;
        }
        if (place == nullptr) continue;
        if (const auto [first, added] = written.emplace(fields[i].name, *place); !added) {
          reporter_.Duplicate(fields[i].name, first->second, *place);
        }
      }
    }
  }

  void ReadPlacedKeyword(std::string_view word, const Pair& pair, Role role, EntitySpec& spec) {
    const auto allowed = [&](bool condition, std::string_view advice) {
      if (!condition) {
        reporter_.Error(code::kMisplacedKey, pair.key, Cat(Quote(word), " ", advice));
      }
      return condition;
    };
    if (word == keyword::kEntityWithId) {
      if (allowed(role == Role::kOverride,
                  "belongs in an entry of Overrides, or indented under '~Merge:'")) {
        spec.selector = ReadName(pair.key, pair.value);
      }
    } else if (word == keyword::kMerge) {
      if (allowed(role == Role::kOnlyEntry || role == Role::kListEntry,
                  "belongs in an entry at the top of the file; here, use Overrides")) {
        ReadMerge(pair.value, spec);
      }
    } else if (word == keyword::kName) {
      if (allowed(role == Role::kOnlyEntry,
                  "names a template that holds one entity; to name an entity, write "
                  "'Identifier: {name: ...}'")) {
        ReadName(pair.key, pair.value);
      }
    }
  }

  const YamlNode* ReadName(const YamlNode& key, const YamlNode& value) {
    if (!value.Text().empty()) return &value;
    reporter_.Error(code::kShape, value,
                    Cat(Quote(key.Text()), " needs a name, but has ", Describe(value)));
    return nullptr;
  }

  std::vector<const YamlNode*> ReadNames(const Pair& pair) {
    std::vector<const YamlNode*> names;
    for (const YamlNode& item : pair.value.OneOrMany()) {
      if (const YamlNode* name = ReadName(pair.key, item)) names.push_back(name);
    }
    return names;
  }

  void ReadMerge(const YamlNode& value, EntitySpec& spec) {
    spec.merge = true;
    if (!value.IsMap() && !value.IsNull()) {
      reporter_.Error(
          code::kShape, value,
          "'~Merge' takes nothing, or {entityWithID: name}, but has " + Describe(value));
    }
    const YamlNode* first = nullptr;
    for (const Pair& pair : value.Pairs()) {
      if (!EqualIgnoringCase(pair.key.Text(), keyword::kMergeTarget)) {
        // Never merely unknown: skipping a misspelt target would patch the wrong entity.
        reporter_.Error(code::kMisplacedKey, pair.key,
                        Cat("only 'entityWithID' belongs under '~Merge', not ",
                            Quote(pair.key.Text()), "; line components up with '~Merge'"));
      } else if (first != nullptr) {
        reporter_.Duplicate(keyword::kMergeTarget, *first, pair.key);
      } else {
        first = &pair.key;
        context_.names.WarnOfCase(pair.key.Text(), keyword::kMergeTarget, pair.key);
        spec.selector = ReadName(pair.key, pair.value);
      }
    }
  }

  const Piece* ReadPiece(const TypeInfo& type, const Place& key, const YamlNode& value) {
    return &history_.Keep(ValueReader(context_).ReadPiece(type, key, value));
  }

  std::vector<const Piece*> ReadInstances(const TypeInfo& type, const YamlNode* list) {
    std::vector<const Piece*> pieces;
    if (list == nullptr) return pieces;
    for (const YamlNode& item : list->Items()) pieces.push_back(ReadPiece(type, item, item));
    return pieces;
  }

  void ReadComponent(const TypeInfo& type, const Pair& pair, EntitySpec& spec) {
    ComponentSpec component = {&type, pair.key};
    const std::span<const YamlNode> items = pair.value.Items();
    if (type.multi && pair.value.IsList()) {
      component.form = ComponentSpec::Form::kReplace;
      component.pieces = ReadInstances(type, &pair.value);
    } else if (type.multi && IsAmendment(pair.value, &type)) {
      const Amendment amendment = ReadAmendment(pair.value, context_);
      component.form = ComponentSpec::Form::kAmend;
      component.pieces = ReadInstances(type, amendment.append);
      component.removed = ReadInstances(type, amendment.remove);
    } else if (!items.empty() && items.front().IsMap()) {
      reporter_.Error(code::kShape, pair.value,
                      Cat("an entity holds one ", type.name,
                          "; remove the '-', or give it the multi option in the schema"));
      return;
    } else {
      const Piece* piece = ReadPiece(type, pair.key, pair.value);
      component.pieces = {piece};
      for (const Mention& mention : piece->mentions) {
        if (&type == context_.schema.Identifier() && mention.field->name == "name" &&
            std::any_of(type.fields.begin(), type.fields.end(),
                        [&](const FieldInfo& field) { return &field == mention.field; })) {
          spec.name = mention.text;
        }
      }
    }
    spec.components.push_back(std::move(component));
  }

  void ReadEvents(const YamlNode& item, EntitySpec& spec) {
    static constexpr YamlNode kNoFields = {};
    const auto add = [&](const YamlNode& name, const YamlNode& value) {
      const TypeInfo* type = context_.names.Type(name, TypeKind::kEvent);
      if (type != nullptr) spec.events.push_back(ReadPiece(*type, name, value));
    };
    if (item.IsScalar()) {
      add(item, kNoFields);
    } else if (!item.IsMap()) {
      reporter_.Error(
          code::kShape, item,
          "an event is written '- Name:' with its fields below, but this is " + Describe(item));
    }
    for (const Pair& pair : item.Pairs()) add(pair.key, pair.value);
  }

  ValueContext& context_;
  Reporter& reporter_;
  History& history_;
  Library& library_;
};

}  // namespace

std::vector<EntitySpec> ReadEntitySpecs(const YamlNode& root, ValueContext& context,
                                        History& history, Library& library) {
  const std::size_t count = root.OneOrMany().size();
  if (count == 0) {
    context.reporter.Error(code::kShape, root,
                           "this file holds no entity; write its components, or {} for none");
  }
  return SpecReader(context, history, library)
      .ReadEntities(root, count == 1 ? Role::kOnlyEntry : Role::kListEntry);
}

}  // namespace warren::authoring
