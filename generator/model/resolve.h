#pragma once

#include "generator/model/model.h"
#include "generator/model/report.h"

namespace warren::generator {

/// The most bytes that a message may take inline.
inline constexpr std::uint64_t kMaxTypeSize = std::uint64_t{16} << 20;

/// Gives the options their meaning, and reports every fault. Emitters may read the model only if
/// the report has not failed.
void ResolveModel(Model& model, Report& report);

// Its steps, in order. Each carries on after a fault, and tolerates those of the steps before it.

/// Completes each declaration's options from its enclosing ones and the `.options` file.
void InheritOptions(Model& model, File& file, Report& report);
/// Settles `skipped` and `info.kind`.
void ResolveKind(Message& message, Report& report);
void ResolveMessage(Model& model, Message& message, Report& report);
/// Fills in `Field::in_cycle`, and `File::ordered` but for the order within a cycle.
void FindCycles(File& file);
void ResolveField(Model& model, const Message& owner, Field& field, Report& report);
/// Completes `File::ordered`, and reports each message that would have no end.
void OrderMessages(File& file, Report& report);
void ResolveDefaults(Message& message, Report& report);
/// Fills in `Message::unbounded`. Checks sizes, and the names and ids that stored data is read by.
void CheckTypes(Model& model, Report& report);
void AssignCppNames(Model& model, Report& report);

/// Whether the option's text can follow `#include`.
bool CheckHeaderName(const Option& option, Report& report);

}  // namespace warren::generator
