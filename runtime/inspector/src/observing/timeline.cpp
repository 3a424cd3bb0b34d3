#include "observing/timeline.h"

#include <algorithm>
#include <utility>

namespace warren::inspector {

void Timeline::BeginFrame(std::uint64_t number) {
  // Frames that the game has gone back over never were.
  while (!profile_.frames.empty() && profile_.frames.back().number >= number)
    profile_.frames.pop_back();
  current_.number = number;
  current_.nanoseconds = 0;
  current_.totals.clear();
  current_.spans.clear();
  threads_.resize(1);
  threads_.front().id = std::this_thread::get_id();
  open_ = true;
}

void Timeline::EndFrame() {
  if (!std::exchange(open_, false) || current_.spans.empty()) return;
  profile_.frames.push_back(std::exchange(current_, {}));
  if (profile_.frames.size() <= kFrames) return;
  current_ = std::move(profile_.frames.front());  // For its memory.
  profile_.frames.pop_front();
}

std::uint32_t Timeline::ThisThread() {
  const std::thread::id id = std::this_thread::get_id();
  auto thread = std::ranges::find(threads_, id, &Thread::id);
  if (thread == threads_.end()) thread = threads_.insert(thread, {id});
  return static_cast<std::uint32_t>(thread - threads_.begin());
}

std::uint32_t Timeline::LabelOf(const Zone& zone) {
  const auto [known, is_new] =
      labels_.try_emplace({zone.kind, zone.owner.data(), zone.function.data(), zone.type});
  if (!is_new) return known->second;
  Profile::Label label = {zone.kind, zone.Name(), std::string(zone.function)};
  std::vector<Profile::Label>& labels = profile_.labels;
  auto same = std::ranges::find_if(labels, [&](const Profile::Label& each) {
    return each.name == label.name && each.function == label.function;
  });
  if (same == labels.end()) same = labels.insert(same, std::move(label));
  return known->second = static_cast<std::uint32_t>(same - labels.begin());
}

void Timeline::OnZoneBegin(const Zone& /*zone*/) {
  if (!open_) return;
  const std::lock_guard lock(mutex_);
  threads_[ThisThread()].zones.push_back({Now()});
}

void Timeline::OnZoneEnd(const Zone& zone) {
  if (!open_) return;
  const std::int64_t end = Now();
  const std::lock_guard lock(mutex_);
  const std::uint32_t thread = ThisThread();
  std::vector<Open>& zones = threads_[thread].zones;
  const auto [start, inner] = zones.back();
  zones.pop_back();
  if (!zones.empty()) zones.back().inner += end - start;
  if (zones.empty() && thread == 0) current_.nanoseconds += end - start;

  const std::uint32_t label = LabelOf(zone);
  if (current_.totals.size() <= label) current_.totals.resize(label + 1);
  current_.totals[label].nanoseconds += end - start - inner;
  ++current_.totals[label].calls;
  const bool outlines = zone.kind == Zone::Kind::kSystem || zone.kind == Zone::Kind::kFrame;
  if (current_.spans.size() < (outlines ? 2 : 1) * kMaxSpansPerFrame)
    current_.spans.push_back({label, thread, start, end});
}

}  // namespace warren::inspector
