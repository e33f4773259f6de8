#include "exact/nearest.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

namespace acebound::exact {
namespace {

/// The solver cannot tell a smaller deviance per observation from 0.
constexpr double deviance_precision = 1e-9;
/// Deviances are small, and the solver's tolerances are absolute.
constexpr double cost_scale = 100;
constexpr double least_ratio = 1e-6;
constexpr int product_starts = 4;

double cell_deviance(const Cell& cell, double mass) {
  if (cell.share == 0) {
    return 0;
  }
  const double ratio = std::max(mass / cell.target, least_ratio);
  if (cell.partial) {
    return ratio < 1 ? 2 * cell.share * (ratio - 1 - std::log(ratio)) : 0;
  }
  return -2 * cell.share * std::log(ratio);
}

/// Appends a cell's deviance as line segments, which are shortest about `centre`.
void add_segments(const Cell& cell, double centre, double step, std::vector<Row>& rows,
                  std::vector<LpColumn>& segments) {
  const int row = static_cast<int>(rows.size());
  centre = std::max(centre, cell.target * least_ratio);
  rows.push_back({.events = {{.index = cell.event, .value = 1}}, .limits = {.low = centre}});
  for (const double side : {-1.0, 1.0}) {
    double from = centre;
    for (double reach = step; side < 0 ? from > 0 : from < 1; reach *= 4) {
      const double to =
          reach > 4 ? std::max(side, 0.0) : std::min(centre * std::exp(side * reach), 1.0);
      const double length = std::abs(to - from);
      const double rise = cell_deviance(cell, to) - cell_deviance(cell, from);
      segments.push_back({.entries = {{.index = row, .value = -side}},
                          .cost = cost_scale * rise / length,
                          .upper = length});
      from = to;
    }
  }
}

/// The program whose optimum is the most likely model, with the likelihood drawn finely about
/// `masses`, or about the data if there are none.
std::pair<std::vector<Row>, std::vector<LpColumn>> likelihood_program(
    const std::vector<Cell>& cells, const std::vector<double>& masses, double step) {
  std::pair<std::vector<Row>, std::vector<LpColumn>> program;
  for (const Cell& cell : cells) {
    if (cell.share > 0) {
      add_segments(cell, masses.empty() ? cell.target : masses[cell.event], step, program.first,
                   program.second);
    }
  }
  return program;
}

Mixture most_likely(const std::vector<Cell>& cells, bool rough, Master& master) {
  Mixture best;
  double step = 1.0 / 32;
  for (int round = 0; round < (rough ? 1 : 14); ++round, step /= 2) {
    const auto [rows, segments] = likelihood_program(cells, best.masses, step);
    best = master.minimise(rows, {}, segments);
    if (!best.feasible) {
      solver_failed();
    }
  }
  return best;
}

/// Newton steps in a shrinking region, to a locally most likely model that obeys the products.
std::vector<double> most_likely_with(const std::vector<Product>& products,
                                     const std::vector<Cell>& cells, std::vector<double> masses,
                                     bool rough, Master& master) {
  double radius = 1;
  for (int round = 0; round < 16; ++round, radius /= 2) {
    auto [rows, segments] =
        likelihood_program(cells, round == 0 ? std::vector<double>{} : masses, radius / 64);
    for (const Product& product : products) {
      product.linearise(masses, rows);
    }
    for (const int factor : factors_of(products)) {
      rows.push_back({.events = {{.index = factor, .value = 1}},
                      .limits = {.low = masses[factor] - radius, .high = masses[factor] + radius}});
    }
    Mixture next = master.minimise(rows, {}, segments);
    if (!next.feasible) {
      return {};
    }
    masses = std::move(next.masses);
    const auto obeyed = [&](const Product& product) { return product.residual(masses) < 1e-10; };
    if (rough && std::ranges::all_of(products, obeyed)) {
      break;
    }
  }
  return masses;
}

/// The best of a few local fits, each started from another corner of the merged model.
std::vector<double> best_local_fit(const std::vector<Product>& products, const StratumLaw& merged,
                                   const std::vector<Cell>& cells, bool rough, Master& master) {
  std::mt19937 random(1);
  std::vector<double> best;
  for (int start = 0; start < (rough ? 1 : product_starts) && !master.is_spent(); ++start) {
    std::vector<double> costs(master.events());
    for (const int factor : factors_of(products)) {
      costs[factor] = static_cast<double>(random() % 1000) / 1000;
    }
    // The midpoint of two opposite corners keeps clear of the edges.
    std::vector<double> masses = master.minimise(merged.rows(), costs).masses;
    std::ranges::transform(costs, costs.begin(), std::negate{});
    const Mixture opposite = master.minimise(merged.rows(), costs);
    if (masses.empty() || !opposite.feasible) {
      continue;
    }
    std::ranges::transform(masses, opposite.masses, masses.begin(),
                           [](double one, double other) { return (one + other) / 2; });
    masses = most_likely_with(products, cells, std::move(masses), rough, master);
    if (!masses.empty() && (best.empty() || deviance(cells, masses) < deviance(cells, best))) {
      best = std::move(masses);
    }
  }
  return best;
}

/// The likelihood does not say which empty cell takes the mass that is left over, so those stay
/// free unless products need their masses.
void move_to(const std::vector<double>& masses, bool fix_empty_cells, std::vector<Cell>& cells) {
  for (Cell& cell : cells) {
    if (cell.partial) {
      cell.target = std::min(cell.target, masses[cell.event]);
    } else if (cell.share > 0 || fix_empty_cells) {
      cell.target = masses[cell.event];
    }
  }
}

Misfit broken_inequality(const std::vector<Cell>& cells, const Mixture& attempt) {
  Misfit misfit;
  std::size_t row = 0;
  for (const Cell& cell : cells) {
    if (const double weight = cell.target > 0 ? attempt.duals[row++] : 0; weight > 1e-9) {
      misfit.inequality.push_back({.index = cell.node, .value = weight});
      misfit.observed += weight * cell.target;
    }
  }
  misfit.limit = misfit.observed - attempt.bound;
  return misfit;
}

/// Imposes the products, and says whether a model may still fit.
bool may_fit(const std::vector<Product>& products, Master& master, StratumLaw& law) {
  if (!impose(products, master, law)) {
    return false;
  }
  StratumOptimum any = minimise_stratum(law, {}, Budget::brief(), false, master);
  if (any.obeys_products) {
    law.member = std::move(any.masses);
  }
  return any.bound < infinity && (any.obeys_products || !master.is_spent());
}

}  // namespace

double deviance(const std::vector<Cell>& cells, const std::vector<double>& masses) {
  double sum = 0;
  for (const Cell& cell : cells) {
    sum += cell_deviance(cell, masses[cell.event]);
  }
  return sum;
}

Misfit fit_stratum(const std::vector<Product>& products, bool rough, Master& master,
                   StratumLaw& law) {
  const std::vector<Cell> cells = law.cells;
  const auto observed = static_cast<double>(
      std::ranges::count_if(cells, [](const Cell& cell) { return cell.share > 0; }));
  Misfit misfit;
  if (const Mixture attempt = master.minimise(law.rows(), {}); !attempt.feasible) {
    if (!attempt.solved) {
      solver_failed();
    }
    misfit = broken_inequality(cells, attempt);
    const Mixture best = most_likely(cells, rough, master);
    misfit.deviance = deviance(cells, best.masses);
    misfit.degrees = std::max(observed + 1 - best.types, 1.0);
    move_to(best.masses, !products.empty(), law.cells);
  }
  if (!products.empty() && !may_fit(products, master, law)) {
    const StratumLaw merged{.cells = law.cells, .products = {}, .box = {}, .member = {}};
    law.member = best_local_fit(products, merged, cells, rough, master);
    if (!law.member.empty()) {
      misfit.deviance = deviance(cells, law.member);
      misfit.degrees = std::max(observed - 1, 1.0);
      move_to(law.member, true, law.cells);
    }
    if (law.member.empty() || !impose(products, master, law)) {
      law = merged;
    }
  }
  misfit.deviance = std::max(misfit.deviance - deviance_precision, 0.0);
  return misfit;
}

}  // namespace acebound::exact
