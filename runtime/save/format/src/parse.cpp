#include "parse.h"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <numeric>

namespace warren::detail::save {
namespace {

using List = std::vector<std::uint32_t>;

constexpr std::uint32_t kAllTargets = 7;

bool AllWithin(const List& list, std::size_t least, std::size_t most) {
  return std::all_of(list.begin(), list.end(),
                     [&](std::uint32_t item) { return item >= least && item <= most; });
}

/// Turns distances into numbers.
bool ResolveParents(List& parents) {
  for (std::uint32_t entity = 1; entity < parents.size(); ++entity) {
    if (parents[entity] == 0 || parents[entity] > entity) return false;
    parents[entity] = entity - parents[entity];
  }
  return true;
}

bool TakeDetail(const Record& message, CellDetail& detail) {
  return TakeMessage(message, [&](const Record& record) {
    switch (record.number) {
      case DetailField::kCell:
        return TakeUpTo(record, detail.cell, UINT32_MAX);
      case DetailField::kReferences:
        return TakeList(record, detail.references, Listing::kPlain);
      case DetailField::kDisabled:
        return TakeUpTo(record, detail.disabled, true);
      case DetailField::kExpiry:
        return Take(record, detail.expiry);
      case DetailField::kRemoved:
        return TakeUpTo(record, detail.removed, true);
      default:
        return true;
    }
  });
}

bool TakeColumn(const Record& message, StoredColumn& column) {
  column.bytes = message.value.text;
  std::size_t values = 0;
  const bool read = TakeMessage(message, [&](const Record& record) {
    switch (record.number) {
      case ColumnField::kType:
        return TakeUpTo(record, column.type, UINT32_MAX);
      case ColumnField::kMulti:
        return TakeUpTo(record, column.multi, true);
      case ColumnField::kWhole:
        return TakeUpTo(record, column.whole, true);
      case ColumnField::kValues:
        ++values;
        return record.type == PB_WT_STRING;
      case ColumnField::kEntities:
        return TakeList(record, column.entities, Listing::kSteps);
      case ColumnField::kDetails:
        return TakeDetail(record, column.details.emplace_back());
      case ColumnField::kNeeds:
        return TakeList(record, column.needs, Listing::kPlain);
      default:
        return true;
    }
  });
  return read && values == column.entities.size();
}

bool TakeRename(const Record& message, std::pair<std::uint32_t, std::string>& rename) {
  return TakeMessage(message, [&](const Record& record) {
    if (record.number == RenameField::kNode) return TakeUpTo(record, rename.first, UINT32_MAX);
    return record.number != RenameField::kName || Take(record, rename.second);
  });
}

bool TakePlace(const Record& message, Prefab::Place& place) {
  return TakeMessage(message, [&](const Record& record) {
    switch (record.number) {
      case PlaceField::kNumber:
        return TakeUpTo(record, place.number, UINT32_MAX);
      case PlaceField::kRank:
        return TakeUpTo(record, place.rank, UINT32_MAX);
      case PlaceField::kSeal:
        return Take(record, place.seal);
      case PlaceField::kSoleName:
        return TakeUpTo(record, place.sole_name, true);
      case PlaceField::kSoleContent:
        return TakeUpTo(record, place.sole_content, true);
      default:
        return true;
    }
  });
}

/// Numbers rise through the excerpt, and ranks among siblings from 0. Bygone nodes have neither.
bool PlacesAreSound(const Prefab& excerpt) {
  if (excerpt.places.size() != excerpt.nodes.size()) return false;
  // By parent, the least rank that its next child can have.
  List least_ranks(excerpt.nodes.size() + 1);
  std::uint32_t last = 0;
  for (std::size_t i = 0; i < excerpt.nodes.size(); ++i) {
    const Prefab::Place& place = excerpt.places[i];
    if (excerpt.nodes[i].bygone) {
      if (place.number != 0 || place.rank != 0) return false;
      continue;
    }
    const std::uint32_t least =
        std::exchange(least_ranks[excerpt.nodes[i].links.parent], place.rank + 1);
    if (place.number <= std::exchange(last, place.number) || place.rank >= place.number ||
        place.rank < least || (least == 0 && place.rank != 0)) {
      return false;
    }
  }
  return true;
}

bool TakeTemplate(const Record& message, Prefab& prefab, std::vector<StoredColumn>& columns) {
  List parents = {0};
  List bygone;
  std::vector<std::string_view> names;
  std::vector<std::pair<std::uint32_t, std::string>> renames;
  const bool read = TakeMessage(message, [&](const Record& record) {
    switch (record.number) {
      case TemplateField::kName:
        return Take(record, prefab.name);
      case TemplateField::kParents:
        return TakeList(record, parents, Listing::kPlain);
      case TemplateField::kNames:
        names.push_back(record.value.text);
        return record.type == PB_WT_STRING;
      case TemplateField::kColumns:
        return TakeColumn(record, columns.emplace_back());
      case TemplateField::kRenamedFrom:
        return TakeRename(record, renames.emplace_back());
      case TemplateField::kBygone:
        return TakeList(record, bygone, Listing::kPlain);
      case TemplateField::kPlaces:
        return TakePlace(record, prefab.places.emplace_back());
      case TemplateField::kWholeDigest:
        return Take(record, prefab.whole_digest);
      default:
        return true;
    }
  });
  if (!read || names.empty() || names.size() + 1 != parents.size() || !ResolveParents(parents) ||
      !AllWithin(bygone, 1, names.size())) {
    return false;
  }
  prefab.nodes.reserve(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) prefab.AddNode(parents[i + 1]).name = names[i];
  for (const std::uint32_t number : bygone) prefab.nodes[number - 1].bygone = true;
  for (auto& [number, name] : renames) {
    if (number == 0 || number > names.size()) return false;
    prefab.nodes[number - 1].renamed_from.push_back(std::move(name));
  }
  return !prefab.IsExcerpt() || PlacesAreSound(prefab);
}

bool TakeTable(const Record& message, ImageTable& table) {
  return TakeMessage(message, [&](const Record& record) {
    switch (record.number) {
      case TableField::kDepth:
        return TakeUpTo(record, table.depth, UINT32_MAX);
      case TableField::kEntities:
        return TakeList(record, table.entities, Listing::kSteps);
      case TableField::kHoles:
        return TakeList(record, table.holes, Listing::kPlain);
      default:
        return true;
    }
  });
}

bool TakeEntities(const Record& record, std::size_t least, std::size_t count,
                  std::vector<Entity>& entities) {
  List numbers;
  if (!TakeList(record, numbers, Listing::kPlain) || !AllWithin(numbers, least, count))
    return false;
  for (const std::uint32_t number : numbers) entities.push_back(Entity::FromBits(number));
  return true;
}

class SaveParser {
 public:
  SaveParser(WorldImage& image, StoredSave& stored) : image_(image), stored_(stored) {}

