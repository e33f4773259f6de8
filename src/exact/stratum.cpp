#include "exact/stratum.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <set>
#include <utility>

namespace acebound::exact {
namespace {

constexpr double brief_work = 2e4;
/// A node's factors are tightened in turn until one keeps more than this share of its width.
constexpr double idle_share = 0.8;
constexpr double residual_tolerance = 1e-7;
/// As a share of the largest cost.
constexpr double gap_tolerance = 2e-6;
/// Keeps the open nodes within some tens of megabytes.
constexpr std::size_t max_open_limits = 4'000'000;

double dot(const std::vector<double>& costs, const std::vector<double>& masses) {
  return std::inner_product(costs.begin(), costs.end(), masses.begin(), 0.0);
}

std::vector<Row> relaxed_rows(const StratumLaw& law, const std::vector<Interval>& box) {
  std::vector<Row> rows = law.rows();
  for (const Product& product : law.products) {
    product.relax(box, rows);
  }
  return rows;
}

std::vector<Row> tangent_rows(const StratumLaw& law, const std::vector<double>& masses) {
  std::vector<Row> rows = law.rows();
  for (const Product& product : law.products) {
    product.linearise(masses, rows);
  }
  return rows;
}

/// The proved limits on one event's mass; crossed if no distribution obeys the rows.
Interval mass_limits(const std::vector<Row>& rows, int event, Master& master) {
  std::vector<double> costs(event + 1);
  costs.back() = 1;
  const Mixture least = master.minimise(rows, costs);
  costs.back() = -1;
  const Mixture most = master.minimise(rows, costs);
  if (!least.solved || !most.solved) {
    return {.low = 0, .high = 1};
  }
  if (!least.feasible || !most.feasible) {
    return {.low = 1, .high = 0};
  }
  return {.low = std::clamp(std::min(least.bound, -most.bound), 0.0, 1.0),
          .high = std::clamp(std::max(least.bound, -most.bound), 0.0, 1.0)};
}

/// Leaves out those that would be bilinear without branching, and those that others imply.
std::vector<Product> usable_products(std::vector<Product> products,
                                     const std::vector<Interval>& box) {
  std::set<int> unfixed;
  for (const Product& product : products) {
    if (!product.is_left_fixed(box)) {
      unfixed.insert(product.pairing);
    }
  }
  std::erase_if(products, [&](const Product& product) {
    return unfixed.contains(product.pairing) ? !product.branches && !product.is_left_fixed(box)
                                             : product.is_implied;
  });
  return products;
}

/// Best-first branch and bound on the masses of the products' factors.
class Search {
 public:
  Search(const StratumLaw& law, const std::vector<double>& costs, Master& master)
      : law_(&law), costs_(&costs), master_(&master), factors_(factors_of(law.products)) {}

  StratumOptimum run(const Budget& budget) {
    const double end = budget.end(*master_);
    if (!law_->member.empty()) {
      offer(law_->member);
    }
    std::vector<Interval> box = law_->box;
    const Mixture merged = law_->is_linear() ? Mixture{} : master_->minimise(law_->rows(), *costs_);
    open(box, merged.feasible ? merged.bound : -infinity);
    if (result_.masses.empty()) {
      result_.masses = merged.masses;
    }
    const double unbranched = proved();

    while (!open_.empty() && open_.begin()->first < best_ - gap_tolerance &&
           master_->work() < end && !master_->is_spent() &&
           open_.size() * factors_.size() < max_open_limits) {
      const auto node = open_.extract(open_.begin());
      for (std::size_t factor = 0; factor < factors_.size(); ++factor) {
        box[factors_[factor]] = node.mapped().limits[factor];
      }
      if (tighten(node.mapped().suspects, box)) {
        split(box, node.mapped(), node.key());
      }
    }
    // If noise has left no model at all, branching raises the bound without end.
    result_.bound = result_.obeys_products || costs_->empty() ? proved() : unbranched;
    return result_;
  }

 private:
  struct Node {
    std::vector<Interval> limits;  ///< one for each factor
    std::vector<int> suspects;  ///< the factors that cost the bound most; the first is branched on
    double at = 0;
  };

  [[nodiscard]] double proved() const {
    return std::min({best_, closed_, open_.empty() ? infinity : open_.begin()->first});
  }

  [[nodiscard]] double residual(const std::vector<double>& masses) const {
    double worst = 0;
    for (const Product& product : law_->products) {
      worst = std::max(worst, product.branches ? product.residual(masses) : 0);
    }
    return worst;
  }

  /// Keeps masses that obey the products if they are the best so far, and says whether they obey.
  bool offer(const std::vector<double>& masses) {
    const bool obeys = residual(masses) <= residual_tolerance;
    if (const double value = dot(*costs_, masses); obeys && value < best_) {
      best_ = value;
      result_.masses = masses;
      result_.obeys_products = true;
    }
    return obeys;
  }

