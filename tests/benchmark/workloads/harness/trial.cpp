#include "harness/trial.h"

namespace bench {
namespace {

Roster& Entries() {
  static Roster entries;
  return entries;
}

}  // namespace

Enrolment::Enrolment(const Roster& entries) {
  Entries().insert(Entries().end(), entries.begin(), entries.end());
}

const Roster& Enrolled() { return Entries(); }

}  // namespace bench
