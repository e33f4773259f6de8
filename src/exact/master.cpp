#include "exact/master.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace acebound::exact {
namespace {

constexpr double price_tolerance = 1e-9;
/// Rows that miss by less than this in all are taken to hold.
constexpr double violation_tolerance = 2e-8;
constexpr double negligible = 1e-13;

constexpr std::size_t max_links_per_event = 4;
constexpr double max_compact_work = 6e4;
/// The work that a program with products may do once it has begun.
constexpr double least_product_work = 5e4;
constexpr std::size_t max_bases = 64;
constexpr std::size_t max_remembered_events = 100;
constexpr std::size_t max_remembered = 2000;

/// All the numbers of a program whose rows have one event each.
std::vector<double> key_of(const std::vector<Row>& rows, const std::vector<double>& costs,
                           const std::vector<LpColumn>& extras) {
  std::vector<double> key{static_cast<double>(costs.size()), static_cast<double>(rows.size())};
  key.insert(key.end(), costs.begin(), costs.end());
  for (const Row& row : rows) {
    for (const Term& term : row.events) {
      key.insert(key.end(), {static_cast<double>(term.index), term.value});
    }
    key.insert(key.end(), {row.limits.low, row.limits.high});
  }
  for (const LpColumn& extra : extras) {
    key.insert(key.end(), {static_cast<double>(extra.entries.size()), extra.cost, extra.upper});
    for (const Term& term : extra.entries) {
      key.insert(key.end(), {static_cast<double>(term.index), term.value});
    }
  }
  return key;
}

}  // namespace

Master::Master(const ResponseSpace& space, Control& control, Ledger& ledger)
    : space_(&space), control_(&control), ledger_(&ledger), pricer_(space) {
  if (const std::size_t links = pricer_.links();
      links > 0 && links <= max_links_per_event * events() && pricer_.work() <= max_compact_work) {
    links_ = links;
    for (PartialType& part : pricer_.partial_types()) {
      pool_.push_back({std::move(part)});
    }
    return;
  }
  for (const PricedType& type : pricer_.cheapest(std::vector<double>(space.events().size()), 32)) {
    static_cast<void>(remember(type.levels));
  }
}

double Master::expected_work(double rows) const {
  if (links_ > 0) {
    return 100 + ((rows + static_cast<double>(links_)) * static_cast<double>(pool_.size()) / 20);
  }
  return 100 + (std::pow(rows, 3) / 50) + (rows * pricer_.work() / 2000);
}

bool Master::remember(const std::vector<int>& levels) {
  Type type{{}, solves_};
  const auto holds = [&](const Literal& literal) { return levels[literal.entry] == literal.level; };
  for (int event = 0; event < std::ssize(space_->events()); ++event) {
    if (std::ranges::all_of(space_->events()[event], holds)) {
      type.events.push_back(event);
    }
  }
  const bool is_new = known_.insert(type.events).second;
  if (is_new) {
    pool_.push_back(std::move(type));
  }
  return is_new;
}

void Master::prune(std::size_t rows) {
  const std::size_t kept = (3 * rows) + 64;
  if (links_ > 0 || pool_.size() <= 2 * kept) {
    return;
  }
  std::ranges::stable_sort(pool_, std::greater{}, &Type::last_used);
  for (; pool_.size() > kept; pool_.pop_back()) {
    known_.erase(pool_.back().events);
  }
  bases_.clear();
}

double Master::cost_of(const Type& type) const {
  double cost = 0;
  for (const int event : type.events) {
    cost += costs_[event];
  }
  return cost;
}

LpColumn Master::column_of(const Type& type) {
  LpColumn column{.entries = {}, .cost = cost_of(type)};
  for (const int event : type.events) {
    for (const Term& term : rows_of_event_[event]) {
      scratch_[term.index] += term.value;
    }
  }
  for (int row = 0; row < std::ssize(scratch_); ++row) {
    if (const double value = std::exchange(scratch_[row], 0); std::abs(value) > negligible) {
      column.entries.push_back({.index = row, .value = value});
    }
  }
  for (const Term& link : type.links) {
    column.entries.push_back(
        {.index = static_cast<int>(scratch_.size()) + link.index, .value = link.value});
  }
  return column;
}

void Master::load(const std::vector<Row>& rows, const std::vector<LpColumn>& extras) {
  prune(rows.size());
  rows_of_event_.assign(space_->events().size(), {});
  std::vector<Interval> limits;
  std::vector<LpColumn> columns = extras;
  for (int index = 0; index < std::ssize(rows); ++index) {
    const Row& row = rows[index];
    limits.push_back(row.limits);
    for (const Term& term : row.events) {
      rows_of_event_[term.index].push_back({.index = index, .value = term.value});
    }
    if (std::isfinite(row.limits.low)) {
      columns.push_back({.entries = {{.index = index, .value = 1}}, .upper = 0});
    }
    if (std::isfinite(row.limits.high)) {
      columns.push_back({.entries = {{.index = index, .value = -1}}, .upper = 0});
    }
  }
  rows_of_event_.front().push_back({.index = static_cast<int>(rows.size()), .value = 1});
  limits.push_back({.low = 1, .high = 1});
  scratch_.assign(limits.size(), 0);
  limits.resize(limits.size() + links_, {.low = 0, .high = 0});

  first_slack_ = extras.size();
  first_type_ = columns.size();
  for (const Type& type : pool_) {
    columns.push_back(column_of(type));
  }
  program_.load(limits, columns, bases_[{scratch_.size(), first_type_}]);
}

