#include <algorithm>
#include <cmath>

#include "generator/model/documentation.h"
#include "generator/model/find_type.h"
#include "generator/model/resolve.h"
#include "generator/model/strings.h"
#include "warren/detail/field_kinds.h"

namespace warren::generator {
namespace {

using detail::IsReal;

/// As a vector or a quaternion is.
bool IsAllReals(const Message* message) {
  return message != nullptr &&
         std::all_of(message->fields.begin(), message->fields.end(), [](const Field& field) {
           return IsReal(field.info.kind) && (field.info.shape == FieldShape::kSingle ||
                                              field.info.shape == FieldShape::kOptional);
         });
}

class FieldResolver {
 public:
  FieldResolver(const Message& owner, Field& field, Report& report)
      : owner_(owner), field_(field), info_(field.info), options_(field.options), report_(report) {}

  void ResolveCount() {
    const Option* count = Relevant("max_count", field_.IsRepeated(), "a list or a map");
    const Option* by_enum = Relevant("max_count_enum", field_.IsRepeated(), "a list or a map");
    if (by_enum != nullptr && (count == nullptr || (by_enum->direct && !count->direct))) {
      const Enum* enumeration = FindEnum(owner_, *by_enum, report_);
      info_.max_count =
          enumeration != nullptr ? static_cast<std::uint32_t>(enumeration->values.size()) : 1;
    } else if (count != nullptr) {
      info_.max_count = AtLeast(*count, 1);
    }
    const bool is_list = info_.shape == FieldShape::kList;
    for (const std::string_view name : {"fixed_count", "has_max_count"}) {
      if (IsFixed(name, is_list, "a list", info_.max_count, "max_count")) {
        info_.shape = FieldShape::kArray;
      }
    }
    info_.recursive =
        field_.in_cycle && info_.shape != FieldShape::kSingle && info_.shape != FieldShape::kArray;
  }

  void ResolveSize() {
    const bool is_string = info_.kind == FieldKind::kString;
    const bool is_bytes = info_.kind == FieldKind::kBytes;
    if (const Option* size = Relevant("max_size", field_.IsText(), "a string or bytes")) {
      info_.max_size = AtLeast(*size, 1);
    }
    if (const Option* length = Relevant("max_length", is_string, "a string")) {
      info_.max_size = AtLeast(*length, 0) + 1;
    }
    info_.fixed_length = IsFixed("fixed_length", is_bytes, "bytes", info_.max_size, "max_size");
    // Usagi's schemas put this on strings too, which are always of a fixed size.
    if (!is_string && IsFixed("has_max_size", is_bytes, "bytes", info_.max_size, "max_size")) {
      info_.fixed_length = true;
    }
    // The standard containers cannot hold arrays.
    info_.layout.heap_text =
        field_.IsText() && (info_.max_size == 0 || field_.IsHeapContainer() || owner_.IsPair());
  }

  void ResolveWidth() {
    using enum FieldKind;
    const FieldKind kind = info_.kind;
    const bool is_fixed = kind >= kFixed32 && kind <= kSFixed64;
    const Option* size =
        Relevant("int_size", IsInteger(kind) && !is_fixed, "an int, uint or sint field");
    if (!IsInteger(kind)) return;
    info_.bits = KindName(kind).ends_with("64") ? 64 : 32;
    for (const int bits : {8, 16, 32, 64}) {
      if (size != nullptr && size->Text() == Cat("IS_", bits)) {
        info_.bits = static_cast<std::uint8_t>(bits);
      }
    }
  }

  void ResolveRange() {
    info_.has_min = ReadBound("min", info_.min);
    info_.has_max = ReadBound("max", info_.max);
    if (info_.has_min && info_.has_max && info_.min > info_.max) {
      report_.Error("W0107", options_.Find("max")->place, "'max' is less than 'min'; swap them");
      info_.has_min = info_.has_max = false;
    }
  }

  void ResolveFlags() {
    info_.transient = options_.Flag("transient") != nullptr;
    info_.state = options_.Flag("state") != nullptr;
    const bool is_one_string = info_.kind == FieldKind::kString && !field_.IsRepeated();
    const Option* model = options_.Flag("model");
    if (model != nullptr && !is_one_string) Misplaced(*model, "a single string");
    const bool implied = owner_.info.name == "ModelComponent" && info_.name == "name" &&
                         options_.Find("model") == nullptr;
    info_.model = is_one_string && (model != nullptr || implied);
  }

