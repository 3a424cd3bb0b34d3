#pragma once

#include <deque>
#include <string_view>
#include <vector>

#include "values/value_reader.h"

namespace warren::authoring {

/// One message as a chain of pieces left it. Heirs share their bases' revisions.
struct Revision {
  /// A chain's outcome, kept so that an heir need not replay the chain.
  struct Outcome {
    /// Turns the schema's defaults into the value.
    ValuePatch patch;
    /// How many pieces' bytes `patch` has joined since it was last rewritten.
    std::size_t joined = 0;
    bool failed = false;
  };

  const TypeInfo& Type() const { return *piece->type; }

  const Revision* previous = nullptr;
  const Piece* piece = nullptr;
  /// Whether the piece edits what its own file inherits, so that its removals should match.
  bool expects_matches = false;
  mutable const Outcome* outcome = nullptr;
};

/// Owns the pieces and revisions of one compilation, and works out their values.
class History {
 public:
  explicit History(ValueContext& context) : context_(context) {}

  const ValueContext& Context() const { return context_; }
  const Piece& Keep(Piece piece);
  /// A map of that one pair, for a piece that a file writes as a single field.
  const YamlNode& MapOf(const Pair& pair);

  /// `previous`, or the defaults when that is null, edited by `piece`.
  const Revision& Extend(const Revision* previous, const Piece& piece);

  /// The patch that turns the schema's defaults into this revision. Reports a piece that does not
  /// fit what it inherits.
  const ValuePatch& Patch(const Revision& revision);
  Value Evaluate(const Revision& revision);

  /// Oldest first.
  static std::vector<const Piece*> Pieces(const Revision& revision);

  /// The last place in the chain that wrote `text` as a model or reference, or null.
  static const Place* FindMention(const Revision& revision, std::string_view text);

  /// Where each value was written. For a merge, give the `resolver` that it was emitted with; the
  /// defaults file is then left out.
  Origins Trace(const Revision& revision, ValueReader::Resolver resolver = {});

 private:
  ValueContext& context_;
  std::deque<Piece> pieces_;
  std::deque<YamlNode> maps_;
  std::deque<Revision> revisions_;
  std::deque<Revision::Outcome> outcomes_;
};

/// The message that a patch, which is known to apply, makes of the type's defaults.
Value ValueOf(const TypeInfo& type, const ValuePatch& patch);

}  // namespace warren::authoring