void Master::set_costs(const std::vector<double>& costs, const std::vector<LpColumn>& extras) {
  costs_ = costs;
  costs_.resize(space_->events().size());
  for (std::size_t column = 0; column < first_slack_; ++column) {
    program_.set_cost(column, extras.empty() ? 0 : extras[column].cost);
  }
  for (std::size_t type = 0; type < pool_.size(); ++type) {
    program_.set_cost(first_type_ + type, cost_of(pool_[type]));
  }
}

/// Adds types until none helps or the minimum is known to lie outside `enough`. Since the masses
/// sum to 1, the objective plus the lowest price is a bound whatever the duals are.
std::optional<double> Master::generate(const Interval& enough) {
  best_bound_ = -infinity;
  while (work() < work_limit_) {
    control_->checkpoint();
    if (links_ > 0 || program_.objective() <= enough.low) {
      return program_.objective();
    }
    ++rounds_;
    std::vector<double> weights = costs_;
    const std::span<const double> duals = program_.duals();
    for (std::size_t event = 0; event < weights.size(); ++event) {
      for (const Term& term : rows_of_event_[event]) {
        weights[event] -= duals[term.index] * term.value;
      }
    }
    const std::vector<PricedType> found = pricer_.cheapest(weights, 16 + (duals.size() / 2));
    const double bound = program_.objective() + std::min(found.front().price, 0.0);
    best_bound_ = std::max(best_bound_, bound);
    std::vector<LpColumn> columns;
    for (const PricedType& type : found) {
      if (bound <= enough.high && type.price < -price_tolerance && remember(type.levels)) {
        columns.push_back(column_of(pool_.back()));
      }
    }
    if (columns.empty()) {
      return bound;
    }
    program_.add_columns(columns);
    if (!solve()) {
      break;
    }
  }
  return std::nullopt;
}

/// Slacks stay where they are at no cost, so that no penalty leaks into the duals.
bool Master::solve_within(const std::vector<double>& slacks, double room) {
  for (std::size_t slack = first_slack_; slack < first_type_; ++slack) {
    program_.set_cost(slack, 0);
    program_.set_upper(slack, std::max(slacks[slack], 0.0) + room);
  }
  return solve();
}

Mixture Master::minimise(const std::vector<Row>& rows, const std::vector<double>& costs,
                         const std::vector<LpColumn>& extras) {
  ++solves_;
  const bool has_products =
      std::ranges::any_of(rows, [](const Row& row) { return row.events.size() > 1; });
  if (has_products && is_spent()) {
    return {};
  }
  std::vector<double> key;
  if (!has_products && events() <= max_remembered_events) {
    key = key_of(rows, costs, extras);
    if (const auto known = solved_.find(key); known != solved_.end()) {
      ledger_->charge_essential(1);
      return known->second;
    }
  }
  const double start = work();
  work_limit_ = start + (has_products ? std::max(ledger_->stage_left(), least_product_work)
                                      : ledger_->essential_left());
  Mixture result = solve_phases(rows, costs, extras, has_products);
  if (has_products) {
    ledger_->charge(work() - start);
  } else {
    ledger_->charge_essential(work() - start);
  }
  if (result.solved && !key.empty() && solved_.size() < max_remembered) {
    solved_.emplace(std::move(key), result);
  }
  return result;
}

/// Finds a feasible distribution first, unless the pool holds one.
Mixture Master::solve_phases(const std::vector<Row>& rows, const std::vector<double>& costs,
                             const std::vector<LpColumn>& extras, bool has_products) {
  costs_ = costs;
  costs_.resize(space_->events().size());
  load(rows, extras);
  if (!solve()) {
    set_costs({}, {});
    for (std::size_t slack = first_slack_; slack < first_type_; ++slack) {
      program_.set_cost(slack, 1);
      program_.set_upper(slack, infinity);
    }
    // Plain rows are solved to the end, which gives the neatest broken inequality.
    const Interval enough{.low = negligible, .high = has_products ? violation_tolerance : infinity};
    const std::optional<double> violation = solve() ? generate(enough) : std::nullopt;
    if (!violation || *violation > violation_tolerance) {
      return mixture(false, violation);
    }
    const std::vector<double> values(program_.values().begin(), program_.values().end());
    set_costs(costs, extras);
    if (!solve_within(values, 0) && !solve_within(values, violation_tolerance)) {
      return {};
    }
  }
  return mixture(true, generate({.low = costs.empty() && extras.empty() ? 0 : -infinity}));
}

Mixture Master::mixture(bool feasible, std::optional<double> bound) {
  if (!bound) {
    return {.bound = feasible ? best_bound_ : -infinity, .masses = {}, .duals = {}};
  }
  if (bases_.size() > max_bases) {
    bases_.clear();
  }
  bases_[{scratch_.size(), first_type_}] = program_.basis();
  Mixture result{
      .solved = true,
      .feasible = feasible,
      .bound = *bound,
      .masses = std::vector<double>(space_->events().size()),
      .duals = {program_.duals().begin(), program_.duals().begin() + std::ssize(scratch_) - 1}};
  const std::span<const double> shares = program_.values().subspan(first_type_);
  for (std::size_t type = 0; type < pool_.size(); ++type) {
    if (shares[type] > negligible) {
      pool_[type].last_used = solves_ + 1;
      result.types += shares[type] > price_tolerance ? 1 : 0;
      for (const int event : pool_[type].events) {
        result.masses[event] += shares[type];
      }
    }
  }
  result.types = std::max(result.types - static_cast<int>(links_), 1);
  return result;
}

}  // namespace acebound::exact
