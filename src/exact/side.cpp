#include "exact/side.h"

#include <algorithm>
#include <utility>

#include "exact/limits.h"

namespace acebound::exact {
namespace {

/// Runs some members of a block under every setting of their inputs.
class Runner {
 public:
  /// The members' children see the set value of any that is also in `set`.
  Runner(const CodedSample& data, const Block& block, VariableSet members, const VariableSet& set)
      : data_(&data), block_(&block), members_(std::move(members)) {
    for (const int member : members_) {
      inputs_ = unite(inputs_, block.inputs_of(member));
    }
    inputs_ = unite(subtract(inputs_, members_), set);
  }

  [[nodiscard]] std::optional<Partitions> types() const {
    Partitions found{.events = {{}}};
    Values values(data_->sizes.size());
    do {
      for (const Event& event : std::exchange(found, {}).events) {
        run(0, values, event, found);
        if (static_cast<double>(found.events.size()) > max_side_types) {
          return std::nullopt;
        }
      }
    } while (next_setting(values, inputs_, data_->sizes));
    found.length = found.events.size();
    return found;
  }

  [[nodiscard]] Partitions outcomes() const {
    Partitions found{.events = {}, .variables = unite(members_, inputs_)};
    for (const int member : members_) {
      found.length *= data_->sizes[member];
    }
    Values values(data_->sizes.size());
    do {
      run(0, values, {}, found);
    } while (next_setting(values, inputs_, data_->sizes));
    return found;
  }

 private:
  /// Extends `event` in every way by the responses of the members from `position` on.
  void run(std::size_t position, Values values, const Event& event, Partitions& found) const {
    if (position == members_.size()) {
      found.events.push_back(event);
      found.values.push_back(std::move(values));
      return;
    }
    const int member = members_[position];
    const int entry = block_->entry(member, values);
    for (int level = 0; level < data_->sizes[member]; ++level) {
      if (const auto longer = conjoin(event, {{.entry = entry, .level = level}})) {
        values[member] = contains(inputs_, member) ? values[member] : level;
        run(position + 1, values, *longer, found);
      }
    }
  }

  const CodedSample* data_;
  const Block* block_;
  VariableSet members_;
  VariableSet inputs_;
};

}  // namespace

Side::Side(const CodedSample& data, const Layout& layout, const Block& block,
           const VariableSet& members)
    : types(Runner(data, block, members, layout.interventions).types()),
      outcomes(Runner(data, block, members, {}).outcomes()) {
  VariableSet seen;
  for (const int member : members) {
    if (std::ranges::includes(seen, intersect(block.inputs_of(member), sorted(layout.block)))) {
      seen.push_back(member);
    }
  }
  if (!seen.empty()) {
    observable = Runner(data, block, seen, {}).outcomes();
  }
}

bool Side::is_observed() const {
  return types && std::ranges::is_permutation(types->events, observable.events);
}

}  // namespace acebound::exact
