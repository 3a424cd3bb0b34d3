#pragma once

#include <span>
#include <string>
#include <string_view>

#include "generator/model/model.h"

// One function for each output. They read a model that resolved without an error.
namespace warren::generator {

/// `a/b.warren.h` for `a/b.proto`.
std::string HeaderName(const File& file);

/// The first line of a generated C++ file.
std::string Banner(std::string_view from);

/// The structs, enums and hook declarations.
std::string EmitHeader(const File& file);

/// The reflection tables.
std::string EmitTables(const File& file);

/// Defines `symbol`, in `warren::detail`, as a span of the requested files' tables.
std::string EmitFileIndex(const Model& model, std::string_view symbol);

/// A Make rule that says `target` depends on `inputs`, which Ninja reads too.
std::string EmitDepfile(std::string_view target, std::span<const std::string> inputs);

}  // namespace warren::generator
