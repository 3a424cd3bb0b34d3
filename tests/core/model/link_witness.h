#pragma once

#include <mutex>

#include "core/model/naive_links.h"

namespace kit::model {

/// The service through which the systems of the link model testify.
struct LinkWitness {
  void Note(const std::string& name, int entity, std::vector<int> values) const {
    const std::lock_guard lock(mutex);
    seen[name][entity] = std::move(values);
  }

  mutable std::mutex mutex;
  mutable LinkSightings seen;
};

}  // namespace kit::model
