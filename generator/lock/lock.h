#pragma once

#include <string>

#include "generator/model/model.h"
#include "warren/result.h"

namespace warren::generator {

/// The text of a lock file for the project's own types. If there is a lock at `path` already, the
/// new one remembers the fields that have been removed since, and a file that is no lock is an
/// error.
Result<std::string> UpdateLock(const Model& model, const std::string& path);

/// An error for each way in which the model could not read data stored under the lock at `path`.
Status CheckCompatibility(const Model& model, const std::string& path);

}  // namespace warren::generator
