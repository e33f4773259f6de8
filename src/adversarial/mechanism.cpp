#include "adversarial/mechanism.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "adversarial/anchors.h"
#include "adversarial/grid.h"
#include "support/error.h"

namespace acebound::adversarial {
namespace {

constexpr double max_chosen_width = 200;
constexpr double max_width = 1500;
constexpr double rows_per_weight = 8;
/// Rows used to choose between architectures; the chosen one is fitted on all.
constexpr std::size_t max_selection_rows = 20000;
/// The usual rule of thumb for a first stage that is not weak (Staiger and Stock 1997).
constexpr double strong_first_stage = 10;
constexpr int residual_knots = 15;

struct Size {
  int knots;
  int product_knots;
  int order;
  bool all_products;
};
/// The first is a last resort for few rows; the second already lets the inputs' effect vary.
constexpr std::array<Size, 8> sizes = {{{0, 0, 2, false},
                                        {3, 0, 2, false},
                                        {7, 0, 2, false},
                                        {14, 0, 2, false},
                                        {7, 2, 2, false},
                                        {7, 2, 2, true},
                                        {14, 5, 2, true},
                                        {7, 2, 3, true}}};

class MechanismFitter {
 public:
  MechanismFitter(const Problem& problem, const Diagram& diagram, const Equation& equation,
                  Control& control)
      : problem_(&problem),
        equation_(&equation),
        control_(&control),
        network_size_(problem.settings.network_size),
        arguments_(unite(equation.inputs, equation.context)),
        is_linear_(equation.role == Role::shared &&
                   problem.assumptions.form(equation.variable) == EquationForm::linear) {
    for (const int variable : unite(arguments_, equation.instruments)) {
      spreads_.emplace(variable,
                       Spread(problem.variable(variable).values, problem.sample->weights));
    }
    base_.focus = equation.inputs;
    for (const int parent : diagram.parents[equation.variable]) {
      const std::optional<int> degree = problem.assumptions.degree(parent, equation.variable);
      // A confounded covariate also stands for the noise's mean, which need not be linear in it.
      const bool is_exact = contains(equation.inputs, parent) ||
                            diagram.separated({}, {parent}, {}, {equation.variable});
      if (equation.role == Role::shared && is_exact && (is_linear_ || degree)) {
        base_.degrees[parent] = is_linear_ ? 1 : *degree;
      }
    }
  }

  std::optional<Mechanism> run() const {
    Mechanism mechanism;
    const Variable& variable = problem_->variable(equation_->variable);
    const bool needs_law =
        equation_->role == Role::coupled ||
        (equation_->role == Role::frozen && equation_->variable != problem_->outcome);
    const Spread spread(variable.values, problem_->sample->weights);
    // Residuals would smear an atom, so such a variable's law is fitted on its own values.
    if (variable.is_discrete() || (needs_law && !spread.atoms().empty())) {
      mechanism.offsets = variable.is_discrete()
                              ? variable.levels
                              : spread.with_atoms(spread.knots(mediator_grid_size));
      mechanism.chances = least_squares(shares_of(variable.values, mechanism.offsets));
    } else {
      const bool is_confounded = equation_->role == Role::shared &&
                                 !std::ranges::includes(equation_->instruments, equation_->inputs);
      mechanism.centre = is_confounded ? instrumented() : least_squares(own_values());
      if (!mechanism.centre) {
        return std::nullopt;
      }
      if (needs_law) {
        add_residual_law(mechanism);
      }
    }
    for (const int input : equation_->inputs) {
      if (!is_table() && !base_.degrees.contains(input)) {
        mechanism.overlaps.emplace_back(*problem_, input, equation_->context, *control_);
      }
    }
    mechanism.is_parametric = is_parametric();
    mechanism.is_cramped = network_size_ < 1 && mechanism.uncertain().network().width() >
                                                    network_size_ * max_chosen_width;
    return mechanism;
  }

 private:
  /// A table has a weight for each cell, so an empty cell shows in its leverage.
  [[nodiscard]] bool is_table() const {
    return !is_linear_ && setting_count(*problem_, arguments_) <= 4 * max_chosen_width;
  }

  [[nodiscard]] bool is_parametric() const {
    return is_linear_ || std::ranges::all_of(
                             arguments_, [&](int other) { return base_.degrees.contains(other); });
  }

  [[nodiscard]] Targets own_values() const {
    return [sample = problem_->sample, variable = equation_->variable](std::span<const int> rows) {
      return gather(sample->variables[variable].values, rows).unsqueeze(1);
    };
  }

  static Targets shares_of(std::vector<double> values, std::vector<double> knots) {
    return [values = std::move(values), knots = std::move(knots)](std::span<const int> rows) {
      Eigen::MatrixXd shares = Eigen::MatrixXd::Zero(std::ssize(rows), std::ssize(knots));
      for (Eigen::Index index = 0; index < shares.rows(); ++index) {
        const KnotMix mix = mix_between(knots, values[rows[index]]);
        shares(index, mix.left) = 1 - mix.right_share;
        if (mix.right_share > 0) {
          shares(index, mix.left + 1) = mix.right_share;
        }
      }
      return to_tensor(shares);
    };
  }

  [[nodiscard]] Network network(const VariableSet& arguments, const Size& size) const {
    Architecture architecture = base_;
    architecture.knots = size.knots;
    architecture.product_knots = size.product_knots;
    architecture.order = is_linear_ ? 1 : size.order;
    architecture.all_products = size.all_products;
    return {*problem_, spreads_, arguments, architecture};
  }

