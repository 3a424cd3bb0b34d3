#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "editing/text_file.h"

namespace warren::authoring {

/// Collects a file's new text as stretches of the old one, with new text between them.
class Splicer {
 public:
  /// Unless it `splices`, all of it is new text.
  Splicer(std::string_view old, bool splices) : old_(old), splices_(splices) {}

  void Write(std::string_view text) { pending_ += text; }
  void Copy(std::size_t begin, std::size_t end) {
    if (begin >= end) return;
    if (!splices_ || begin < copied_) return Write(old_.substr(begin, end - begin));
    if (old_.substr(copied_, begin - copied_) != pending_)
      done_.push_back({copied_, begin, pending_});
    pending_.clear();
    copied_ = end;
  }

  std::string Text() && { return std::move(pending_); }
  std::vector<Splice> Splices() && {
    if (old_.substr(copied_) != pending_) done_.push_back({copied_, old_.size(), pending_});
    return std::move(done_);
  }

 private:
  std::string_view old_;
  bool splices_;
  std::size_t copied_ = 0;
  std::string pending_;
  std::vector<Splice> done_;
};

}  // namespace warren::authoring
