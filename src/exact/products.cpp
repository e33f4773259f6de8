#include "exact/products.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>
#include <utility>

#include "exact/limits.h"

namespace acebound::exact {
namespace {

/// Splits of more hidden causes than this are not all tried.
constexpr std::size_t max_split_causes = 6;

/// The probability whose odds are `factor` times those of `probability`.
double shifted(double probability, double factor) {
  return factor * probability / (1 + ((factor - 1) * probability));
}

/// Hidden causes within the block, with one of its own for a member that shares none.
std::vector<VariableSet> causes_within(const Layout& layout) {
  const VariableSet members = sorted(layout.block);
  std::vector<VariableSet> causes;
  for (const VariableSet& cause : layout.diagram.hidden_causes) {
    causes.push_back(intersect(cause, members));
  }
  causes = maximal_causes(std::move(causes));
  for (const int member : members) {
    if (std::ranges::none_of(causes, [&](const auto& cause) { return contains(cause, member); })) {
      causes.push_back({member});
    }
  }
  return causes;
}

/// If any two members' sets of causes are nested or disjoint, types can be drawn from the inside
/// out, so that independence is all that the causes demand.
bool is_nested(const std::vector<VariableSet>& causes, const std::vector<int>& members) {
  std::vector<VariableSet> own(members.size());
  for (std::size_t member = 0; member < members.size(); ++member) {
    for (int cause = 0; cause < std::ssize(causes); ++cause) {
      if (contains(causes[cause], members[member])) {
        own[member].push_back(cause);
      }
    }
  }
  return std::ranges::all_of(own, [&](const VariableSet& one) {
    return std::ranges::all_of(own, [&](const VariableSet& other) {
      const VariableSet both = intersect(one, other);
      return both.empty() || both == one || both == other;
    });
  });
}

/// The largest pairs of sets of members that share no hidden cause.
std::set<std::pair<VariableSet, VariableSet>> independent_sides(
    const std::vector<VariableSet>& causes, const VariableSet& members) {
  const auto strangers = [&](const VariableSet& side) {
    VariableSet rest = members;
    for (const VariableSet& cause : causes) {
      if (!intersect(cause, side).empty()) {
        rest = subtract(rest, cause);
      }
    }
    return rest;
  };
  std::set<std::pair<VariableSet, VariableSet>> sides;
  const std::size_t tried = std::min(causes.size(), max_split_causes);
  for (unsigned split = 1; split < 1U << tried; ++split) {
    VariableSet side = members;
    for (std::size_t cause = 0; cause < tried; ++cause) {
      if (((split >> cause) & 1U) != 0) {
        side = subtract(side, causes[cause]);
      }
    }
    const VariableSet other = strangers(side);
    if (!side.empty() && !other.empty()) {
      const VariableSet widest = strangers(other);
      sides.emplace(std::min(widest, other), std::max(widest, other));
    }
  }
  return sides;
}

/// Lists the ways in which some members of a block can behave.
class SideEvents {
 public:
  SideEvents(const CodedSample& data, const Layout& layout, const Block& block,
             const VariableSet& side)
      : data_(&data), layout_(&layout), block_(&block), side_(side) {}

  /// The side's types, merged where they act alike under every setting of its outside parents and
  /// of the treatment; nothing if there are too many.
  [[nodiscard]] std::optional<std::vector<Event>> types(int treatment) const {
    const VariableSet inputs = unite(subtract(parents(side_), side_), {treatment});
    std::vector<Event> found{{}};
    Values values(data_->sizes.size());
    do {
      std::vector<Event> finer;
      for (const Event& event : found) {
        run(0, values, inputs, event, side_, finer);
        if (static_cast<double>(finer.size()) > max_side_types) {
          return std::nullopt;
        }
      }
      found = std::move(finer);
    } while (next_setting(values, inputs, data_->sizes));
    return found;
  }

  /// The outcomes of the members that depend on no member off the side, under each setting of
  /// their parents. The data usually fix the masses of these.
  [[nodiscard]] std::vector<Event> observable() const {
    VariableSet members;
    for (const int member : side_) {
      if (std::ranges::includes(members,
                                intersect(block_->inputs_of(member), sorted(layout_->block)))) {
        members.push_back(member);
      }
    }
    return members.empty() ? std::vector<Event>{} : outcomes(members);
  }

  [[nodiscard]] std::vector<Event> outcomes(const VariableSet& members) const {
    const VariableSet inputs = subtract(parents(members), members);
    std::vector<Event> found;
    Values values(data_->sizes.size());
    do {
      run(0, values, inputs, {}, members, found);
    } while (next_setting(values, inputs, data_->sizes));
    return found;
  }

 private:
  [[nodiscard]] VariableSet parents(const VariableSet& members) const {
    VariableSet found;
    for (const int member : members) {
      found = unite(found, block_->inputs_of(member));
    }
    return found;
  }

  /// Extends `event` in every way by the members' responses. Children see an input's set value.
  void run(std::size_t position, Values values, const VariableSet& inputs, const Event& event,
           const VariableSet& members, std::vector<Event>& found) const {
    if (position == members.size()) {
      found.push_back(event);
      return;
    }
    const int member = members[position];
    const int entry = block_->entry(member, values);
    for (int level = 0; level < data_->sizes[member]; ++level) {
      if (const auto longer = conjoin(event, {{.entry = entry, .level = level}})) {
        values[member] = contains(inputs, member) ? values[member] : level;
        run(position + 1, values, inputs, *longer, members, found);
      }
    }
  }