  bool Parse(std::string_view payload) {
    if (!ForEachRecord(payload, [&](const Record& record) { return TakeField(record); })) {
      return false;
    }
    const List& parents = image_.parents;
    if (!ResolveParents(image_.parents) || std::count(parents.begin(), parents.end(), 0) != 2 ||
        !stored_.types.IsComplete() || !ResolveOrigins() || !ResolveSerials() ||
        !StreamsAreSound() || !TablesAreSound() ||
        !ColumnsAreSound(stored_.columns, image_.Count())) {
      return false;
    }
    for (std::size_t i = 0; i < image_.templates.size(); ++i) {
      const ImageSource& source = image_.templates[i];
      if (!ColumnsAreSound(stored_.template_columns[i], source.Count()) ||
          (image_.whole && source.prefab->IsExcerpt())) {
        return false;
      }
    }
    return std::all_of(events_.begin(), events_.end(), [&](const Record& record) {
      return TakeEvent(record, image_.events.emplace_back());
    });
  }

 private:
  bool TakeField(const Record& record) {
    switch (record.number) {
      case SaveField::kWhole:
        return TakeUpTo(record, image_.whole, true);
      case SaveField::kDelta:
        return TakeUpTo(record, image_.delta, true);
      case SaveField::kTime:
        return Take(record, image_.time) && image_.time >= 0 && image_.time != kNever;
      case SaveField::kGameVersion:
        return TakeUpTo(record, image_.game_version, UINT32_MAX);
      case SaveField::kBuried:
        return TakeList(record, buried_, Listing::kPlain);
      case SaveField::kSerials:
        return TakeList(record, image_.serials, Listing::kSteps);
      case SaveField::kLastSerial:
        return TakeUpTo(record, image_.last_serial, std::uint64_t{1} << 62U);
      case SaveField::kStreamOwners:
        return TakeList(record, image_.stream_owners, Listing::kSteps);
      case SaveField::kStreams:
        return TakeList(record, image_.streams, Listing::kPlain);
      case SaveField::kFates:
        return TakeFates(record);
      case SaveField::kSeed:
        return TakeUpTo(record, image_.seed, UINT64_MAX);
      case SaveField::kParents:
        return TakeList(record, image_.parents, Listing::kPlain);
      case SaveField::kTemplates:
        image_.templates.emplace_back().prefab = std::make_shared<Prefab>();
        return TakeTemplate(record, *image_.templates.back().prefab,
                            stored_.template_columns.emplace_back());
      case SaveField::kNodes:
        return TakeList(record, nodes_, Listing::kSteps);
      case SaveField::kSpawns:
        return TakeList(record, spawns_, Listing::kSteps);
      case SaveField::kTables:
        return TakeTable(record, image_.tables.emplace_back());
      case SaveField::kColumns:
        return TakeColumn(record, stored_.columns.emplace_back());
      case SaveField::kEvents:
        events_.push_back(record);
        return true;
      default:
        return stored_.types.Take(record);
    }
  }

