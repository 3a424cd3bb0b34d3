#pragma once

#include <map>
#include <string>
#include <string_view>

#include "generator/model/model.h"
#include "warren/formats/lock.pb.h"
#include "warren/result.h"

namespace warren::generator {

using Lock = formats::SchemaLock;

Result<Lock> ReadLock(const std::string& path);

/// What a lock would say of the field.
Lock::Field RecordField(const Field& field);

std::string_view KindName(TypeKind kind);

/// The model's messages, under their full names and their earlier ones.
std::map<std::string_view, const Message*> MessagesByName(const Model& model);

}  // namespace warren::generator
