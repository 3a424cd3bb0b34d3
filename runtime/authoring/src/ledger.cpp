#include "ledger.h"

#include <functional>
#include <utility>

#include "entities/template_names.h"

namespace warren::authoring {
namespace topic {

std::string ExactName(std::string_view name) { return Cat("=", name); }

std::string SimilarName(std::string_view name) {
  name = After(':', After('/', name));
  while (WithoutExtension(name) != name) name = WithoutExtension(name);
  return "~" + Lowercase(name);
}

std::string AnyName() { return "*"; }

std::string Model(std::string_view name) { return Cat("@", name); }

}  // namespace topic

void Ledger::TurnTo(std::string_view path) {
  for (const Diagnostic& fault : reporter_.Listed().subspan(listed_)) {
    const std::string_view owner = OwnerOf(fault.location.file);
    if (owner != current_->first) Entangle(owner);
  }
  listed_ = reporter_.Listed().size();
  const std::size_t work = reporter_.SuggestionWork();
  current_->second.suggestion_work += work - std::exchange(suggestion_work_, work);
  if (path != current_->first) current_ = accounts_.try_emplace(std::string(path)).first;
}

void Ledger::Read(const std::string& path, std::string_view text) {
  Read(path);
  std::size_t& hash = current_->second.hash;
  hash = hash * 31 + std::hash<std::string_view>()(text);
}

void Ledger::Entangle(std::string_view path) { accounts_.find(path)->second.entangled = true; }

}  // namespace warren::authoring