  bool TakeEvent(const Record& message, ImageEvent& event) const {
    std::uint32_t type = 0;
    double lifetime = 0;
    const bool read = TakeMessage(message, [&](const Record& record) {
      switch (record.number) {
        case EventField::kType:
          return TakeUpTo(record, type, UINT32_MAX);
        case EventField::kValue:
          return Take(record, event.opaque.patch);
        case EventField::kReferences:
          return TakeEntities(record, 0, image_.Count(), event.opaque.references);
        case EventField::kStage:
          return TakeUpTo(record, event.stage, EventStage::kNote);
        case EventField::kTargets:
          return TakeUpTo(record, event.targets, kAllTargets);
        case EventField::kEntities:
          return TakeEntities(record, 1, image_.Count(), event.entities);
        case EventField::kTime:
          return Take(record, event.time);
        case EventField::kLifetime:
          return Take(record, lifetime) && lifetime >= 0 &&
                 (lifetime <= FLT_MAX || lifetime == kNever);
        default:
          return true;
      }
    });
    if (!read || type >= stored_.types.Count()) return false;
    event.opaque.type = stored_.types.Share(type);
    event.lifetime = static_cast<float>(lifetime);
    return true;
  }

  bool ResolveOrigins() {
    image_.origins.resize(image_.parents.size());
    if (nodes_.empty()) return true;
    std::vector<ImageOrigin> by_id = {{}};
    for (std::uint32_t source = 1; source <= image_.templates.size(); ++source) {
      for (std::uint32_t node = 1; node <= image_.templates[source - 1].Count(); ++node) {
        by_id.push_back({source, node});
      }
    }
    if (nodes_.size() != image_.Count() || spawns_.size() != image_.Count() ||
        !AllWithin(nodes_, 0, by_id.size() - 1) || !AllWithin(spawns_, 0, image_.Count() - 1)) {
      return false;
    }
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      image_.origins[i + 1] = {by_id[nodes_[i]].source, by_id[nodes_[i]].node, spawns_[i]};
    }
    for (std::size_t i = 0; i + 1 < buried_.size(); i += 2) {
      if (buried_[i] == 0 || buried_[i] >= by_id.size() || buried_[i + 1] >= image_.Count())
        return false;
      image_.buried.push_back({by_id[buried_[i]].source, by_id[buried_[i]].node, buried_[i + 1]});
    }
    return true;
  }

