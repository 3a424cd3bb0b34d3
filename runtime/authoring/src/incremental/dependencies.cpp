#include "incremental/dependencies.h"

#include <utility>

namespace warren::authoring {

const Account* Dependencies::Find(const std::string& path) const {
  const auto found = accounts_.find(path);
  return found != accounts_.end() ? &found->second : nullptr;
}

Dependencies::Paths Dependencies::All() const {
  Paths paths;
  for (const auto& [path, account] : accounts_) paths.insert(paths.end(), path);
  return paths;
}

void Dependencies::AddUsers(const std::set<std::string>& topics, Paths& stale) const {
  for (const std::string& topic : topics) {
    const auto found = users_.find(topic);
    if (found != users_.end()) stale.insert(found->second.begin(), found->second.end());
  }
}

void Dependencies::Spread(Paths& stale) const {
  // The files whose heirs have still to be visited, and those whose bases have.
  std::vector<const std::string*> down;
  std::vector<const std::string*> up;
  std::set<std::string_view> climbed;
  const auto add = [&](const std::string& path) {
    if (stale.insert(path).second) down.push_back(&path);
  };
  for (const std::string& path : stale) down.push_back(&path);
  while (!down.empty() || !up.empty()) {
    const bool descending = !down.empty();
    std::vector<const std::string*>& next = descending ? down : up;
    const std::string& path = *next.back();
    next.pop_back();
    if (const auto heirs = heirs_.find(path); descending && heirs != heirs_.end()) {
      for (const std::string& heir : heirs->second) add(heir);
    }
    const Account* account = Find(path);
    if (account == nullptr || !climbed.insert(path).second) continue;
    if (account->entangled) add(path);
    for (const std::string& base : account->bases) up.push_back(&base);
  }
}

void Dependencies::Add(const std::string& path, Account account) {
  for (const std::string& base : account.bases) heirs_[base].insert(path);
  for (const std::string& topic : account.topics) users_[topic].insert(path);
  suggestion_work_ += account.suggestion_work;
  accounts_.emplace(path, std::move(account));
}

Dependencies::Paths Dependencies::Remove(const std::string& path) {
  auto node = accounts_.extract(path);
  if (!node) return {};
  const auto leave = [&](Users& users, const std::string& key) {
    const auto found = users.find(key);
    found->second.erase(path);
    if (found->second.empty()) users.erase(found);
  };
  for (const std::string& base : node.mapped().bases) leave(heirs_, base);
  for (const std::string& topic : node.mapped().topics) leave(users_, topic);
  suggestion_work_ -= node.mapped().suggestion_work;
  return std::move(node.mapped().bases);
}

}  // namespace warren::authoring
