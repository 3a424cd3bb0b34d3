#pragma once

#include <string>

#include "generator/model/model.h"

// How C++ spells the model's types and defaults. Names are qualified, so no member hides one.
namespace warren::generator {

/// A struct's name, or the `std::pair` of a map's entry.
std::string TypeOf(const Message& message);

/// The type that gives a message its offsets: itself, or its shadow.
std::string LayoutOf(const Message& message);

/// The type of one value of the field, which is an array for a bounded string.
std::string ValueTypeOf(const Field& field);

/// The type of the whole field, without the extents of its arrays.
std::string MemberTypeOf(const Field& field);

/// `float x[4]`.
std::string DeclarationOf(const Field& field);

/// What follows `=` to give the whole field these values.
std::string InitializerOf(const Field& field, const std::vector<Constant>& values);

/// Whether the member is declared with `=`. One that may hold a `std::vector` of a struct which is
/// defined later is not, since clang would need that struct's size. It has its default all the
/// same.
bool HasInitializer(const Message& owner, const Field& field);

/// Whether value-initialising the field's type gives its default.
bool StartsAsZero(const Field& field);

/// A C++ literal for a finite number.
std::string DoubleLiteral(double value);

}  // namespace warren::generator
