#include "matching/query_parser.h"

#include <array>
#include <utility>

#include "matching/query_scanner.h"
#include "matching/query_tests.h"
#include "warren/entity_id.h"
#include "warren/fields.h"
#include "warren/introspection.h"
#include "warren/text.h"

namespace warren::detail {
namespace {

/// In the order of `RowTest::Operator`.
constexpr std::array<std::string_view, 7> kOperators = {"==", "!=", "<=", ">=", "<", ">", "~"};
constexpr std::array<std::pair<std::string_view, Source>, 9> kLookups = {{
    {"Self", Source::kSelf},
    {"Parents", Source::kParents},
    {"SelfOrParents", Source::kSelfOrParents},
    {"ParentWith", Source::kParentWith},
    {"UnderCompInc", Source::kUnder},
    {"Root", Source::kRoot},
    {"Link", Source::kLink},
    {"Referrers", Source::kReferrers},
    {"Children", Source::kChildren},
}};

/// What can be compared with what.
enum class Sort : std::uint8_t { kNumber, kFlag, kText, kEntity };

Sort SortOf(const FieldInfo& field) {
  if (field.kind == FieldKind::kBool) return Sort::kFlag;
  if (field.kind == FieldKind::kEntity) return Sort::kEntity;
  const bool text = field.kind == FieldKind::kString || field.kind == FieldKind::kBytes;
  return text ? Sort::kText : Sort::kNumber;
}

/// What a word means beside a field, unless it is another field's name.
std::optional<Scalar> LiteralFor(const FieldInfo& field, std::string_view word) {
  if (field.kind == FieldKind::kBool && (word == "true" || word == "false")) return word == "true";
  if (field.kind == FieldKind::kEntity && word == "null") return Entity();
  if (field.kind == FieldKind::kEntity && word.starts_with('#')) return ParseEntity(word.substr(1));
  if (SortOf(field) != Sort::kNumber) return {};
  if (field.kind == FieldKind::kEnum) {
    for (const EnumValueInfo& value : field.enumeration->values) {
      if (value.name == word) return std::int64_t{value.number};
    }
  }
  // So that 0.1 equals the float that a template's 0.1 gave.
  if (const auto single = ParseReal<float>(word); single && field.kind == FieldKind::kFloat)
    return double{*single};
  if (auto whole = ParseInteger<std::int64_t>(word)) return *whole;
  if (auto whole = ParseInteger<std::uint64_t>(word)) return *whole;
  return ParseReal<double>(word);
}

std::string DescribeLiterals(const FieldInfo& field, std::string_view word) {
  if (field.kind == FieldKind::kEnum) {
    std::vector<std::string_view> names;
    for (const EnumValueInfo& value : field.enumeration->values) names.push_back(value.name);
    return Cat("a value of ", field.enumeration->name, DidYouMean(word, names));
  }
  constexpr std::array kWanted = {"a number", "true or false", "text in quotes",
                                  "null or an id, such as #12"};
  return kWanted[static_cast<std::size_t>(SortOf(field))];
}

}  // namespace

class QueryParser {
 public:
  QueryParser(const Schema& schema, std::string_view text) : schema_(schema), in_(text) {}

  Result<QueryFilter> Parse() {
    do {
      ReadClause();
    } while (in_.Take(","));
    if (!in_.Rest().empty())
      in_.Fail(in_.Rest(), "this is not expected here; put ',' for 'and', or '|' for 'or'");
    if (!in_.Faults()) return in_.Faults();
    return std::move(filter_);
  }

 private:
  /// A component, where it is looked for, and perhaps a field in it.
  struct Mention {
    const TypeInfo* type = nullptr;
    QueryLookup lookup = {};
    std::string_view path = {};
    const FieldInfo* field = nullptr;
  };

  void ReadClause() {
    if (in_.Take("?")) {
      const Mention optional = ReadMention();
      if (!optional.path.empty()) in_.Fail(optional.path, "'?' goes before a component alone");
      Add(optional, Role::kOptional);
      return;
    }
    std::vector<RowTest> tests;
    do {
      RowTest test = {.negated = in_.Take("!")};
      const Mention left = ReadMention();
      const Mention right = left.field != nullptr ? ReadComparison(left, test) : Mention();
      const bool alone = tests.empty() && !in_.Rest().starts_with('|');
      if (alone && left.path.empty()) {
        Add(left, test.negated ? Role::kExcluded : Role::kRequired);
        return;
      }
      const Role role = alone && !test.negated ? Role::kRequired : Role::kOptional;
      test.left = {Add(left, role), std::string(left.path)};
      if (right.type != nullptr) test.right = {Add(right, role), std::string(right.path)};
      tests.push_back(std::move(test));
    } while (in_.Take("||") || in_.Take("|"));
    filter_.Where([tests](const QueryRow& row) {
      return std::ranges::any_of(tests, [&](const RowTest& test) { return test.Passes(row); });
    });
  }