  const CodedSample* data_;
  const Layout* layout_;
  const Block* block_;
  VariableSet side_;
};

bool are_few(const std::vector<Event>& lefts, const std::vector<Event>& rights) {
  return static_cast<double>(lefts.size() * rights.size()) <= max_type_pairs;
}

void add_pairs(const std::vector<Event>& lefts, const std::vector<Event>& rights, Product product,
               ResponseSpace& space, Products& products) {
  for (const Event& left : lefts) {
    for (const Event& right : rights) {
      product.left = space.number(left);
      product.right = space.number(right);
      product.joint = space.number(*conjoin(left, right));
      products.all.push_back(product);
    }
  }
}

void add_independence(const Problem& problem, const CodedSample& data, const Layout& layout,
                      const std::pair<VariableSet, VariableSet>& sides, Block& block,
                      Products& products) {
  const SideEvents one(data, layout, block, sides.first);
  const SideEvents other(data, layout, block, sides.second);
  const auto one_types = one.types(problem.treatment);
  const auto other_types = other.types(problem.treatment);
  const bool whole = one_types && other_types && are_few(*one_types, *other_types);
  if (whole) {
    add_pairs(*one_types, *other_types, {.branches = true}, block.space(), products);
  }
  products.sufficient = products.sufficient && whole;

  const auto add_linear = [&](const std::vector<Event>& seen, const auto& seen_types,
                              const auto& types, const std::vector<Event>& outcomes) {
    if (whole && std::ranges::is_permutation(seen, *seen_types)) {
      return;
    }
    const std::vector<Event>& rights = types && are_few(seen, *types) ? *types : outcomes;
    if (are_few(seen, rights)) {
      add_pairs(seen, rights, {}, block.space(), products);
    }
  };
  add_linear(one.observable(), one_types, other_types, other.outcomes(sides.second));
  add_linear(other.observable(), other_types, one_types, one.outcomes(sides.first));
}

/// The hidden causes may as well be the other members' response types, so the limit holds given
/// each of those.
void add_confounding(const Problem& problem, const CodedSample& data, const Layout& layout,
                     int member, Block& block, Products& products) {
  const VariableSet others = subtract(sorted(layout.block), {member});
  if (layout.pillows[member] != layout.diagram.parents[member] ||
      !intersect(layout.pillows[member], others).empty()) {
    throw Error(ErrorKind::unsupported,
                "the exact route cannot honour confounding(" + layout.diagram.names[member] +
                    ", ...) when an earlier variable that is no common parent shares its hidden "
                    "causes");
  }
  const auto types = SideEvents(data, layout, block, others).types(problem.treatment);
  check_size(types ? 0 : infinity, max_side_types,
             "response types of " + layout.diagram.list(others) + " to honour confounding");
  std::vector<Event> treated = SideEvents(data, layout, block, {member}).outcomes({member});
  std::erase_if(treated, [](const Event& event) { return event.front().level == 0; });
  check_size(static_cast<double>(treated.size() * types->size()), 2 * max_type_pairs,
             "rows to honour confounding");
  add_pairs(treated, *types, {.odds = confounding_limit(problem, member)}, block.space(), products);
}

}  // namespace

double Product::residual(const std::vector<double>& masses) const {
  return std::max(masses[joint] - (shifted(masses[left], odds) * masses[right]),
                  (shifted(masses[left], 1 / odds) * masses[right]) - masses[joint]);
}

void Product::relax(const std::vector<Interval>& box, std::vector<Row>& rows) const {
  const auto add = [&](double per_right, double per_left, Interval limits) {
    rows.push_back(
        {.events = {{joint, 1}, {right, -per_right}, {left, -per_left}}, .limits = limits});
  };
  const Interval& one = box[left];
  const Interval& other = box[right];
  if (is_fixed(one)) {
    add(shifted(one.low, 1 / odds), 0, {.low = 0});
    add(shifted(one.high, odds), 0, {.high = 0});
  } else if (branches) {  // McCormick's envelope
    add(one.low, other.low, {.low = -one.low * other.low});
    add(one.high, other.high, {.low = -one.high * other.high});
    add(one.low, other.high, {.high = -one.low * other.high});
    add(one.high, other.low, {.high = -one.high * other.low});
  }
}

void Product::linearise(const std::vector<double>& masses, std::vector<Row>& rows) const {
  const auto tangent = [&](double factor, double below, double above) {
    const double at = masses[left];
    const double slope = masses[right] * factor / std::pow(1 + ((factor - 1) * at), 2);
    rows.push_back({.events = {{joint, 1}, {right, -shifted(at, factor)}, {left, -slope}},
                    .limits = {.low = below - (slope * at), .high = above - (slope * at)}});
  };
  if (odds == 1) {
    tangent(1, 0, 0);
  } else {
    tangent(1 / odds, 0, infinity);
    tangent(odds, -infinity, 0);
  }
}

double confounding_limit(const Problem& problem, int variable) {
  double limit = infinity;
  for (const Assumption& assumption : problem.assumptions.all) {
    if (assumption.kind == AssumptionKind::confounding && assumption.variable == variable) {
      limit = std::min(limit, assumption.number);
    }
  }
  return limit;
}

Products make_products(const Problem& problem, const CodedSample& data, const Layout& layout,
                       Block& block) {
  const std::vector<VariableSet> causes = causes_within(layout);
  Products products{
      .all = {},
      .sufficient = is_nested(causes, layout.block) && causes.size() <= max_split_causes};
  for (const auto& sides : independent_sides(causes, sorted(layout.block))) {
    if (static_cast<double>(products.all.size()) > max_type_pairs) {
      products.sufficient = false;
      break;
    }
    add_independence(problem, data, layout, sides, block, products);
  }
  for (const int member : layout.block) {
    if (std::isfinite(confounding_limit(problem, member)) && layout.block.size() > 1) {
      add_confounding(problem, data, layout, member, block, products);
      products.sufficient = products.sufficient && causes.size() == 1;
    }
  }
  return products;
}

}  // namespace acebound::exact
