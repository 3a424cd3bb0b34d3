#include "timeline.h"

#include <algorithm>
#include <utility>

namespace warren::inspector {

void Timeline::BeginFrame(std::uint64_t number) {
  current_.number = number;
  current_.spans.clear();
  threads_.front() = std::this_thread::get_id();
  open_ = true;
}

void Timeline::EndFrame() {
  if (!std::exchange(open_, false) || current_.spans.empty()) return;
  recording_.frames.push_back(std::exchange(current_, {}));
  if (recording_.frames.size() <= kFrames) return;
  current_ = std::move(recording_.frames.front());  // For its memory.
  recording_.frames.pop_front();
}

void Timeline::Record(const TimedSpan& span) {
  if (!open_ || current_.spans.size() == kMaxSpansPerFrame) return;
  auto name = name_numbers_.find(span.system);
  if (name == name_numbers_.end()) {
    name = name_numbers_.emplace(span.system, recording_.names.size()).first;
    recording_.names.emplace_back(span.system);
  }
  auto thread = std::find(threads_.begin(), threads_.end(), span.thread);
  if (thread == threads_.end()) thread = threads_.insert(thread, span.thread);

  const std::int64_t start = std::chrono::nanoseconds{span.start - origin_}.count();
  const std::int64_t end = std::chrono::nanoseconds{span.end - origin_}.count();
  current_.start = current_.spans.empty() ? start : std::min(current_.start, start);
  current_.end = std::max(current_.end, end);
  current_.spans.push_back({name->second, static_cast<std::uint32_t>(thread - threads_.begin()),
                            span.phase, start, end});
}

}  // namespace warren::inspector