  void ResolveLink() {
    const Option* link = options_.Find("link");
    if (link == nullptr) return;
    if (info_.kind != FieldKind::kEntity || info_.shape == FieldShape::kOneof) {
      return Misplaced(*link, "a warren.EntityRef outside a oneof, or a list of them");
    }
    if (owner_.info.kind != TypeKind::kComponent || !owner_.from_header.empty()) {
      return report_.Error(
          "W0108", link->place,
          Cat("'link' is for a generated component's own fields, and ", owner_.info.name,
              " is no such message; move ", info_.name, " to one, which may be multi"));
    }
    const auto* name = std::find(kLinkRuleNames.begin(), kLinkRuleNames.end(), link->Text());
    info_.link = static_cast<LinkRule>(name - kLinkRuleNames.begin());
  }

  void ResolvePrecision() {
    const Option* option = options_.Find("precision");
    if (option == nullptr) return;
    const bool single = info_.shape == FieldShape::kSingle;
    const bool fits = IsReal(info_.kind) ? single || info_.shape == FieldShape::kOptional
                                         : single && IsAllReals(field_.message);
    if (!fits) {
      Misplaced(*option, "one float or double, or a required message of nothing else");
    } else if (!(option->Number() > 0) || !std::isfinite(option->Number())) {
      report_.Error("W0107", option->place,
                    "'precision' must be a finite number above 0; leave it out for exact values");
    } else {
      info_.precision = option->Number();
    }
  }

  void ResolveAudience() {
    const Option* option = options_.Flag("owner_only");
    if (option == nullptr) return;
    if (owner_.info.kind != TypeKind::kComponent || info_.shape == FieldShape::kOneof) {
      return Misplaced(*option, "a component's own field outside a oneof");
    }
    info_.owner_only = true;
  }

  std::vector<std::string> EarlierNames() {
    std::vector<std::string> names;
    for (const Option* option : options_.All("renamed_from")) {
      if (IsIdentifier(option->Text())) {
        names.emplace_back(option->Text());
      } else {
        report_.Error("W0107", option->place, "'renamed_from' takes a field's name");
      }
    }
    return names;
  }

 private:
  /// The option, if it is set and `applies`. A map passes what it cannot use on to its entries.
  const Option* Relevant(std::string_view name, bool applies, std::string_view home) {
    const Option* option = options_.Find(name);
    if (option == nullptr || applies) return option;
    const bool for_entries = info_.shape == FieldShape::kMap && home != "a list";
    if (option->direct && !for_entries) {
      report_.Warning("W0106", option->place,
                      Cat("'", name, "' has no effect on ", info_.name, "; it is for ", home));
    }
    return nullptr;
  }

  bool IsFixed(std::string_view name, bool applies, std::string_view home, std::uint32_t bound,
               std::string_view bound_name) {
    if (options_.Flag(name) == nullptr || Relevant(name, applies, home) == nullptr) return false;
    if (bound != 0) return true;
    const Option* option = options_.Flag(name);
    report_.Error("W0109", option->direct ? option->place : field_.place,
                  Cat("'", name, "' needs a size; give ", info_.name, " a '", bound_name, "'"));
    return false;
  }

  std::uint32_t AtLeast(const Option& option, std::int64_t least) {
    if (option.Integer() >= least) return static_cast<std::uint32_t>(option.Integer());
    report_.Error("W0107", option.place,
                  Cat("'", option.name, "' must be at least ", least,
                      "; leave it out for an unbounded field"));
    return 1;
  }

  bool ReadBound(std::string_view name, double& bound) {
    const Option* option = options_.Find(name);
    if (option == nullptr) return false;
    if (!IsNumber(info_.kind)) {
      Misplaced(*option, "a number");
    } else if (!std::isfinite(option->Number())) {
      report_.Error("W0107", option->place,
                    Cat("'", name, "' must be a finite number; leave it out for no limit"));
    } else {
      bound = option->Number();
      return true;
    }
    return false;
  }

  void Misplaced(const Option& option, std::string_view home) {
    report_.Error(
        "W0108", option.place,
        Cat("'", option.name, "' is for ", home, ", which ", info_.name, " is not; remove it"));
  }

  const Message& owner_;
  Field& field_;
  FieldInfo& info_;
  const Options& options_;
  Report& report_;
};

}  // namespace

void ResolveField(Model& model, const Message& owner, Field& field, Report& report) {
  FieldResolver resolver(owner, field, report);
  resolver.ResolveCount();
  resolver.ResolveSize();
  resolver.ResolveWidth();
  resolver.ResolveRange();
  resolver.ResolveFlags();
  resolver.ResolveLink();
  resolver.ResolvePrecision();
  resolver.ResolveAudience();
  field.info.renamed_from = model.Keep(resolver.EarlierNames());
  field.info.doc = DocumentationOf(model, field);
  if (field.message != nullptr && field.message->skipped) {
    report.Error("W0117", field.place,
                 Cat(field.message->info.full_name,
                     " has 'skip_message', so it cannot be a field's type; remove the option, or "
                     "use 'from_header'"));
  }
}

}  // namespace warren::generator