  /// Returns the term's position in a row.
  std::size_t Add(const Mention& mention, Role role) {
    if (mention.type == nullptr) return 0;
    if (++terms_ > kMaxTerms)
      in_.Fail(in_.Rest(), Cat("a query names at most ", kMaxTerms, " components"));
    const std::string_view name = mention.type->full_name;
    if (role == Role::kExcluded) {
      filter_.Exclude(name, mention.lookup);
      return 0;
    }
    role == Role::kRequired ? filter_.Include(name, mention.lookup)
                            : filter_.Optional(name, mention.lookup);
    return positions_++;
  }

  /// Returns the field on the right, if that is no literal.
  Mention ReadComparison(const Mention& left, RowTest& test) {
    const std::string_view symbol = in_.Rest().substr(0, 1);
    const auto* const found = std::find_if(kOperators.data(), kOperators.data() + kOperators.size(),
                                           [&](std::string_view each) { return in_.Take(each); });
    const auto index = static_cast<std::size_t>(found - kOperators.data());
    const Sort sort = SortOf(*left.field);
    if (index == kOperators.size() && !in_.Take("=")) {
      if (sort != Sort::kFlag) in_.Fail(symbol, "a comparison is expected here, such as '< 50'");
      test.literal = true;
      return {};
    }
    test.relation = static_cast<RowTest::Operator>(index % kOperators.size());
    const bool has_order = sort == Sort::kNumber || sort == Sort::kText;
    const bool has_parts =
        sort == Sort::kText || left.field->bits != 0 || left.field->kind == FieldKind::kEnum;
    if (test.relation == RowTest::Operator::kContains
            ? !has_parts
            : test.relation > RowTest::Operator::kUnequal && !has_order) {
      in_.Fail(symbol, Cat("'", left.field->name, "' cannot be compared in this way; use '=='"));
    }
    if (sort == Sort::kText && in_.Rest().find_first_of("\"'") == 0) {
      test.literal = in_.Quoted();
      return {};
    }
    const std::string_view word = in_.Word("#.+-");
    if (std::optional<Scalar> literal = LiteralFor(*left.field, word)) {
      test.literal = std::move(*literal);
      return {};
    }
    if (word.find('.') == std::string_view::npos && !in_.Rest().starts_with('(')) {
      in_.Fail(word, Cat("'", left.field->name, "' must be compared with ",
                         DescribeLiterals(*left.field, word)));
    }
    in_.ReturnTo(word);
    Mention right = ReadMention();
    if (right.field == nullptr || SortOf(*right.field) != sort)
      in_.Fail(word, Cat("this is no field that '", left.field->name, "' can be compared with"));
    return right;
  }

  Mention ReadMention() {
    Mention mention = {ReadType()};
    if (in_.Take("(")) {
      mention.lookup = ReadLookup(false);
      in_.Expect(")");
    }
    if (mention.type == nullptr || !in_.Take(".")) return mention;
    const std::string_view start = in_.Rest();
    mention.field = ReadPath(*mention.type);
    mention.path = Trim(start.substr(0, start.size() - in_.Rest().size()));
    if (mention.field != nullptr && mention.path.find(' ') < mention.path.find('['))
      in_.Fail(mention.path, "a field's path has no spaces");
    return mention;
  }

  /// A full name has dots, as a path does, so this takes the longest that names a component.
  const TypeInfo* ReadType() {
    constexpr std::size_t kLongestName = 512;
    const std::string_view dotted = in_.Word(".").substr(0, kLongestName);
    if (dotted.empty()) in_.Fail(in_.Rest().substr(0, 1), "a component's name is expected here");
    std::string_view name = dotted;
    const TypeInfo& id = TypeOf<EntityID>();
    while (name.find('.') != std::string_view::npos && name != id.full_name &&
           schema_.Candidates(name, TypeKind::kComponent).empty()) {
      name = name.substr(0, name.rfind('.'));
    }
    in_.ReturnTo(dotted.substr(name.size()));
    if (name == id.name || name == id.full_name) return &id;
    const Result<const TypeInfo*> type = schema_.Resolve(name, TypeKind::kComponent);
    if (!type) in_.Fail(name, type.Diagnostics().front().message);
    return type ? *type : nullptr;
  }

