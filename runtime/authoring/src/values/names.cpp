#include "values/names.h"

#include <algorithm>
#include <functional>
#include <tuple>

#include "warren/text.h"

namespace warren::authoring {
namespace {

constexpr std::string_view kSuffix = "Component";

std::vector<std::string_view> AllNames(const TypeInfo& type) {
  std::vector<std::string_view> names;
  if (type.name.ends_with(kSuffix) && type.name != kSuffix) {
    names.push_back(type.name.substr(0, type.name.size() - kSuffix.size()));
  }
  names.push_back(type.name);
  if (type.full_name != type.name) names.push_back(type.full_name);
  return names;
}

// Ruby spells the package `my_game` as `MyGame`.
bool SameSegment(std::string_view a, std::string_view b) {
  const auto fold = [](std::string_view segment) {
    std::string folded = Lowercase(segment);
    std::erase(folded, '_');
    return folded;
  };
  return fold(a) == fold(b);
}

bool IsProjects(const TypeInfo* type) { return !type->built_in; }

enum class ScopeMatch : std::uint8_t { kNone, kEnding, kWhole };

bool IsBuiltIn(const EnumInfo& type) { return type.full_name.starts_with("warren."); }

// A constant is qualified by its enum or, as in C++, by the scope that holds the enum.
ScopeMatch MatchScope(std::span<const std::string_view> written, const EnumInfo& type) {
  const bool rooted = !written.empty() && written.front().empty();
  if (rooted) written = written.subspan(1);
  std::vector<std::string_view> scope = Split(type.full_name, ".");
  // Templates that were written for Usagi have its name for the built-in package.
  if (IsBuiltIn(type) && !written.empty() && SameSegment(written.front(), "usg")) scope[0] = "usg";
  ScopeMatch best = ScopeMatch::kNone;
  for (int pass = 0; pass < 2; ++pass, scope.pop_back()) {
    if (written.size() <= scope.size() &&
        std::equal(written.rbegin(), written.rend(), scope.rbegin(), SameSegment)) {
      if (written.size() == scope.size()) return ScopeMatch::kWhole;
      if (!rooted) best = ScopeMatch::kEnding;
    }
    if (scope.empty()) break;
  }
  return best;
}

}  // namespace

std::vector<WritableField> WritableFields(const TypeInfo& type) {
  std::vector<WritableField> fields;
  for (const FieldInfo& field : type.fields) {
    if (field.number != kBaseFieldNumber) {
      fields.push_back({&field, 0});
      continue;
    }
    for (const WritableField inherited : WritableFields(*field.message)) {
      fields.push_back({inherited.info, inherited.depth + 1});
    }
  }
  return fields;
}

bool IsPositional(const TypeInfo& type) {
  const std::vector<WritableField> fields = WritableFields(type);
  return !fields.empty() && std::all_of(fields.begin(), fields.end(), [](WritableField field) {
    const FieldInfo& info = *field.info;
    return (info.shape == FieldShape::kSingle || info.shape == FieldShape::kOptional) &&
           (info.kind != FieldKind::kMessage || IsTemplateRef(*info.message));
  });
}

bool IsTemplateRef(const TypeInfo& type) { return type.full_name == "warren.TemplateRef"; }

bool IsSingular(const FieldInfo& field) {
  return field.shape == FieldShape::kSingle || field.shape == FieldShape::kOptional ||
         field.shape == FieldShape::kOneof;
}

std::string_view ShownName(const Schema& schema, const TypeInfo& type) {
  return schema.Candidates(type.name, type.kind) == std::vector{&type} ? type.name : type.full_name;
}

std::vector<std::string_view> Spellings(const Schema& schema, const TypeInfo& type) {
  std::vector<std::string_view> names = AllNames(type);
  std::erase_if(names, [&](std::string_view name) {
    return schema.Candidates(name, type.kind) != std::vector{&type};
  });
  return names;
}

Names::Names(const Schema& schema, Reporter& reporter) : schema_(schema), reporter_(reporter) {
  for (const TypeInfo* type : schema.Types()) {
    for (const std::string_view name : AllNames(*type)) type_names_.emplace(Lowercase(name), name);
  }
  for (const EnumInfo* type : schema.Enums()) {
    for (const EnumValueInfo& value : type->values) {
      enumerators_.emplace(Lowercase(value.name), Enumerator{type, &value});
    }
  }
}

void Names::WarnOfCase(std::string_view written, std::string_view meant, const Place& place) {
  if (written == meant) return;
  reporter_.Warning(code::kLetterCase, place,
                    Cat(Quote(written), " is read as ", Quote(meant), "; write it that way"));
}

std::vector<const TypeInfo*> Names::Exact(std::string_view name,
                                          std::optional<TypeKind> kind) const {
  if (kind) return schema_.Candidates(name, *kind);
  std::vector<const TypeInfo*> types;
  for (const TypeKind each : {TypeKind::kStruct, TypeKind::kComponent, TypeKind::kEvent}) {
    for (const TypeInfo* type : schema_.Candidates(name, each)) types.push_back(type);
  }
  const auto prefer = [&](const auto& better) {
    if (std::none_of(types.begin(), types.end(), better)) return;
    std::erase_if(types, [&](const TypeInfo* type) { return !better(type); });
  };
  prefer([&](const TypeInfo* type) { return type->full_name == name; });
  prefer(IsProjects);
  prefer([&](const TypeInfo* type) { return type->name == name; });
  return types;
}

std::vector<const TypeInfo*> Names::Lookup(const YamlNode& name, std::optional<TypeKind> kind) {
  std::vector<const TypeInfo*> types = Exact(name.Text(), kind);
  if (!types.empty()) return types;
  std::string_view meant;
  const auto [first, last] = type_names_.equal_range(Lowercase(name.Text()));
  for (auto spelling = first; spelling != last; ++spelling) {
    for (const TypeInfo* type : Exact(spelling->second, kind)) {
      if (type->built_in && std::any_of(types.begin(), types.end(), IsProjects)) continue;
      if (!type->built_in) std::erase_if(types, std::not_fn(IsProjects));
      if (std::find(types.begin(), types.end(), type) == types.end()) types.push_back(type);
      meant = spelling->second;
    }
  }
  if (types.size() == 1) WarnOfCase(name.Text(), meant, name);
  return types;
}

const TypeInfo* Names::Only(const std::vector<const TypeInfo*>& types, const YamlNode& name) {
  if (types.size() == 1) return types.front();
  std::vector<std::string_view> choices;
  choices.reserve(types.size());
  for (const TypeInfo* type : types) choices.push_back(type->full_name);
  std::sort(choices.begin(), choices.end());
  reporter_.Error(code::kAmbiguous, name,
                  Cat(Quote(name.Text()), " is ambiguous; write ", QuoteChoices(choices)));
  return nullptr;
}

std::string Names::SuggestType(std::string_view name, std::optional<TypeKind> kind,
                               std::span<const std::string_view> keywords) {
  if (!reporter_.CanSuggest()) return {};
  std::vector<std::string_view> candidates(keywords.begin(), keywords.end());
  for (const TypeInfo* type : schema_.Types()) {
    if (kind && type->kind != *kind) continue;
    for (const std::string_view each : AllNames(*type)) candidates.push_back(each);
  }
  return reporter_.Suggest(name, candidates);
}

bool Names::ReportSlip(const YamlNode& key) {
  const std::string_view text = key.Text();
  if (key.style != YamlNode::Style::kPlain || text.empty()) return false;
  if (text.find(':') != std::string_view::npos) {
    reporter_.Error(code::kSyntax, key,
                    Cat(Quote(text), " is read as one name; put a space after the ':'"));
  } else if (IsDigit(text.front())) {
    reporter_.Error(code::kSyntax, key,
                    Cat(Quote(text),
                        " has no field name; a comma separates fields, so write "
                        "a decimal number with a point, as in 1.5"));
  } else if (text.front() == '-') {
    reporter_.Error(code::kSyntax, key,
                    Cat(Quote(text), " is read as one name; put a space after the '-'"));
  } else {
    return false;
  }
  return true;
}

const TypeInfo* Names::Type(const YamlNode& name, TypeKind kind,
                            std::span<const std::string_view> keywords) {
  if (const auto types = Lookup(name, kind); !types.empty()) return Only(types, name);
  if (ReportSlip(name)) return nullptr;
  std::string hint;
  if (const auto others = Exact(name.Text(), std::nullopt); others.empty()) {
    hint = SuggestType(name.Text(), kind, keywords);
    if (std::ranges::none_of(schema_.Types(), IsProjects)) {
      hint += Cat(hint.empty() ? "; no" : " No", " schemas of the project were loaded: ",
                  "list them under PROTOS and run CMake, or give --proto DIR");
    } else if (hint.empty()) {
      hint = "; if a schema declares it, list that file under PROTOS in CMake";
    }
  } else if (others.front()->kind == TypeKind::kEvent) {
    hint = "; it is an event, so list it under InitializerEvents";
  } else if (others.front()->kind == TypeKind::kComponent) {
    hint = "; it is a component, so write it as a key of the entity";
  } else {
    hint = "; it is a plain message, which only a field can hold";
  }
  reporter_.Unknown(code::kUnknownType, name,
                    Cat("there is no ", kind == TypeKind::kEvent ? "event " : "component ",
                        Quote(name.Text()), hint));
  return nullptr;
}

const TypeInfo* Names::Message(const YamlNode& name) {
  if (const auto types = Lookup(name, std::nullopt); !types.empty()) return Only(types, name);
  reporter_.Warning(code::kUnknownType, name,
                    Cat("there is no message ", Quote(name.Text()),
                        ", so these defaults are "
                        "unused",
                        SuggestType(name.Text(), std::nullopt, {})));
  return nullptr;
}

std::optional<WritableField> Names::Field(const TypeInfo& type, const YamlNode& name,
                                          std::span<const std::string_view> keywords) {
  const std::string_view text = name.Text();
  for (const FieldInfo& field : type.fields) {
    if (field.name == text && !text.empty()) return WritableField{&field, 0};
  }
  std::vector<std::string_view> all;
  std::vector<WritableField> renamed;
  std::vector<WritableField> other_case;
  for (const WritableField field : WritableFields(type)) {
    const FieldInfo& info = *field.info;
    if (info.name == text) return field;
    if (std::count(info.renamed_from.begin(), info.renamed_from.end(), text) != 0) {
      renamed.push_back(field);
    }
    if (EqualIgnoringCase(info.name, text)) other_case.push_back(field);
    all.push_back(info.name);
  }
  if (!renamed.empty()) return renamed.front();
  if (other_case.size() == 1) {
    WarnOfCase(text, other_case.front().info->name, name);
    return other_case.front();
  }
  if (ReportSlip(name)) return std::nullopt;
  all.insert(all.end(), keywords.begin(), keywords.end());
  std::string hint = reporter_.Suggest(text, all);
  if (hint.empty()) hint = all.empty() ? "; it has no fields" : "; use " + QuoteChoices(all);
  reporter_.Unknown(code::kUnknownField, name, Cat(type.name, " has no field ", Quote(text), hint));
  return std::nullopt;
}

const EnumValueInfo* Names::EnumValue(const EnumInfo& type, std::string_view name,
                                      const Place& place) {
  std::vector<std::string_view> all;
  std::vector<const EnumValueInfo*> other_case;
  for (const EnumValueInfo& value : type.values) {
    if (value.name == name) return &value;
    if (EqualIgnoringCase(value.name, name)) other_case.push_back(&value);
    all.push_back(value.name);
  }
  if (other_case.size() == 1) {
    WarnOfCase(name, other_case.front()->name, place);
    return other_case.front();
  }
  std::string hint = reporter_.Suggest(name, all);
  if (hint.empty()) hint = "; use " + QuoteChoices(all);
  reporter_.Unknown(code::kUnknownConstant, place,
                    Cat(type.name, " has no value ", Quote(name), hint));
  return nullptr;
}

std::string Names::SuggestConstant(std::span<const std::string_view> scope, std::string_view name) {
  if (!reporter_.CanSuggest()) return {};
  std::vector<std::string_view> in_scope;
  std::string elsewhere;
  for (const EnumInfo* type : schema_.Enums()) {
    const bool matches = MatchScope(scope, *type) != ScopeMatch::kNone;
    for (const EnumValueInfo& value : type->values) {
      if (matches) in_scope.push_back(value.name);
      if (value.name == name && (elsewhere.empty() || !IsBuiltIn(*type)))
        elsewhere = Cat("; did you mean '", type->name, "::", name, "'?");
    }
  }
  const std::string near = reporter_.Suggest(name, in_scope);
  return near.empty() ? elsewhere : near;
}

std::optional<std::int64_t> Names::Constant(std::string_view name, const Place& place) {
  std::vector<std::string_view> scope = Split(name, "::");
  const std::string_view last = scope.back();
  scope.pop_back();

  std::vector<Enumerator> best;
  // The exact letter case counts first, then being the project's own, then the scope.
  std::tuple best_rank = {false, false, ScopeMatch::kEnding};
  const auto [first, end] = enumerators_.equal_range(Lowercase(last));
  for (auto each = first; each != end; ++each) {
    const ScopeMatch match = MatchScope(scope, *each->second.type);
    const std::tuple rank = {each->second.value->name == last, !IsBuiltIn(*each->second.type),
                             match};
    if (match == ScopeMatch::kNone || rank < best_rank) continue;
    if (rank > best_rank) best.clear();
    best_rank = rank;
    best.push_back(each->second);
  }
  if (best.empty()) {
    reporter_.Unknown(code::kUnknownConstant, place,
                      Cat("there is no constant ", Quote(name), SuggestConstant(scope, last)));
    return std::nullopt;
  }
  if (best.size() > 1) {
    std::vector<std::string_view> enums;
    enums.reserve(best.size());
    for (const Enumerator& each : best) enums.push_back(each.type->full_name);
    std::sort(enums.begin(), enums.end());
    reporter_.Error(code::kAmbiguous, place,
                    Cat(Quote(name), " is ambiguous; qualify it with ", QuoteChoices(enums)));
    return std::nullopt;
  }
  const auto [type, value] = best.front();
  WarnOfCase(last, value->name, place);
  return type->flags ? std::int64_t{static_cast<std::uint32_t>(value->number)} : value->number;
}

}  // namespace warren::authoring
