#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "generator/model/model.h"
#include "generator/model/report.h"
#include "warren/function_ref.h"

namespace google::protobuf {
class DescriptorPool;
class DynamicMessageFactory;
class FieldDescriptor;
class Message;
}  // namespace google::protobuf

namespace warren::generator {

/// Adds the options that are set in one group, such as a `NanoPBOptions`. `locate` is given an
/// option's field and the index of its value.
void ReadOptionGroup(const google::protobuf::Message& group, std::vector<Option>& options,
                     FunctionRef<Place(const google::protobuf::FieldDescriptor&, int)> locate);

/// Reads the values that schemas hold: options, and defaults.
class ValueReader {
 public:
  using Fields = std::unordered_map<const google::protobuf::FieldDescriptor*, const Field*>;
  /// Finds an option from its path within a descriptor's options.
  using Locator = FunctionRef<Place(const std::vector<int>&)>;

  explicit ValueReader(const google::protobuf::DescriptorPool& pool);
  ~ValueReader();

  /// Those of nanopb, Usagi and Warren, recognised by name, so any copy of their files will do.
  Options ReadOptions(const google::protobuf::Message& options, Locator locate);

  /// The field's `default` or `init`. `fields` has those of every message that it can contain.
  std::vector<Constant> ReadDefault(const google::protobuf::FieldDescriptor& descriptor,
                                    const Field& field, const Fields& fields, Report& report);

 private:
  const google::protobuf::DescriptorPool& pool_;
  std::unique_ptr<google::protobuf::DynamicMessageFactory> factory_;
};

}  // namespace warren::generator
