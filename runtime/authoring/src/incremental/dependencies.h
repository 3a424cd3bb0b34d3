#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "ledger.h"

namespace warren::authoring {

/// The account of each file that is in use, and the way back from what it depends on.
class Dependencies {
 public:
  using Paths = std::set<std::string>;

  /// Null if the file is not in use.
  const Account* Find(const std::string& path) const;
  Paths All() const;
  bool HasHeirs(const std::string& path) const { return heirs_.contains(path); }
  std::size_t SuggestionWork() const { return suggestion_work_; }

  /// Adds the files that depend on a topic.
  void AddUsers(const std::set<std::string>& topics, Paths& stale) const;
  /// Adds what must be compiled along with `stale`: heirs, and entangled bases with their heirs.
  void Spread(Paths& stale) const;

  /// The file must have none.
  void Add(const std::string& path, Account account);
  /// Returns its bases.
  Paths Remove(const std::string& path);

 private:
  using Users = std::map<std::string, Paths>;

  std::map<std::string, Account> accounts_;
  /// By a base's path, and by topic.
  Users heirs_;
  Users users_;
  std::size_t suggestion_work_ = 0;
};

}  // namespace warren::authoring
