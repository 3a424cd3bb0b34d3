#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "warren/detail/codec/checks.h"
#include "warren/detail/stored_types/stored_fields.h"

// Carries a value from the type that a save describes to the type that the schema has now.
namespace warren::detail::save {

/// How a type stands to the one that was stored, at any depth.
struct Fit {
  /// Whether the same bytes mean the same to both.
  bool as_is = true;
  /// Whether a stored field may be unknown to it.
  bool lacks_fields = false;
};

class Fits {
 public:
  Fit Of(const TypeInfo& stored, const TypeInfo& type);

 private:
  std::map<std::pair<const TypeInfo*, const TypeInfo*>, Fit> known_;
};

/// Whether the field takes the bytes of `was` as they were meant, or else refuses them. It leaves
/// nested fields aside.
bool ReadsAlike(const FieldInfo& was, const FieldInfo& field);

/// A field's type as a message tells it: "a list of float".
std::string TypeText(const FieldInfo& field);

/// A stored field whose value the field of its number cannot hold exactly.
struct Misfit {
  /// By the stored names.
  std::string path;
  Refusal refusal;
};

/// A patch of `type` that gives it the stored value, apart from the misfits and the unknown fields.
std::string Convert(const TypeInfo& stored, const TypeInfo& type, Pieces pieces,
                    std::vector<Misfit>& misfits);

}  // namespace warren::detail::save
