#pragma once

#include <string>
#include <vector>

#include "generator/model/model.h"

// Parts of a schema, written for people.
namespace warren::generator {

/// As a template would write it. Empty for an empty list, or the defaults of the field's message.
std::string DefaultText(const Field& field);

/// The options that are in effect, such as `max_size = 64`.
std::vector<std::string> OptionsText(const Field& field);
std::vector<std::string> OptionsText(const Message& message);

}  // namespace warren::generator
