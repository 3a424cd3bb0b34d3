#include "entities/component_writer.h"

#include <algorithm>
#include <unordered_map>

namespace warren::authoring {

void ComponentWriter::Remove(const EntitySpec::RemovedComponent& removed, bool expected) {
  bool held = false;
  std::erase_if(draft_.components, [&](const Draft::Component& each) {
    held = held || (each.type == removed.type && each.revision != nullptr);
    return each.type == removed.type;
  });
  if (expected && !held && !draft_.IsLive()) {
    context_.reporter.Error(
        code::kNoMatch, *removed.name,
        Cat("there is no inherited ", removed.type->name, " to remove; delete it from this list"));
  } else if (expected || held) {
    draft_.components.push_back({removed.type, nullptr, removed.name});
  }
  if (removed.type == context_.schema.Identifier() && !draft_.IsLive()) draft_.name = {};
}

void ComponentWriter::Write(const ComponentSpec& spec) {
  using Form = ComponentSpec::Form;
  if (spec.type->multi && draft_.IsLive() && spec.form != Form::kReplace) {
    context_.reporter.Error(code::kShape, spec.key,
                            Cat("a merge replaces every ", spec.type->name,
                                " of the entity; write them all, as a list"));
  } else if (spec.form == Form::kEdit) {
    Edit(spec);
  } else {
    if (spec.form == Form::kAmend) {
      RemoveEqual(spec);
    } else {
      std::erase_if(draft_.components, [&](const auto& each) { return each.type == spec.type; });
    }
    Append(spec);
  }
}

void ComponentWriter::Edit(const ComponentSpec& spec) {
  const auto is_it = [&](const Draft::Component& each) { return each.type == spec.type; };
  std::vector<Draft::Component>& components = draft_.components;
  const Piece& piece = *spec.pieces.front();
  const auto found = std::find_if(components.begin(), components.end(), is_it);
  if (found == components.end()) {
    components.push_back({spec.type, &history_.Extend(nullptr, piece), nullptr});
  } else if (!spec.type->multi || std::none_of(found + 1, components.end(), is_it)) {
    found->revision = &history_.Extend(found->revision, piece);
  } else if (!piece.patch.bytes.empty()) {
    context_.reporter.Error(code::kAmbiguous, spec.key,
                            Cat("this entity inherits several of ", spec.type->name,
                                "; write the whole list, or {append: [...], remove: [...]}"));
  }
}

void ComponentWriter::RemoveEqual(const ComponentSpec& spec) {
  // Each value's piece, until it matches. Only its first use, on inherited instances, need match.
  std::unordered_map<std::string, const Piece*> unwanted;
  const bool inherits = std::any_of(draft_.components.begin(), draft_.components.end(),
                                    [&](const auto& each) { return each.type == spec.type; });
  for (const Piece* piece : spec.removed) {
    const Piece* expected = inherits && piece->latest == nullptr ? piece : nullptr;
    unwanted.emplace(Encode(history_.Evaluate(history_.Extend(nullptr, *piece))), expected);
  }
  std::erase_if(draft_.components, [&](const Draft::Component& each) {
    if (each.type != spec.type) return false;
    if (each.revision == nullptr) return true;
    if (unwanted.empty()) return false;
    const auto found = unwanted.find(Encode(history_.Evaluate(*each.revision)));
    if (found != unwanted.end()) found->second = nullptr;
    return found != unwanted.end();
  });
  for (const auto& [value, piece] : unwanted) {
    if (piece == nullptr) continue;
    context_.reporter.Warning(code::kNoMatch, piece->place,
                              Cat("no inherited ", spec.type->name,
                                  " equals this one; write every field as 'warren show' "
                                  "prints it"));
  }
}

void ComponentWriter::Append(const ComponentSpec& spec) {
  for (const Piece* piece : spec.pieces) {
    draft_.components.push_back({spec.type, &history_.Extend(nullptr, *piece), nullptr});
  }
  if (spec.pieces.empty() && spec.form == ComponentSpec::Form::kReplace) {
    draft_.components.push_back({spec.type, nullptr, &spec.key});
  }
}

}  // namespace warren::authoring