  /// Newton steps towards a true model, in a shrinking region.
  void polish(std::vector<double> masses, const std::vector<Interval>& box) {
    double radius = 0;
    for (const int factor : factors_) {
      radius = std::max(radius, box[factor].width());
    }
    for (int step = 0; step < 12; ++step, radius *= 0.4) {
      std::vector<Row> rows = tangent_rows(*law_, masses);
      for (const int factor : factors_) {
        rows.push_back(
            {.events = {{.index = factor, .value = 1}},
             .limits = {.low = masses[factor] - radius, .high = masses[factor] + radius}});
      }
      Mixture next = master_->minimise(rows, *costs_);
      if (!next.feasible || (offer(next.masses) && next.bound >= dot(*costs_, masses) - 1e-9)) {
        return;
      }
      masses = std::move(next.masses);
    }
  }

  void open(const std::vector<Interval>& box, double parent_bound) {
    std::vector<Row> rows = law_->rows();
    std::vector<std::size_t> ends{rows.size()};  // of each product's rows
    for (const Product& product : law_->products) {
      product.relax(box, rows);
      ends.push_back(rows.size());
    }
    const Mixture relaxed = master_->minimise(rows, *costs_);
    if (!relaxed.feasible) {
      closed_ = relaxed.solved ? closed_ : std::min(closed_, std::max(parent_bound, relaxed.bound));
      return;
    }
    const double bound = std::max(relaxed.bound, parent_bound);
    if (result_.masses.empty()) {
      result_.masses = relaxed.masses;
    }
    const bool obeys = offer(relaxed.masses);
    // Polishing is dear, so it grows rarer as the search goes on.
    if (!obeys && bound < best_ - gap_tolerance && ++opened_ >= next_polish_) {
      next_polish_ = opened_ + 1 + (opened_ / 4);
      polish(relaxed.masses, box);
    }
    if (obeys || bound >= best_ - gap_tolerance) {
      closed_ = std::min(closed_, bound);
      return;
    }
    Node node{.limits = {}, .suspects = suspects(relaxed, ends, box)};
    node.at = relaxed.masses[node.suspects.front()];
    for (const int factor : factors_) {
      node.limits.push_back(box[factor]);
    }
    open_.emplace(bound, std::move(node));
  }

  /// The factors with the most room in the products whose residuals cost the bound most.
  [[nodiscard]] std::vector<int> suspects(const Mixture& relaxed,
                                          const std::vector<std::size_t>& ends,
                                          const std::vector<Interval>& box) const {
    std::vector<double> blame(box.size());
    for (std::size_t index = 0; index < law_->products.size(); ++index) {
      if (const Product& product = law_->products[index]; product.branches) {
        double price = 1e-3;
        for (std::size_t row = ends[index]; row < ends[index + 1]; ++row) {
          price += std::abs(relaxed.duals[row]);
        }
        const double residual = price * product.residual(relaxed.masses);
        blame[product.left] += residual * box[product.left].width();
        blame[product.right] += residual * box[product.right].width();
      }
    }
    std::vector<int> worst = factors_;
    std::ranges::stable_sort(worst, std::greater{}, [&](int factor) { return blame[factor]; });
    return worst;
  }

  /// Shrinks these factors' limits to what could still beat the best model; false if nothing can.
  bool tighten(const std::vector<int>& factors, std::vector<Interval>& box) {
    Row better{.events = {}, .limits = {.high = best_ - gap_tolerance}};
    for (int event = 0; event < std::ssize(*costs_); ++event) {
      if ((*costs_)[event] != 0) {
        better.events.push_back({.index = event, .value = (*costs_)[event]});
      }
    }
    closed_ = std::min(closed_, better.limits.high);
    for (const int factor : factors) {
      std::vector<Row> rows = relaxed_rows(*law_, box);
      rows.push_back(better);
      const double before = box[factor].width();
      box[factor] = box[factor].within(mass_limits(rows, factor, *master_));
      if (box[factor].width() < 0) {
        return false;
      }
      if (box[factor].width() >= idle_share * before) {
        break;
      }
    }
    return true;
  }

  void split(std::vector<Interval>& box, const Node& node, double bound) {
    Interval& limits = box[node.suspects.front()];
    const Interval whole = limits;
    const double at = std::midpoint(std::clamp(node.at, whole.low, whole.high),
                                    std::midpoint(whole.low, whole.high));
    limits = {.low = whole.low, .high = at};
    open(box, bound);
    limits = {.low = at, .high = whole.high};
    open(box, bound);
  }

