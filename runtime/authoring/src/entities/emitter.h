#pragma once

#include "entities/flat_tree.h"
#include "entities/template_file.h"
#include "warren/template.h"

namespace warren::authoring {

/// Writes a composed template as a patch, resolving its references and adding the components that
/// others need. Afterwards the tree's entries are the patch's nodes.
Template Emit(const TemplateFile& file, FlatTree& tree, ValueContext& context, History& history,
              const TemplateLimits& limits);

}  // namespace warren::authoring
