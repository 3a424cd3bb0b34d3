#pragma once

#include "store/storage.h"
#include "warren/hooks.h"
#include "warren/result.h"

namespace warren::detail {

/// Has the `RuntimeData` in a subtree write what lasts of it into its components, before those are
/// saved, hashed or captured. That counts as no change to them. Returns warnings of what cannot be
/// kept.
Status StoreRuntimeData(const Storage& storage, EntityIndex top, StoreFor purpose);

}  // namespace warren::detail
