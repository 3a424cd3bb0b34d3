#include <algorithm>

#include "generator/model/documentation.h"
#include "generator/model/find_type.h"
#include "generator/model/resolve.h"
#include "generator/model/strings.h"
#include "warren/text.h"

namespace warren::generator {
namespace {

std::string_view Noun(TypeKind kind) {
  if (kind == TypeKind::kStruct) return "a plain struct";
  return kind == TypeKind::kComponent ? "a component" : "an event";
}

TypeKind KindFromPackage(std::string_view package) {
  TypeKind kind = TypeKind::kStruct;
  for (const std::string_view segment : Split(package, ".")) {
    if (EqualIgnoringCase(segment, "Components")) kind = TypeKind::kComponent;
    if (EqualIgnoringCase(segment, "Events")) kind = TypeKind::kEvent;
  }
  return kind;
}

/// Whether `option` is set, on a message of the kind that it is for.
bool Applies(const Option* option, TypeKind kind, const Message& message, Report& report) {
  if (option == nullptr) return false;
  if (message.info.kind == kind) return true;
  if (option->direct) {
    report.Error(
        "W0108", option->place,
        Cat("'", option->name, "' is for ", Noun(kind), ", but ", message.info.name, " is ",
            Noun(message.info.kind), "; remove it, or set (warren.message).kind = ",
            kind == TypeKind::kComponent ? "COMPONENT" : "EVENT"));
  }
  return false;
}

/// The message that `option` names, if that is of the same kind as `message`.
const Message* FindPeer(const Message& message, const Option& option, Report& report) {
  const Message* peer = FindMessage(message, option, report);
  if (peer == &message) {
    report.Error("W0107", option.place,
                 Cat("'", option.name, "' names ", message.info.name, " itself; remove it"));
  } else if (peer != nullptr && peer->info.kind != message.info.kind) {
    report.Error("W0107", option.place,
                 Cat("'", option.name, "' must name ", Noun(message.info.kind), ", but ",
                     peer->info.full_name, " is ", Noun(peer->info.kind)));
  } else {
    return peer;
  }
  return nullptr;
}

void ResolveTraits(Message& message, Report& report) {
  TypeInfo& info = message.info;
  const auto flag = [&](std::string_view name, TypeKind kind) {
    return Applies(message.options.Flag(name), kind, message, report);
  };
  const auto trait = [&](bool has, detail::Trait bit) { message.traits |= has ? bit : 0U; };
  const bool component = info.kind == TypeKind::kComponent;
  info.multi = flag("multi", TypeKind::kComponent);
  info.sparse = flag("sparse", TypeKind::kComponent);
  info.owner_only = flag("owner_only", TypeKind::kComponent);
  info.replicate = flag("replicate", TypeKind::kComponent) || info.owner_only;
  info.input = flag("input", TypeKind::kComponent);
  if (info.input && info.multi) {
    report.Error("W0108", message.options.Flag("input")->place,
                 Cat("'input' is for a component that is not multi; give ", info.name,
                     " a repeated field instead"));
  }
  info.from_client = flag("from_client", TypeKind::kEvent);
  info.transient = message.options.Flag("transient") != nullptr;
  info.indivisible = message.options.Flag("indivisible") != nullptr;
  info.lua_send = flag("lua_send", TypeKind::kEvent);
  info.lua_receive = flag("lua_receive", TypeKind::kEvent);
  info.lua_generate =
      info.lua_send || info.lua_receive || message.options.Flag("lua_generate") != nullptr;
  trait(component, detail::kComponentTrait);
  trait(info.kind == TypeKind::kEvent, detail::kEventTrait);
  trait(info.multi, detail::kMultiTrait);
  trait(info.sparse, detail::kSparseTrait);
  trait(component && !message.file->includes.empty(), detail::kRuntimeDataTrait);
  trait(flag("has_onactivate", TypeKind::kComponent), detail::kOnActivateTrait);
  trait(flag("has_onloaded", TypeKind::kComponent), detail::kOnLoadedTrait);
  trait(flag("has_ondeactivate", TypeKind::kComponent), detail::kOnDeactivateTrait);
}

void ResolveNeeds(Message& message, Report& report) {
  for (const Option* option : message.options.All("needs")) {
    if (!Applies(option, TypeKind::kComponent, message, report)) continue;
    const Message* needed = FindPeer(message, *option, report);
    if (needed != nullptr && std::count(message.needs.begin(), message.needs.end(), needed) == 0) {
      message.needs.push_back(needed);
    }
  }
}

// The reader leaves room for the base, since adding a field would move the others.
void ResolveBase(Message& message, Report& report) {
  const Option* option = message.options.Find("extends");
  if (!Applies(option, TypeKind::kEvent, message, report)) return;
  const Message* base = FindPeer(message, *option, report);
  if (base == nullptr) return;
  if (!message.from_header.empty() || base->options.Find("from_header") != nullptr) {
    report.Error("W0108", option->place,
                 "an event with 'from_header' can neither extend another nor be extended; make "
                 "the base a field instead");
    return;
  }
  message.fields.front().message = base;
}

void ResolveEarlierNames(Model& model, Message& message, Report& report) {
  std::vector<std::string> names;
  for (const Option* option : message.options.All("renamed_from")) {
    std::string_view name = option->Text();
    const bool is_full = name.find('.') != std::string_view::npos;
    if (name.starts_with('.')) name.remove_prefix(1);
    const std::vector<std::string_view> segments = Split(name, ".");
    if (name.empty() || !std::all_of(segments.begin(), segments.end(), IsIdentifier)) {
      report.Error("W0107", option->place,
                   "'renamed_from' takes a message's name, such as \"Old\" or \"game.Old\"");
      continue;
    }
    names.push_back(Qualify(is_full ? "" : ScopeOf(message.info.full_name), name));
  }
  message.info.renamed_from = model.Keep(names);
}

}  // namespace

bool CheckHeaderName(const Option& option, Report& report) {
  std::string_view name = option.Text();
  if (name.starts_with('<') && name.ends_with('>')) name = name.substr(1, name.size() - 2);
  if (!name.empty() && name.find_first_of(std::string_view("\"<>\r\n\0", 6)) == name.npos) {
    return true;
  }
  report.Error("W0107", option.place,
               Cat("'", option.name, "' takes a header's path, such as \"game/types.h\""));
  return false;
}

void ResolveKind(Message& message, Report& report) {
  if (message.entry_of != nullptr) {
    message.skipped = message.parent->skipped;
    return;
  }
  // A reference is a field kind of its own, and has no struct.
  message.skipped = message.options.Flag("skip_message") != nullptr ||
                    message.info.full_name == "warren.EntityRef";
  const Option* game_component = message.options.Flag("is_gamecomponent");
  message.info.kind =
      game_component != nullptr ? TypeKind::kComponent : KindFromPackage(message.file->package);
  const Option* kind = message.options.Find("kind");
  if (kind == nullptr) return;
  message.info.kind = kind->Text() == "COMPONENT" ? TypeKind::kComponent
                      : kind->Text() == "EVENT"   ? TypeKind::kEvent
                                                  : TypeKind::kStruct;
  Applies(game_component, TypeKind::kComponent, message, report);
}

void ResolveMessage(Model& model, Message& message, Report& report) {
  message.info.id = TypeIdOf(message.info.full_name);
  if (message.entry_of != nullptr) return;
  const File& file = *message.file;
  message.info.built_in = file.name.starts_with("warren/") &&
                          (file.package == "warren" || file.package.starts_with("warren."));
  message.info.doc = DocumentationOf(model, message);
  const Option* header = message.options.Find("from_header");
  if (header != nullptr && CheckHeaderName(*header, report)) message.from_header = header->Text();
  ResolveTraits(message, report);
  ResolveNeeds(message, report);
  ResolveBase(message, report);
  ResolveEarlierNames(model, message, report);
}

}  // namespace warren::generator