  const FieldInfo* ReadField(const TypeInfo& type) {
    const std::string_view name = in_.Word();
    std::vector<std::string_view> names;
    for (const FieldInfo& field : type.fields) {
      if (field.name == name) return &field;
      names.push_back(field.name);
    }
    in_.Fail(name, Cat(type.name, " has no field '", name, "'", DidYouMean(name, names)));
    return nullptr;
  }

  /// Null after a fault. Otherwise the field holds no message.
  const FieldInfo* ReadPath(const TypeInfo& type) {
    for (const TypeInfo* owner = &type;;) {
      const std::string_view start = in_.Rest();
      const FieldInfo* field = ReadField(*owner);
      if (field == nullptr) return nullptr;
      const std::string_view name = start.substr(0, field->name.size());
      if (field->shape >= FieldShape::kList) {
        if (!in_.Take("["))
          in_.Fail(name, Cat("this holds several; write ", name, "[0], or a key"));
        const std::string_view key = in_.Rest().substr(0, in_.Rest().find(']'));
        if (field->shape != FieldShape::kMap && !ParseInteger<std::uint64_t>(key))
          in_.Fail(key, "an index is a whole number, from 0");
        if (key.find_first_of("\"'") == 0) in_.Fail(key, "write the key without quotes");
        in_.ReturnTo(in_.Rest().substr(std::min(key.size(), in_.Rest().size())));
        in_.Expect("]");
      }
      if (field->shape == FieldShape::kMap) field = FindField(*field->message, 2);
      if (field->kind != FieldKind::kMessage) return field;
      owner = field->message;
      if (in_.Take(".")) continue;
      in_.Fail(name, Cat("this is a ", owner->name, "; name one of its fields"));
      return nullptr;
    }
  }

  QueryLookup ReadLookup(bool onward) {
    const std::string_view word = in_.Word();
    const bool prefixed = EqualIgnoringCase(word.substr(0, 4), "From");
    const auto found = std::ranges::find_if(kLookups, [&](const auto& each) {
      return EqualIgnoringCase(each.first, word.substr(prefixed ? 4 : 0));
    });
    if (found == kLookups.end()) {
      in_.Fail(word,
               "a lookup is self, parents, selfOrParents, parentWith<C>, underCompInc<C>, "
               "root, link<C.field>, referrers<C.field> or children");
      return {};
    }
    QueryLookup lookup(found->second, {});
    const bool links = found->second == Source::kLink || found->second == Source::kReferrers;
    if (onward && (links || found->second == Source::kChildren))
      in_.Fail(word, "from a link's target, a lookup can only go among its ancestors");
    if (!links && found->second != Source::kParentWith && found->second != Source::kUnder)
      return lookup;
    in_.Expect("<");
    if (const TypeInfo* type = ReadType(); type != nullptr && links) {
      ReadLink(*type, lookup);
    } else if (type != nullptr) {
      lookup.marker_ = type->full_name;
    }
    in_.Expect(">");
    return lookup;
  }

  void ReadLink(const TypeInfo& type, QueryLookup& lookup) {
    in_.Expect(".");
    const std::string_view start = in_.Rest();
    const FieldInfo* field = ReadField(type);
    if (field == nullptr) return;
    if (field->link == LinkRule::kNone)
      in_.Fail(start.substr(0, field->name.size()), "this is no link; give it (warren.field).link");
    lookup.link_ = type.full_name;
    lookup.link_field_ = field->number;
    if (lookup.source_ != Source::kLink || !in_.Take(",")) return;
    const QueryLookup onward = ReadLookup(true);
    lookup.onward_ = onward.source_;
    lookup.marker_ = onward.marker_;
  }

  const Schema& schema_;
  QueryScanner in_;
  QueryFilter filter_;
  std::size_t terms_ = 0;
  std::size_t positions_ = 0;
};

Result<QueryFilter> ParseQuery(const Schema& schema, std::string_view text) {
  return QueryParser(schema, text).Parse();
}

}  // namespace warren::detail
