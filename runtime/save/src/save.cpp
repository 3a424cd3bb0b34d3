#include "warren/save.h"

#include <utility>

#include "imaging.h"
#include "warren/detail/save_file.h"
#include "warren/errors.h"
#include "warren/introspection.h"
#include "warren/platform/files.h"

namespace warren {
namespace {

/// The bytes are gone before the world is built, which needs the memory.
Result<detail::WorldImage> ReadImage(const World& world, std::optional<std::string_view> bytes,
                                     const std::string& file, const LoadOptions& options) {
  const auto decode = [&](std::string_view save) {
    return detail::DecodeSave(save, file, world.GetSchema(), options.max_bytes, options.migrate);
  };
  if (bytes) return decode(*bytes);
  const Result<std::string> read = platform::ReadFile(file, options.max_bytes);
  if (!read) return Status(read);
  return decode(*read);
}

/// Without `bytes`, it reads the file.
Result<Entity> LoadBytes(World& world, std::optional<std::string_view> bytes,
                         const std::string& file, const LoadOptions& options) {
  std::optional<Result<detail::WorldImage>> read;
  if (!detail::FitsInMemory([&] { read = ReadImage(world, bytes, file, options); })) {
    return At({file}, detail::OutOfMemory());
  }
  Result<detail::WorldImage>& image = *read;
  if (!image) return Status(image);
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
      detail::CaptureImage(world, options.subtree.value_or(world.Root()), !options.snapshot);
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
