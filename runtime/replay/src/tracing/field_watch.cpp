#include "warren/field_watch.h"

#include <algorithm>

#include "codes.h"
#include "excursion.h"
#include "tracing/leaves.h"
#include "tracing/tracer.h"
#include "warren/introspection.h"

namespace warren {
namespace {

/// An index or a key may come and go, so only the names are checked.
Status CheckWatchedPath(const TypeInfo& type, std::string_view path) {
  for (const TypeInfo* owner = &type; !path.empty();) {
    const std::string_view name = path.substr(0, path.find_first_of(".["));
    std::vector<std::string_view> names;
    for (std::size_t i = 0; owner != nullptr && i < owner->fields.size(); ++i)
      names.push_back(owner->fields[i].name);
    const auto found = std::ranges::find(names, name);
    path.remove_prefix(name.size());
    const FieldInfo* field = found != names.end() ? &owner->fields[found - names.begin()] : nullptr;
    if (field == nullptr || (path.starts_with('[') && field->shape < FieldShape::kList)) {
      return Error(replay::Code::kBadArgument, type.name, " has no ",
                   field != nullptr ? "list" : "field", " '", name, "' to watch",
                   field != nullptr ? "" : DidYouMean(name, names));
    }
    if (path.starts_with('[')) path.remove_prefix(std::min(path.find(']'), path.size() - 1) + 1);
    if (path.starts_with('.')) path.remove_prefix(1);
    owner = (field->shape == FieldShape::kMap ? FindField(*field->message, 2) : field)->message;
  }
  return {};
}

}  // namespace

class FieldWatch::State final : public replay::Tracer {
 public:
  State(World& world, FieldAddress field, std::function<void(const FieldChange&)> on_change)
      : Tracer(world),
        field_(std::move(field)),
        serial_(SerialOf(world, field_.entity)),
        on_change_(std::move(on_change)),
        text_(Read()) {
    Follow(Traced().storage.Find(field_.type->id));
  }

  void Poll() {
    if (HasWorld() && Traced().context.IsBetweenFrames()) OnTouched(field_.entity, nullptr);
  }

  void OnZoneBegin(const Zone& zone) override {
    if (zone.function != replay::kRehearsalZone) return Tracer::OnZoneBegin(zone);
    Poll();
    muted_ = true;
  }

  void OnZoneEnd(const Zone& zone) override {
    if (zone.function == replay::kRehearsalZone) {
      muted_ = false;
      text_ = Read();
      return;
    }
    // A write through a pointer that was kept is found here at the latest.
    if (zone.kind == Zone::Kind::kFrame) OnTouched(field_.entity, nullptr);
    Tracer::OnZoneEnd(zone);
  }

 private:
  std::string Read() const {
    const World& world = Traced().context.api;
    const ConstView value = world.Get(field_.entity, *field_.type, field_.instance);
    // In another frame of a recording, the handle may be another entity's.
    if (value.data == nullptr || (serial_ != 0 && SerialOf(world, field_.entity) != serial_))
      return std::string(replay::kAbsent);
    const std::vector<replay::Leaf> leaves =
        replay::LeavesOf(value, field_.path, [](Entity each) { return "#" + SpellEntity(each); });
    if (leaves.size() == 1 && leaves.front().path == field_.path) return leaves.front().text;
    if (leaves.empty() && !field_.path.empty()) return std::string(replay::kAbsent);
    std::string text;
    for (const replay::Leaf& leaf : leaves) {
      const std::string_view below = std::string_view{leaf.path}.substr(field_.path.size());
      text += Cat(text.empty() ? "" : ", ", below.substr(below.starts_with('.') ? 1 : 0), ": ",
                  leaf.text);
    }
    return Cat("{", text, "}");
  }

  void OnTouched(Entity entity, const detail::ComponentStore* /*store*/) override {
    if (entity != field_.entity || muted_) return;
    std::string text = Read();
    if (text == text_) return;
    const FieldChange change = {Traced().context.frames, AuthorsName(),
                                std::string(Author() != nullptr ? Author()->sender : ""),
                                std::exchange(text_, text), text};
    const detail::ActivityScope scope(Traced().context, detail::Activity::kCallback);
    if (on_change_) on_change_(change);
  }

  const FieldAddress field_;
  const std::uint64_t serial_;
  const std::function<void(const FieldChange&)> on_change_;
  std::string text_;
  bool muted_ = false;
};

std::string FieldChange::ToString() const {
  return Cat("frame ", frame, ": ", author, sender.empty() ? "" : ", sent by ", sender, ": ",
             before, " -> ", after);
}

Result<FieldWatch> FieldWatch::Create(World& world, FieldAddress field,
                                      std::function<void(const FieldChange&)> on_change) {
  detail::Context& context = detail::WorldState::Of(world).context;
  if (Status now = context.CheckBetweenFrames("FieldWatch::Create"); !now) return now;
  if (!field.entity) return context.Refuse("FieldWatch::Create", field.entity);
  Status valid = field.type != nullptr
                     ? context.CheckType(*field.type, TypeKind::kComponent)
                     : Error(replay::Code::kBadArgument, "a field to watch needs its type");
  if (valid) valid = CheckWatchedPath(*field.type, field.path);
  if (!valid) return context.Fail(valid);
  const auto state = std::make_shared<State>(world, std::move(field), std::move(on_change));
  AttachProfiler(world, state);
  return FieldWatch(state);
}

void FieldWatch::Poll() { state_->Poll(); }

}  // namespace warren
