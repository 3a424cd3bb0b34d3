#include "output/save_reading.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>

#include <utility>
#include "output/value_printer.h"
#include "text.h"
#include "values/names.h"
#include "warren/detail/save_file.h"
#include "warren/platform/files.h"

namespace warren::authoring {
namespace {

constexpr auto kMaxBytes =
    static_cast<std::size_t>(std::min<std::uint64_t>(8ULL << 30U, SIZE_MAX / 2));
// Whole paths would make a very deep tree's text grow with the square of its depth.
constexpr std::size_t kLongestPath = 400;

}  // namespace

double RoundedTime(double time) {
  const double noise = std::min(std::abs(time) * 1.1e-6, 0.005);
  for (int digits = 1; digits < 17; ++digits) {
    std::array<char, 32> text{};
    const char* end = std::to_chars(text.data(), text.data() + text.size(), time,
                                    std::chars_format::general, digits)
                          .ptr;
    const double rounded = ParseReal<double>({std::as_const(text).data(), end}).value_or(time);
    if (std::abs(rounded - time) <= noise) return rounded;
  }
  return time;
}

Result<SaveReading> SaveReading::Open(const Schema& schema, const std::string& file) {
  const Result<std::string> bytes = platform::ReadFile(file, kMaxBytes);
  if (!bytes) return Status(bytes);
  Result<detail::WorldImage> image =
      detail::DecodeSave(*bytes, file, schema, {.max_bytes = kMaxBytes});
  if (!image) return Status(image);
  return {SaveReading(schema, std::move(*image)), image};
}

SaveReading::SaveReading(const Schema& schema, detail::WorldImage image)
    : schema_(&schema),
      image_(std::move(image)),
      held_(image_.parents.size()),
      paths_(image_.parents.size()) {
  for (const detail::ImageColumn& column : image_.columns) {
    for (const detail::ImageCell& cell : column.cells)
      held_[cell.entity].push_back({column.type, &cell});
  }
  for (const detail::OpaqueComponent& component : image_.opaque) {
    held_[component.entity.Bits()].push_back({.opaque = &component});
  }
  std::map<std::pair<std::uint32_t, std::string>, std::size_t> namesakes;
  for (std::uint32_t entity = 1; entity <= image_.Count(); ++entity) {
    std::stable_sort(held_[entity].begin(), held_[entity].end(),
                     [&](const Held& a, const Held& b) { return NameOf(a) < NameOf(b); });
    const std::uint32_t parent = image_.parents[entity];
    if (parent == 0) {
      paths_[entity] = image_.whole ? "/" : SegmentOf(entity);
      continue;
    }
    const std::string segment = SegmentOf(entity);
    const std::size_t ordinal = namesakes[{parent, segment}]++;
    const std::string& above = paths_[parent];
    paths_[entity] = Cat(above.size() > kLongestPath ? "#" + std::to_string(parent) : above,
                         above == "/" ? "" : "/", segment,
                         ordinal != 0 ? "[" + std::to_string(ordinal) + "]" : "");
  }
}

std::string SaveReading::SegmentOf(std::uint32_t entity) const {
  std::string name;
  for (const Held& held : held_[entity]) {
    if (held.type == nullptr || held.type != schema_->Identifier()) continue;
    name = std::get<std::string>(*GetField({*held.type, held.cell->value}, "name"));
  }
  if (name.empty() && image_.origins[entity].node == 1) name = TemplateOf(entity);
  std::replace_if(
      name.begin(), name.end(), [](char c) { return c == '/' || c == '['; }, '_');
  return name.empty() ? "_" : name;
}

std::string_view SaveReading::TemplateOf(std::uint32_t entity) const {
  const std::uint32_t source = image_.origins[entity].source;
  return source != 0 ? image_.templates[source - 1].prefab->name : std::string_view();
}

std::string_view SaveReading::NameOf(const Held& held) const {
  if (held.type == nullptr) return held.opaque->value.type->full_name;
  return ShownName(*schema_, *held.type);
}

Json SaveReading::Paths(const std::vector<Entity>& entities) const {
  Json paths = Json::Array();
  for (const Entity entity : entities) {
    paths.Add(entity ? Json(paths_[entity.Bits()]) : Json());
  }
  return paths;
}

Json SaveReading::DescribeOpaque(const detail::OpaqueValue& value) const {
  Json described = Json::Object().Set("~bytes", Json::Bytes(value.patch));
  if (!value.references.empty()) described.Set("~references", Paths(value.references));
  return described;
}

Json SaveReading::DescribeValue(ConstView value, const std::string& label, Facts* facts) const {
  const auto path = [&](Entity target) { return paths_[target.Bits()]; };
  const auto note = [&](const std::string& field, const Json& leaf) {
    if (facts != nullptr) facts->push_back({Cat(label, ".", field), leaf});
  };
  return ValuePrinter{path, nullptr, note}.Message(value);
}

Json SaveReading::DescribeHeld(const Held& held, const std::string& label, Facts* facts) const {
  if (facts != nullptr) facts->push_back({label, Json::Object()});
  Json described = held.type != nullptr
                       ? DescribeValue({*held.type, held.cell->value}, label, facts)
                       : DescribeOpaque(held.opaque->value);
  if (facts != nullptr && held.type == nullptr) facts->push_back({label + ".~stored", described});
  const auto add = [&](const char* key, const Json& value, const Json& exact) {
    described.Set(key, value);
    if (facts != nullptr) facts->push_back({Cat(label, ".", key), value, exact});
  };
  const double expiry = held.type != nullptr ? held.cell->expiry : held.opaque->expiry;
  if (held.type != nullptr ? held.cell->disabled : held.opaque->disabled) {
    add("~disabled", true, {});
  }
  if (!std::isinf(expiry)) add("~expiry", RoundedTime(expiry), expiry);
  return described;
}

Json SaveReading::DescribeEntity(std::uint32_t entity, Facts* facts) const {
  Json described = Json::Object().Set("path", paths_[entity]);
  if (image_.origins[entity].source != 0) {
    const Json name = TemplateOf(entity);
    described.Set("template", name);
    if (facts != nullptr) facts->push_back({"~template", name});
  }
  Json components = Json::Object();
  const std::vector<Held>& all = held_[entity];
  for (std::size_t i = 0; i < all.size();) {
    const std::string name(NameOf(all[i]));
    if (!(all[i].type != nullptr ? all[i].type->multi : all[i].opaque->multi)) {
      components.Set(name, DescribeHeld(all[i++], name, facts));
      continue;
    }
    Json instances = Json::Array();
    for (std::size_t n = 0; i < all.size() && NameOf(all[i]) == name; ++i, ++n) {
      instances.Add(DescribeHeld(all[i], Cat(name, "[", n, "]"), facts));
    }
    components.Set(name, std::move(instances));
  }
  if (!components.IsEmpty()) described.Set("components", std::move(components));
  return described;
}

Json SaveReading::DescribeEvent(const detail::ImageEvent& event, bool exact) const {
  constexpr std::array<const char*, 6> kStages = {"queued",  "initializer", "delayed",
                                                  "delayed", "lingering",   "note"};
  constexpr std::array<const char*, 3> kTargets = {"ON_ENTITY", "ON_PARENTS", "ON_CHILDREN"};
  const bool lingers = event.stage == detail::EventStage::kLingering;
  Json described = Json::Object();
  described.Set("event",
                event.value ? event.value->Type().full_name : event.opaque.type->full_name);
  described.Set("stage", kStages.at(static_cast<std::size_t>(event.stage)));
  described.Set("to", event.targets == 0 ? Json("everyone") : Paths(event.entities));
  std::string targets;
  for (std::size_t bit = 0; bit < kTargets.size() && !lingers; ++bit) {
    if ((event.targets >> bit & 1U) != 0)
      targets += Cat(targets.empty() ? "" : " | ", kTargets[bit]);
  }
  if (!targets.empty()) described.Set("targets", targets);
  if (event.time != 0) {
    described.Set(lingers ? "until" : "due", exact ? event.time : RoundedTime(event.time));
  }
  if (event.lifetime != 0) described.Set("lifetime", event.lifetime);
  described.Set("value", event.value ? DescribeValue(*event.value, {}, nullptr)
                                     : DescribeOpaque(event.opaque));
  return described;
}

}  // namespace warren::authoring
