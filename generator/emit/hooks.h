#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "generator/emit/printer.h"
#include "generator/model/model.h"

namespace warren::generator {

/// One lifecycle hook that a component asks for.
struct Hook {
  const Message* component;
  /// Such as `OnLoaded`.
  std::string_view name;
};

std::vector<Hook> HooksOf(const File& file);

// These print inside `namespace warren`.
void PrintHookDeclaration(Printer& out, const Hook& hook);
void PrintHookStub(Printer& out, const Hook& hook);

/// The first line of a file of hooks.
std::string HookFileComment(const File& file);

/// A source file that defines each of the file's hooks, as doing nothing.
std::string EmitHookStubs(const File& file);

}  // namespace warren::generator
