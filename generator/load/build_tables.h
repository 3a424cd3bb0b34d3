#pragma once

#include "generator/model/model.h"
#include "warren/detail/dynamic_types.h"
#include "warren/schema.h"

namespace warren::generator {

/// Makes the tables of a resolved model. Their text stays in the model, which must outlive them.
Result<Schema> BuildTables(const Model& model, detail::DynamicTypes& tables);

}  // namespace warren::generator
