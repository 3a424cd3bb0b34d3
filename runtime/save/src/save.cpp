#include "warren/save.h"

#include <utility>

#include "warren/detail/files.h"
#include "warren/detail/imaging.h"
#include "warren/detail/inspection.h"
#include "warren/detail/save_file.h"

namespace warren {
namespace {

Result<Entity> LoadBytes(World& world, std::string_view bytes, std::string_view file,
                         const LoadOptions& options) {
  Result<detail::WorldImage> image =
      detail::DecodeSave(bytes, file, world.GetSchema(), options.max_bytes);
  if (!image) return Status(image);
  Result<Entity> top = detail::RestoreImage(world, *image, options.parent);
  // Inside an update the world has reported the failure, and only the original knows that.
  if (!top && !detail::IsBetweenFrames(world)) return top;
  Status status = image;
  for (Diagnostic diagnostic : top.Diagnostics()) {
    diagnostic.location.file = file;
    status.Add(std::move(diagnostic));
  }
  if (!top) return status;
  return {*top, status};
}

}  // namespace

Result<std::string> SaveToMemory(const World& world, const SaveOptions& options) {
  const Result<detail::WorldImage> image =
      detail::CaptureImage(world, options.subtree.value_or(world.Root()), !options.snapshot);
  if (!image) return detail::ReportUnlessRead<Status>(world, image);
  return {detail::EncodeSave(*image), image};
}

Status Save(const World& world, const std::string& path, const SaveOptions& options) {
  const Result<std::string> bytes = SaveToMemory(world, options);
  Status status = bytes;
  if (bytes) status.Add(detail::ReplaceFile(path, *bytes, /*durable=*/true));
  return detail::ReportUnlessRead(world, status);
}

Result<Entity> LoadFromMemory(World& world, std::string_view bytes, const LoadOptions& options) {
  return detail::ReportUnlessRead(world, LoadBytes(world, bytes, {}, options));
}

Result<Entity> Load(World& world, const std::string& path, const LoadOptions& options) {
  const Result<std::string> bytes = detail::ReadFile(path, options.max_bytes);
  return detail::ReportUnlessRead(
      world, bytes ? LoadBytes(world, *bytes, path, options) : Result<Entity>(Status(bytes)));
}

}  // namespace warren
