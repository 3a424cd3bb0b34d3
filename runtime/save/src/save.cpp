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

constexpr int kMaxSectionDepth = 100;

/// A migration also reaches the sections that the save holds unloaded. They are written again at
/// once, so whatever a world has stored is of the running game's version.
Result<detail::WorldImage> Decode(std::string_view bytes, const std::string& file,
                                  const Schema& schema, detail::SaveDecoding options,
                                  int depth = 0) {
  if (depth > kMaxSectionDepth) {
    return At({file}, Error("W0503", "the save has unloaded sections more than ", kMaxSectionDepth,
                            " deep inside each other, which cannot be migrated"));
  }
  Result<detail::WorldImage> image = detail::DecodeSave(bytes, file, schema, options);
  if (!image || !options.migrate) return image;
  options.game_version = options.game_version.value_or(image->game_version);
  for (const detail::ImageColumn& column : image->columns) {
    if (column.type->id != TypeOf<SectionState>().id) continue;
    for (const detail::ImageCell& cell : column.cells) {
      std::string& stored = static_cast<SectionState*>(cell.value)->stored;
      if (stored.empty()) continue;
      options.spent_bytes = image->spent_bytes + stored.size();
      Result<detail::WorldImage> section = Decode(
          stored, depth == 0 ? Cat(file, file.empty() ? "" : ", ", "an unloaded section") : file,
          schema, options, depth + 1);
      if (!section) return Status(section);
      section->number_of = [](Entity number) { return static_cast<std::uint32_t>(number.Bits()); };
      Result<std::string> migrated = detail::EncodeSave(*section);
      if (!migrated) return Status(migrated);
      stored = *std::move(migrated);
    }
  }
  return image;
}

/// Without `bytes`, it reads the file.
Result<Entity> LoadBytes(World& world, std::optional<std::string_view> bytes,
                         const std::string& file, const LoadOptions& options) {
  Result<std::string> read = std::string();
  std::optional<Result<detail::WorldImage>> decoded;
  const bool fits = detail::FitsInMemory([&] {
    if (!bytes) read = platform::ReadFile(file, options.max_bytes);
    if (!read) return;
    decoded = Decode(bytes.value_or(*read), file, world.GetSchema(),
                     {.max_bytes = options.max_bytes, .migrate = options.migrate});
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
