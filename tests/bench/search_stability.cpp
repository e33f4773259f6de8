// How far the adversarial bounds move under changes that should not matter, as a share of the
// allowance: 2% of their width or half a standard error, whichever is larger.
// Usage: bench_search_stability [SAMPLES [FAMILY]]

#include <print>
#include <string>

#include "plan/fit.h"
#include "support/designs.h"

using namespace acebound;
using namespace acebound::testing;

namespace {

struct Change {
  const char* name;
  Settings settings;
  double scale = 1;  ///< for every column but the treatment and the outcome
};

Effect search(const Design& design, NamedColumns table, const Change& change) {
  for (auto& [name, values] : table) {
    // A slope limit is in its parent's units.
    const bool has_units = std::ranges::any_of(design.assumptions, [&](const std::string& text) {
      return text.starts_with("slope(" + name);
    });
    const double scale = has_units ? std::copysign(1, change.scale) : change.scale;
    for (double& value : values) {
      value *= name == "X" || name == "Y" ? 1 : scale;
    }
  }
  Control control;
  return Fit(design.problem(table, change.settings), control)
      .answer(design.query(), control)
      .effects.at(0);
}

double share_of_allowance(const Effect& base, const Effect& moved) {
  const auto share = [&](double Interval::* end) {
    const double error = std::abs(base.confidence.*end - base.bounds.*end) / 1.96;
    return std::abs(moved.bounds.*end - base.bounds.*end) /
           std::max(0.02 * base.bounds.width(), error / 2);
  };
  return std::max(share(&Interval::low), share(&Interval::high));
}

}  // namespace

int main(int count, char** words) {
  const int samples = count > 1 ? std::stoi(words[1]) : 20;
  const std::vector<Change> changes = {{.name = "seed", .settings = {.seed = 2}},
                                       {.name = "double steps", .settings = {.max_steps = 800}},
                                       {.name = "double network", .settings = {.network_size = 2}},
                                       {.name = "rescale", .settings = {}, .scale = 1000},
                                       {.name = "reverse levels", .settings = {}, .scale = -1}};
  for (const Family& family : families()) {
    if (count > 2 && family.name != words[2]) {
      continue;
    }
    std::vector<int> within(changes.size());
    std::vector<double> worst(changes.size());
    for (int sample = 0; sample < samples; ++sample) {
      Dice dice(2000 + sample);
      const Design design = family.make(dice);
      const NamedColumns table = design.columns(5000, sample);
      const Effect base = search(design, table, {});
      for (std::size_t index = 0; index < changes.size(); ++index) {
        const double share = share_of_allowance(base, search(design, table, changes[index]));
        within[index] += share < 1 ? 1 : 0;
        worst[index] = std::max(worst[index], share);
      }
    }
    std::print("{:22}", family.name);
    for (std::size_t index = 0; index < changes.size(); ++index) {
      std::print("  {}: {} of {}, worst {:.2f}", changes[index].name, within[index], samples,
                 worst[index]);
    }
    std::println();
  }
}
