#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "warren/reflection.h"
#include "warren/result.h"

namespace warren {

/// An index of types and enums. It borrows their tables.
class Schema {
 public:
  /// Has no types.
  Schema();

  /// Indexes the files, each once. Fails when two different types share a name or an id.
  static Result<Schema> Create(std::span<const FileInfo* const> files);

  /// Sorted by full name, so the order of the files never shows.
  std::span<const TypeInfo* const> Types() const;
  std::span<const EnumInfo* const> Enums() const;

  /// The type of that id, or the one renamed from it; null when there is none.
  const TypeInfo* Find(TypeId id) const;

  /// The types of one kind that `name` can mean. The first of these rules that finds any decides:
  /// the full name, the short name, the short name without `Component`, then the same three for
  /// `renamed_from`. A built-in type that is not named in full counts only if no project's type
  /// does.
  std::vector<const TypeInfo*> Candidates(std::string_view name, TypeKind kind) const;

  /// The only candidate, or an error that lists the candidates or suggests a near name.
  Result<const TypeInfo*> Resolve(std::string_view name, TypeKind kind) const;

  /// Every component that `type.needs` reaches, breadth first, each once and without `type` itself.
  /// Empty for a type that is not in this schema.
  std::span<const TypeInfo* const> NeedsOf(const TypeInfo& type) const;

  /// The component that names entities: what `Identifier` resolves to, if that has a string field
  /// called `name`. Otherwise null.
  const TypeInfo* Identifier() const { return identifier_; }

 private:
  // Hidden, since its hash tables would slow the compiling of every file with a system.
  struct Index;

  std::shared_ptr<const Index> index_;
  const TypeInfo* identifier_ = nullptr;
};

}  // namespace warren
