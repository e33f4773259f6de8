#include "exact/products.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>
#include <utility>

#include "exact/limits.h"
#include "exact/side.h"

namespace acebound::exact {
namespace {

/// Splits of more hidden causes than this are not all tried.
constexpr std::size_t max_split_causes = 6;
/// Odds within an event of less mass are rounding.
constexpr double least_given = 1e-9;

/// Hidden causes within the block, with one of its own for a member that shares none.
std::vector<VariableSet> causes_within(const Layout& layout) {
  std::vector<VariableSet> causes = shared_causes(layout);
  for (const int member : sorted(layout.block)) {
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

double pairs(const Partitions& lefts, const Partitions& rights) {
  return static_cast<double>(lefts.events.size() * rights.events.size());
}

void add_pairs(const Partitions& lefts, const Partitions& rights, Product product,
               ResponseSpace& space, Products& products) {
  product.pairing = static_cast<int>(products.all.size());
  for (std::size_t left = 0; left < lefts.events.size(); ++left) {
    for (std::size_t right = 0; right < rights.events.size(); ++right) {
      product.left = space.number(lefts.events[left]);
      product.right = space.number(rights.events[right]);
      product.joint = space.number(*conjoin(lefts.events[left], rights.events[right]));
      product.is_implied = product.odds == 1 && (lefts.ends_at(left) || rights.ends_at(right));
      products.all.push_back(product);
    }
  }
}

/// Pairs of outcomes that can occur in one world. Effects are sums of such products, so branching
/// on their few factors closes a gap sooner than branching on whole types.
void add_outcome_pairs(const Partitions& lefts, const Partitions& rights, bool implied,
                       ResponseSpace& space, Products& products) {
  const VariableSet shared = intersect(lefts.variables, rights.variables);
  std::vector<std::pair<std::size_t, std::size_t>> agreeing;
  for (std::size_t left = 0; left < lefts.events.size(); ++left) {
    for (std::size_t right = 0; right < rights.events.size(); ++right) {
      const auto agree = [&](int variable) {
        return lefts.values[left][variable] == rights.values[right][variable];
      };
      if (std::ranges::all_of(shared, agree)) {
        agreeing.emplace_back(left, right);
      }
    }
    if (static_cast<double>(agreeing.size()) > max_branching_pairs) {
      return;
    }
  }
  const int pairing = static_cast<int>(products.all.size());
  for (const auto& [left, right] : agreeing) {
    products.all.push_back(
        {.left = space.number(lefts.events[left]),
         .right = space.number(rights.events[right]),
         .joint = space.number(*conjoin(lefts.events[left], rights.events[right])),
         .branches = true,
         .pairing = pairing,
         .is_implied = implied});
  }
}

/// Whole types where they are few, and linear rows wherever the data fix one side's events.
void add_independence(Side one, Side other, ResponseSpace& space, Products& products) {
  const auto has_room = [&](double count, double limit) {
    return static_cast<double>(products.all.size()) + count <= limit;
  };
  if (other.is_observed()) {
    std::swap(one, other);
  }
  const bool whole = one.types && other.types &&
                     has_room(pairs(*one.types, *other.types),
                              one.is_observed() ? max_type_pairs : max_branching_pairs);
  products.sufficient = products.sufficient && whole;
  products.is_whole_and_linear &= whole && one.is_observed();
  if (whole) {
    add_pairs(*one.types, *other.types, {.branches = true}, space, products);
  }
  const auto add_linear = [&](const Side& seen, const Side& rest) {
    if (rest.types && has_room(pairs(seen.observable, *rest.types), max_type_pairs)) {
      add_pairs(seen.observable, *rest.types, {}, space, products);
    } else if (has_room(pairs(seen.observable, rest.outcomes), max_type_pairs)) {
      add_pairs(seen.observable, rest.outcomes, {}, space, products);
    }
  };
  if (!whole || !one.is_observed()) {
    add_linear(one, other);
    add_linear(other, one);
  }
  if (one.observable.variables != one.outcomes.variables &&
      other.observable.variables != other.outcomes.variables && has_room(0, max_type_pairs)) {
    add_outcome_pairs(one.outcomes, other.outcomes, whole, space, products);
  }
}

/// The events within which a member's odds of its higher level are limited, each with that level.
struct Exposure {
  Event given;
  Literal treated;
  auto operator<=>(const Exposure&) const = default;
};

/// Where earlier members share its hidden causes, only the response that a unit shows is limited.
std::set<Exposure> exposures_of(const Block& block, int member, bool is_first) {
  std::set<Exposure> exposures;
  for (const Block::Branch& branch : block.branches()) {
    if (branch.member == member) {
      exposures.insert({.given = is_first ? Event{} : block.event(branch.parent),
                        .treated = {.entry = block.entry(member, branch.values), .level = 1}});
    }
  }
  return exposures;
}

/// Each exposure with each event of the other members that can occur in it.
std::vector<std::pair<Exposure, Event>> exposed_groups(const std::set<Exposure>& exposures,
                                                       const Partitions& others) {
  std::vector<std::pair<Exposure, Event>> groups;
  for (const Exposure& exposure : exposures) {
    for (const Event& event : others.events) {
      const std::optional<Event> group = conjoin(exposure.given, event);
      if (group && static_cast<double>(groups.size()) <= max_type_pairs) {
        groups.emplace_back(exposure, *group);
      }
    }
  }
  return groups;
}

/// The hidden causes may as well be the other members' response types, so the limit holds given
/// each of those. It is stated about the odds given the parents. The odds given a larger pillow lie
/// within the same limits, so about them its square holds.
void add_confounding(const Problem& problem, const CodedSample& data, const Layout& layout,
                     int member, Block& block, Products& products) {
  const VariableSet others = subtract(sorted(layout.block), {member});
  const bool has_plain_pillow = layout.pillows[member] == layout.diagram.parents[member];
  const bool is_first = has_plain_pillow && intersect(layout.pillows[member], others).empty();
  const std::set<Exposure> exposures = exposures_of(block, member, is_first);
  const Side side(data, layout, block, others);
  auto groups = exposed_groups(exposures, side.types.value_or(side.outcomes));
  const bool is_whole = side.types && static_cast<double>(groups.size()) <= max_type_pairs;
  if (!is_whole) {
    groups = exposed_groups(exposures, side.outcomes);
  }
  check_size(static_cast<double>(groups.size()), max_type_pairs, "rows to honour confounding");
  products.limit_is_sufficient &= is_first && is_whole && !problem.variable(member).has_missing();
  const int pairing = static_cast<int>(products.all.size());
  ResponseSpace& space = block.space();
  for (const auto& [exposure, group] : groups) {
    products.all.push_back(
        {.left = space.number(*conjoin(exposure.given, {exposure.treated})),
         .right = space.number(group),
         .joint = space.number(*conjoin(group, {exposure.treated})),
         .odds = std::pow(confounding_limit(problem, member), has_plain_pillow ? 1 : 2),
         .pairing = pairing,
         .limited = exposure.treated.entry,
         .given = space.number(exposure.given)});
  }
}

/// The limits on a product's left mass as a share of the given event's.
Interval left_share(const Product& product, const std::vector<Interval>& box) {
  const Interval& left = box[product.left];
  const Interval& given = box[product.given];
  if (product.given == 0) {
    return left;
  }
  return given.low < least_given
             ? Interval{.low = 0, .high = 1}
             : Interval{.low = left.low / given.high, .high = std::min(left.high / given.low, 1.0)};
}

}  // namespace

bool Product::is_left_fixed(const std::vector<Interval>& box) const {
  return is_fixed(left_share(*this, box));
}

double Product::residual(const std::vector<double>& masses) const {
  if (masses[given] < least_given) {
    return 0;
  }
  const double at = masses[left] / masses[given];
  return std::max(masses[joint] - (shifted(at, odds) * masses[right]),
                  (shifted(at, 1 / odds) * masses[right]) - masses[joint]);
}

void Product::relax(const std::vector<Interval>& box, std::vector<Row>& rows) const {
  const auto add = [&](double per_right, double per_left, Interval limits) {
    rows.push_back(
        {.events = {{joint, 1}, {right, -per_right}, {left, -per_left}}, .limits = limits});
  };
  const Interval one = left_share(*this, box);
  const Interval& other = box[right];
  if (is_fixed(one) && odds == 1 && one.width() < 1e-10) {
    add(one.low, 0, {.low = 0, .high = 0});
  } else if (is_fixed(one)) {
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
    const double at = masses[left] / masses[given];
    const double slope =
        masses[right] / masses[given] * factor / std::pow(1 + ((factor - 1) * at), 2);
    rows.push_back(
        {.events = {{joint, 1}, {right, -shifted(at, factor)}, {left, -slope}, {given, slope * at}},
         .limits = {.low = below, .high = above}});
  };
  if (is_implied || masses[given] < least_given) {
    return;
  }
  if (odds == 1) {
    tangent(1, 0, 0);
  } else {
    tangent(1 / odds, 0, infinity);
    tangent(odds, -infinity, 0);
  }
}

Products make_products(const Problem& problem, const CodedSample& data, const Layout& layout,
                       Block& block) {
  const std::vector<VariableSet> causes = causes_within(layout);
  Products products{
      .all = {},
      .sufficient = is_nested(causes, layout.block) && causes.size() <= max_split_causes,
      .is_whole_and_linear = causes.size() <= max_split_causes};
  for (const auto& [one, other] : independent_sides(causes, sorted(layout.block))) {
    add_independence(Side(data, layout, block, one), Side(data, layout, block, other),
                     block.space(), products);
  }
  for (const int member : layout.block) {
    if (std::isfinite(confounding_limit(problem, member)) && layout.block.size() > 1) {
      add_confounding(problem, data, layout, member, block, products);
      products.limit_is_sufficient &= std::ranges::all_of(
          causes, [&](const VariableSet& cause) { return contains(cause, member); });
    }
  }
  return products;
}

}  // namespace acebound::exact