  const StratumLaw* law_;
  const std::vector<double>* costs_;
  Master* master_;
  std::vector<int> factors_;
  std::multimap<double, Node> open_;
  StratumOptimum result_;
  double best_ = infinity;
  double closed_ = infinity;
  int opened_ = 0;
  int next_polish_ = 0;
};

void read_slopes(const StratumLaw& law, const Mixture& mixture, StratumOptimum& optimum) {
  std::size_t row = 0;
  for (const Cell& cell : law.cells) {
    if (cell.target > 0) {
      optimum.slopes.push_back({.index = cell.node, .value = mixture.duals[row]});
      optimum.level -= mixture.duals[row++] * cell.target;
    }
  }
}

/// At an optimum, the duals of the linearised program are the minimum's derivatives.
void add_slopes(const StratumLaw& law, const std::vector<double>& costs, Master& master,
                StratumOptimum& optimum) {
  if (optimum.obeys_products) {
    if (const Mixture tangent = master.minimise(tangent_rows(law, optimum.masses), costs);
        tangent.feasible) {
      optimum.level = dot(costs, optimum.masses);
      read_slopes(law, tangent, optimum);
      return;
    }
  }
  const Mixture merged = master.minimise(law.rows(), costs);
  if (!merged.feasible) {
    solver_failed();
  }
  optimum.level = merged.bound;
  read_slopes(law, merged, optimum);
}

}  // namespace

std::vector<Row> StratumLaw::rows() const {
  std::vector<Row> found;
  for (const Cell& cell : cells) {
    if (cell.target > 0) {
      found.push_back(
          {.events = {{.index = cell.event, .value = 1}}, .limits = {.low = cell.target}});
    }
  }
  return found;
}

bool StratumLaw::is_linear() const {
  return std::ranges::all_of(products, [&](const Product& product) {
    return product.is_left_fixed(box) || is_fixed(box[product.right]);
  });
}

double Budget::end(const Master& master) const {
  return master.work() + std::max(brief_work, fraction * master.stage_left());
}

std::vector<int> factors_of(const std::vector<Product>& products) {
  std::set<int> factors;
  for (const Product& product : products) {
    factors.insert(product.left);
    if (product.given > 0) {
      factors.insert(product.given);
    }
    if (product.branches) {
      factors.insert(product.right);
    }
  }
  return {factors.begin(), factors.end()};
}

bool impose(const std::vector<Product>& products, Master& master, StratumLaw& law) {
  law.products.clear();
  law.box.assign(master.events(), {.low = 0, .high = 1});
  const auto tighten = [&](const auto& events, double end) {
    const std::vector<Row> rows = relaxed_rows(law, law.box);
    for (const int event : events) {
      if (!is_fixed(law.box[event]) && !master.is_spent() && master.work() < end) {
        law.box[event] = mass_limits(rows, event, master);
      }
    }
    law.products = usable_products(products, law.box);
    return std::ranges::none_of(law.box, [](const Interval& limits) { return limits.width() < 0; });
  };
  law.box.front() = {.low = 1, .high = 1};
  std::set<int> lefts;
  for (const Product& product : products) {
    lefts.insert({product.left, product.given});
  }
  // The second round gains from the products that the first made usable.
  return tighten(lefts, infinity) && !master.is_spent() &&
         (law.is_linear() || tighten(factors_of(law.products), Budget::brief().end(master)));
}

StratumOptimum minimise_stratum(const StratumLaw& law, std::vector<double> costs,
                                const Budget& budget, bool with_slopes, Master& master) {
  double scale = std::numeric_limits<double>::min();
  for (const double cost : costs) {
    scale = std::max(scale, std::abs(cost));
  }
  for (double& cost : costs) {
    cost /= scale;
  }
  StratumOptimum optimum;
  if (law.products.empty()) {
    Mixture best = master.minimise(law.rows(), costs);
    if (best.feasible) {
      optimum.bound = optimum.level = best.bound;
      read_slopes(law, best, optimum);
      optimum.masses = std::move(best.masses);
      optimum.obeys_products = true;
    }
  } else {
    optimum = Search(law, costs, master).run(budget);
    if (!costs.empty() && (!std::isfinite(optimum.bound) || optimum.masses.empty())) {
      // The law was fitted, so time has run out or rounding has emptied the program.
      const double proved = std::isfinite(optimum.bound) ? optimum.bound : -infinity;
      Mixture merged = master.minimise(law.rows(), costs);
      optimum = {.bound = merged.feasible ? std::max(merged.bound, proved) : infinity,
                 .masses = std::move(merged.masses),
                 .slopes = {}};
    }
    if (with_slopes) {
      add_slopes(law, costs, master, optimum);
    }
  }
  optimum.bound *= scale;
  optimum.level *= scale;
  for (Term& slope : optimum.slopes) {
    slope.value *= scale;
  }
  return optimum;
}

}  // namespace acebound::exact