  bool TakeFates(const Record& record) {
    std::vector<std::uint64_t> pairs;
    if (!TakeList(record, pairs, Listing::kPlain) || pairs.size() % 2 != 0) return false;
    for (std::size_t i = 0; i < pairs.size(); i += 2)
      image_.fates[pairs[i]] = std::bit_cast<double>(pairs[i + 1]);
    return true;
  }

  bool ResolveSerials() {
    std::vector<std::uint64_t>& serials = image_.serials;
    if (serials.empty()) {
      serials.resize(image_.Count());
      std::iota(serials.begin(), serials.end(), std::uint64_t{0});
      image_.last_serial = serials.back();
    }
    return serials.size() == image_.Count() && std::ranges::max(serials) <= image_.last_serial &&
           (image_.whole ? serials.front() == 0 : image_.last_serial < image_.Count());
  }

  bool StreamsAreSound() const {
    return image_.streams.size() == image_.stream_owners.size() &&
           AllWithin(image_.stream_owners, 1, image_.Count());
  }

  bool TablesAreSound() const {
    std::vector<char> seen(image_.parents.size());
    std::size_t count = 0;
    for (const ImageTable& table : image_.tables) {
      if (table.entities.empty() || !AllWithin(table.entities, 1, image_.Count())) return false;
      for (const std::uint32_t entity : table.entities) {
        if (std::exchange(seen[entity], 1) != 0) return false;
      }
      count += table.entities.size();
      List holes = table.holes;
      std::sort(holes.begin(), holes.end());
      if (std::adjacent_find(holes.begin(), holes.end()) != holes.end() ||
          !AllWithin(holes, 0, table.entities.size() + holes.size() - 1)) {
        return false;
      }
    }
    return count == image_.Count();
  }

  bool ColumnsAreSound(const std::vector<StoredColumn>& columns, std::size_t count) const {
    // For each entity, one more than the last column that it was seen in.
    std::vector<std::size_t> seen(count + 1);
    for (std::size_t number = 1; number <= columns.size(); ++number) {
      const StoredColumn& column = columns[number - 1];
      if (column.type >= stored_.types.Count() || !AllWithin(column.entities, 1, count) ||
          !AllWithin(column.needs, 0, stored_.types.Count() - 1)) {
        return false;
      }
      std::uint32_t last = 0;
      for (const std::uint32_t entity : column.entities) {
        const bool again = std::exchange(seen[entity], number) == number;
        if (again && !(column.multi && entity == last)) return false;
        last = entity;
      }
      std::size_t least_cell = 0;
      for (const CellDetail& detail : column.details) {
        if (detail.cell < least_cell || detail.cell >= column.entities.size() ||
            !AllWithin(detail.references, 0, count)) {
          return false;
        }
        least_cell = detail.cell + std::size_t{1};
      }
    }
    return true;
  }

  WorldImage& image_;
  StoredSave& stored_;
  List nodes_;
  List spawns_;
  List buried_;
  /// They are read last, when the types and the entities are known.
  std::vector<Record> events_;
};

}  // namespace

bool ParseSave(std::string_view payload, WorldImage& image, StoredSave& stored) {
  return SaveParser(image, stored).Parse(payload);
}

}  // namespace warren::detail::save
