#include <set>

#include "generator/model/options_file.h"
#include "generator/model/resolve.h"
#include "generator/model/strings.h"

namespace warren::generator {
namespace {

/// Merges as nanopb does. Lowest first: the enclosing declaration, the rules in order, inline.
class Merger {
 public:
  Merger(std::vector<OptionsRule> rules, Report& report)
      : rules_(std::move(rules)), used_(rules_.size()), report_(report) {}

  void Merge(Declaration& declaration, std::string_view name, NanopbOption::Target target,
             const Options& enclosing) {
    std::vector<Option> merged;
    for (const Option& option : enclosing.list) {
      if (option.nanopb) merged.emplace_back(option).direct = false;
    }
    for (std::size_t i = 0; i < rules_.size(); ++i) {
      if (!MatchesPattern(rules_[i].pattern, name)) continue;
      used_[i] = true;
      for (const Option& option : rules_[i].options) {
        merged.emplace_back(option).direct = rules_[i].pattern == name;
      }
    }
    merged.insert(merged.end(), declaration.options.list.begin(), declaration.options.list.end());
    for (const Option& option : merged) {
      if (option.nanopb) Check(option, target);
    }
    declaration.options.list = std::move(merged);
  }

  /// No option has an effect on a oneof, so a rule that matches nothing else is told so.
  void CheckOneof(std::string_view name) {
    for (std::size_t i = 0; i < rules_.size(); ++i) {
      if (used_[i] || !MatchesPattern(rules_[i].pattern, name)) continue;
      used_[i] = true;
      for (Option option : rules_[i].options) {
        option.direct = true;
        if (option.nanopb) Check(option, NanopbOption::kOneof);
      }
    }
  }

  void WarnOfUnusedRules() {
    for (std::size_t i = 0; i < rules_.size(); ++i) {
      if (used_[i]) continue;
      report_.Warning("W0111", rules_[i].place,
                      Cat("'", rules_[i].pattern,
                          "' matches nothing; a pattern must match a full name, with its package"));
    }
  }

 private:
  void Check(const Option& option, NanopbOption::Target target) {
    const NanopbOption* known = FindNanopbOption(option.name);
    if (known == nullptr || known->targets == 0) {
      if (!warned_.insert(option.name).second) return;
      report_.Warning("W0106", option.place,
                      Cat("'", option.name, "' has no effect in Warren; it can be removed"));
    } else if (option.direct && (known->targets & target) == 0) {
      const char* home = (known->targets & NanopbOption::kField) != 0     ? "a field"
                         : (known->targets & NanopbOption::kEnum) != 0    ? "an enum"
                         : (known->targets & NanopbOption::kMessage) != 0 ? "a message"
                                                                          : "the file";
      report_.Warning("W0106", option.place,
                      Cat("'", option.name, "' has no effect here; put it on ", home));
    }
  }

  std::vector<OptionsRule> rules_;
  std::vector<bool> used_;
  std::set<std::string> warned_;
  Report& report_;
};

}  // namespace

void InheritOptions(Model& model, File& file, Report& report) {
  Merger merger(ParseOptionsFile(model.sources.OpenOptionsOf(*file.place.source), report), report);
  merger.Merge(file, file.name, NanopbOption::kFile, {});
  for (Message& message : file.messages) {
    // A map's entry comes after the message that has the map, whose options are complete by now.
    merger.Merge(message, message.info.full_name, NanopbOption::kMessage,
                 message.entry_of != nullptr ? message.entry_of->options : file.options);
    for (Field& field : message.fields) {
      merger.Merge(field, Qualify(message.info.full_name, field.info.name), NanopbOption::kField,
                   message.options);
    }
  }
  for (Enum& enumeration : file.enums) {
    merger.Merge(enumeration, enumeration.info.full_name, NanopbOption::kEnum,
                 enumeration.parent != nullptr ? enumeration.parent->options : file.options);
  }
  for (const Message& message : file.messages) {
    for (const Field& field : message.fields) {
      if (field.info.oneof.empty()) continue;
      merger.CheckOneof(Qualify(message.info.full_name, field.info.oneof));
    }
  }
  merger.WarnOfUnusedRules();
}

}  // namespace warren::generator