  [[nodiscard]] std::shared_ptr<const Regression> fit(Network network, const Targets& targets,
                                                      std::span<const double> weights,
                                                      std::optional<Network> probes = {}) const {
    if (std::max(network.width(), probes ? probes->width() : 0) > max_width) {
      throw Error(ErrorKind::limit, "the equation of " +
                                        problem_->diagram.names[equation_->variable] +
                                        " needs more than 1,500 weights; merge rare levels of " +
                                        problem_->diagram.list(arguments_));
    }
    return std::make_shared<const Regression>(*problem_, unite(arguments_, equation_->instruments),
                                              std::move(network), std::move(probes), targets,
                                              weights, *control_);
  }

  /// The architectures that `size` observations can bear, each of another width.
  [[nodiscard]] std::vector<std::shared_ptr<const Regression>> fit_candidates(
      const Targets& targets, std::span<const double> weights, double size) const {
    std::vector<Size> candidates(sizes.begin() + 1,
                                 is_parametric() ? sizes.begin() + 2 : sizes.end());
    for (std::size_t index = 0, count = candidates.size(); network_size_ > 1 && index < count;
         ++index) {
      Size larger = candidates[index];
      larger.knots = static_cast<int>(network_size_ * larger.knots);
      larger.product_knots = static_cast<int>(network_size_ * larger.product_knots);
      candidates.push_back(larger);
    }
    std::vector<Network> networks;
    for (const Size& candidate : candidates) {
      Network trial = network(arguments_, candidate);
      const double widest =
          networks.empty() ? max_width : std::max(network_size_, 1.0) * max_chosen_width;
      if (trial.width() <= std::min({widest, max_width, size / rows_per_weight}) &&
          !std::ranges::contains(networks, trial.width(), &Network::width)) {
        networks.push_back(std::move(trial));
      }
    }
    std::vector<std::shared_ptr<const Regression>> fits(networks.size());
    control_->for_each(fits.size(), [&](std::size_t task) {
      const TensorScope scope(problem_->settings.device);
      const std::size_t index =
          fits.size() - 1 - task;  // the widest first, to share the work evenly
      fits[index] = fit(networks[index], targets, weights);
    });
    return fits;
  }

  /// A saturated table where that is small, else the architecture with the least generalised
  /// cross-validation error.
  [[nodiscard]] std::shared_ptr<const Regression> least_squares(const Targets& targets) const {
    const std::vector<double>& weights = problem_->sample->weights;
    if (is_table()) {
      return fit(network(arguments_, {0, 0, static_cast<int>(arguments_.size()), true}), targets,
                 weights);
    }
    const std::vector<double> thinned = thin(weights, max_selection_rows);
    const double size = problem_->sample->effective_size(thinned);
    std::shared_ptr<const Regression> best;
    double best_error = infinity;
    for (const std::shared_ptr<const Regression>& trial : fit_candidates(targets, thinned, size)) {
      const double error =
          trial->mean_squared_error() / std::pow(1 - (trial->network().width() / size), 2);
      if (error < best_error) {
        best = trial;
        best_error = error;
      }
    }
    if (best && weights.size() <= max_selection_rows) {
      return best;
    }
    return fit(best ? best->network() : network(arguments_, sizes.front()), targets, weights);
  }

  /// The plainest instruments that identify the function strongly. Failing that, a function of
  /// known form takes the plainest that identify it at all, and one of unknown form is given up.
  [[nodiscard]] std::shared_ptr<const Regression> instrumented() const {
    const Network shared = network(arguments_, sizes[1]);
    // Powers beyond the function's own would pass for weak instruments by noise alone.
    int needed = 1;
    for (const auto& [parent, degree] : base_.degrees) {
      needed = std::max(needed, degree);
    }
    std::shared_ptr<const Regression> best;
    for (const int degree : {1, 2, 3, 4, 6, 8}) {
      Architecture architecture = base_;
      architecture.focus = equation_->instruments;
      architecture.order = is_linear_ && degree == 1 ? 1 : 2;
      architecture.knots = sizes[1].knots;
      for (const int instrument : equation_->instruments) {
        if (!problem_->variable(instrument).is_discrete()) {
          architecture.degrees[instrument] = degree;
        }
      }
      Network probes(*problem_, spreads_, unite(equation_->instruments, equation_->context),
                     architecture);
      if (probes.width() < shared.width() || probes.width() > max_width) {
        continue;
      }
      const auto trial = fit(shared, own_values(), problem_->sample->weights, std::move(probes));
      if (trial->strength() >= strong_first_stage) {
        return trial;
      }
      if (!best && degree <= needed && trial->strength() > 1e-3) {
        best = trial;
      }
    }
    return is_parametric() ? best : nullptr;
  }

  void add_residual_law(Mechanism& mechanism) const {
    const std::vector<double>& weights = problem_->sample->weights;
    std::vector<double> residuals = mechanism.centre->residuals(*control_);
    mechanism.offsets = Spread(residuals, weights).knots(residual_knots);
    mechanism.chances = fit(mechanism.centre->network(),
                            shares_of(std::move(residuals), mechanism.offsets), weights);
  }

  const Problem* problem_;
  const Equation* equation_;
  Control* control_;
  double network_size_;
  VariableSet arguments_;
  bool is_linear_;
  std::map<int, Spread> spreads_;
  Architecture base_;
};

}  // namespace

std::optional<Mechanism> fit_mechanism(const Problem& problem, const Blueprint& blueprint,
                                       const Equation& equation, Control& control) {
  const TensorScope scope(problem.settings.device);
  return MechanismFitter(problem, blueprint.diagram, equation, control).run();
}

}  // namespace acebound::adversarial
