#pragma once

#include <span>

#include "generator/model/model.h"
#include "generator/model/report.h"

namespace google::protobuf {
class FileDescriptor;
}  // namespace google::protobuf

namespace warren::generator {

/// Adds the files, which share a pool, and the imports that their generated code needs. The model
/// keeps no pointer to a descriptor.
void ReadDescriptors(std::span<const google::protobuf::FileDescriptor* const> files, Model& model,
                     Report& report);

}  // namespace warren::generator
