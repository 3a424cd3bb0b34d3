#include "warren/save.h"

#include <utility>

#include "imaging.h"
#include "warren/detail/save_file.h"
#include "warren/errors.h"
#include "warren/introspection.h"
#include "warren/platform/files.h"
#include "world/world_state.h"

namespace warren {
namespace {

/// `migrate`, for the sections that a save holds unloaded too. They are written again at once, so
/// whatever a world has stored is of the running game's version.
Migrate WithSections(const Schema& schema, const LoadOptions& options,
                     std::optional<std::uint32_t> version = {}) {
  if (!options.migrate) return {};
  return [&schema, &options, version](Migration& migration) {
    if (version) detail::SetVersion(migration, *version);
    auto* section = migration.As<SectionState>();
    if (section == nullptr || section->stored.empty()) return options.migrate(migration);
    Result<detail::WorldImage> image =
        detail::DecodeSave(section->stored, "an unloaded section", schema, options.max_bytes,
                           WithSections(schema, options, migration.Version()));
    if (!image) return migration.Refuse(image.ToString());
    image->number_of = [](Entity number) { return static_cast<std::uint32_t>(number.Bits()); };
    Result<std::string> bytes = detail::EncodeSave(*image);
    if (!bytes) return migration.Refuse(bytes.ToString());
    section->stored = *std::move(bytes);
  };
}

/// Without `bytes`, it reads the file.
Result<Entity> LoadBytes(World& world, std::optional<std::string_view> bytes,
                         const std::string& file, const LoadOptions& options) {
  Result<std::string> read = std::string();
  std::optional<Result<detail::WorldImage>> decoded;
  const bool fits = detail::FitsInMemory([&] {
    if (!bytes) read = platform::ReadFile(file, options.max_bytes);
    if (!read) return;
    decoded = detail::DecodeSave(bytes.value_or(*read), file, world.GetSchema(), options.max_bytes,
                                 WithSections(world.GetSchema(), options));
  });
  if (!fits) return At({file}, detail::OutOfMemory());
  if (!read) return Status(read);
  Result<detail::WorldImage>& image = *decoded;
  if (!image) return Status(image);
  const detail::HostScope host(detail::WorldState::Of(world).context.Host(), [&] {
    using Kind = detail::HostCall::Kind;
    return detail::HostCall{.kind = options.migrate ? Kind::kOpaque : Kind::kLoad,
                            .parent = options.parent.value_or(Entity()),
                            .text = bytes.value_or(*read),
                            .flag = options.parent.has_value()};
  });
  // The bytes are gone before the world is built, which needs the memory.
  std::string().swap(*read);
  Result<Entity> top = detail::RestoreImage(world, *image, options.parent);
  // Inside an update the world has reported the failure, and only the original knows that.
  if (!top && !IsBetweenFrames(world)) return top;
  Status status = image;
  for (Diagnostic diagnostic : top.Diagnostics()) {
    diagnostic.location.file = file;
    status.Add(std::move(diagnostic));
  }
  if (!top) return status;
  return {*top, status};
}

Result<std::string> WriteBytes(const World& world, const SaveOptions& options) {
  Result<detail::WorldImage> image =
      detail::CaptureImage(world, options.subtree.value_or(world.Root()),
                           options.snapshot ? detail::Imaging::kSnapshot : detail::Imaging::kDelta);
  if (!image) return Status(image);
  image->game_version = options.game_version;
  Result<std::string> bytes = detail::EncodeSave(*image);
  bytes.Add(image);
  return bytes;
}

}  // namespace

Result<std::string> SaveToMemory(const World& world, const SaveOptions& options) {
  std::optional<Result<std::string>> bytes;
  if (!detail::FitsInMemory([&] { bytes = WriteBytes(world, options); }))
    bytes = detail::OutOfMemory();
  return ReportUnlessRead(world, std::move(*bytes));
}

Status Save(const World& world, const std::string& path, const SaveOptions& options) {
  const Result<std::string> bytes = SaveToMemory(world, options);
  Status status = bytes;
  if (bytes) status.Add(platform::StoreFile(path, *bytes, /*durable=*/true));
  return ReportUnlessRead(world, status);
}

Result<std::string> Unload(World& world, Entity subtree, const SaveOptions& options) {
  SaveOptions of_subtree = options;
  of_subtree.subtree = subtree;
  Result<std::string> bytes = SaveToMemory(world, of_subtree);
  if (!bytes) return ReportUnlessRead(world, std::move(bytes));
  const Status unloaded = detail::UnloadSubtree(world, subtree);
  if (!unloaded) return ReportUnlessRead(world, unloaded);
  bytes.Add(unloaded);
  return bytes;
}

Result<Entity> LoadFromMemory(World& world, std::string_view bytes, const LoadOptions& options) {
  return ReportUnlessRead(world, LoadBytes(world, bytes, {}, options));
}

Result<Entity> Load(World& world, const std::string& path, const LoadOptions& options) {
  return ReportUnlessRead(world, LoadBytes(world, std::nullopt, path, options));
}

}  // namespace warren
