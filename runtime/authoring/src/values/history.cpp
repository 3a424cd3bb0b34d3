#include "values/history.h"

#include <algorithm>
#include <utility>

namespace warren::authoring {
namespace {

// Joined bytes grow with the chain, so past this many pieces the value is written out afresh.
constexpr std::size_t kMaxJoined = 16;

}  // namespace

Value ValueOf(const TypeInfo& type, const ValuePatch& patch) {
  Value value(type);
  Apply(patch, value);
  return value;
}

const Piece& History::Keep(Piece piece) { return pieces_.emplace_back(std::move(piece)); }

const YamlNode& History::MapOf(const Pair& pair) {
  return maps_.emplace_back(YamlNode{Place(pair.key), &pair, 1, YamlNode::Kind::kMap});
}

const Revision& History::Extend(const Revision* previous, const Piece& piece) {
  if (piece.latest == nullptr || piece.latest->previous != previous) {
    const bool expects_matches = previous != nullptr && piece.latest == nullptr;
    piece.latest = &revisions_.emplace_back(Revision{previous, &piece, expects_matches});
  }
  return *piece.latest;
}

const ValuePatch& History::Patch(const Revision& revision) {
  Reporter& reporter = context_.reporter;
  if (revision.outcome != nullptr) {
    if (revision.outcome->failed) reporter.RepeatError();
    return revision.outcome->patch;
  }
  std::vector<const Revision*> pending;
  const Revision* known = &revision;
  for (; known != nullptr && known->outcome == nullptr; known = known->previous) {
    pending.push_back(known);
  }
  const TypeInfo& type = revision.Type();
  Revision::Outcome outcome =
      known != nullptr ? *known->outcome : Revision::Outcome{context_.defaults.Of(type).patch};
  const std::size_t errors = reporter.ErrorsMet();
  if (outcome.failed) reporter.RepeatError();

  // At fixed places in the chain, so the bytes do not depend on which others were worked out first.
  const std::size_t total = outcome.joined + pending.size();
  const std::size_t afresh = total - total % (kMaxJoined + 1);
  Value value = ValueOf(type, outcome.patch);
  for (auto each = pending.rbegin(); each != pending.rend(); ++each) {
    const Piece& piece = *(*each)->piece;
    const ValuePatch patch = piece.contextual ? ValueReader(context_)
                                                    .CheckRemovals((*each)->expects_matches)
                                                    .Read(type, *piece.value, value.Data())
                                              : piece.patch;
    const Status applied = Apply(patch, value);
    if (!applied) {
      reporter.Error(code::kBadValue, piece.place, applied.Diagnostics().front().message);
    }
    if (++outcome.joined == afresh) {
      outcome.patch = Diff({}, value);
    } else if (applied && outcome.joined > afresh) {
      outcome.patch.bytes += patch.bytes;
    }
  }
  outcome.joined -= afresh;
  outcome.failed = reporter.ErrorsMet() != errors;
  revision.outcome = &outcomes_.emplace_back(std::move(outcome));
  return revision.outcome->patch;
}

Value History::Evaluate(const Revision& revision) {
  return ValueOf(revision.Type(), Patch(revision));
}

std::vector<const Piece*> History::Pieces(const Revision& revision) {
  std::vector<const Piece*> pieces;
  for (const Revision* each = &revision; each != nullptr; each = each->previous) {
    pieces.push_back(each->piece);
  }
  std::reverse(pieces.begin(), pieces.end());
  return pieces;
}

const Place* History::FindMention(const Revision& revision, std::string_view text) {
  for (const Revision* each = &revision; each != nullptr; each = each->previous) {
    for (const Mention& mention : each->piece->mentions) {
      const bool is_path = mention.field->model || mention.field->kind == FieldKind::kEntity;
      if (is_path && mention.text == text) return &mention.place;
    }
  }
  return nullptr;
}

Origins History::Trace(const Revision& revision, ValueReader::Resolver resolver) {
  const bool written_only = static_cast<bool>(resolver);
  const TypeInfo& type = revision.Type();
  Origins origins;
  if (!written_only) context_.defaults.AddOrigins(type, {}, origins);
  Value value = context_.defaults.Of(type).value;
  for (const Piece* piece : Pieces(revision)) {
    if (piece->value == nullptr) {
      for (const Mention& each : piece->mentions) {
        origins[std::string(each.field->name)] = {.places = {each.place}};
      }
      continue;
    }
    const void* current = written_only ? nullptr : value.Data();
    Apply(ValueReader(context_).RecordOrigins(origins).ResolveWith(resolver).Read(
              type, *piece->value, current),
          value);
  }
  return origins;
}

}  // namespace warren::authoring
