#include "adversarial/generator.h"

#include <algorithm>
#include <cmath>

#include "adversarial/forward.h"
#include "adversarial/mechanism.h"

namespace acebound::adversarial {
namespace {

/// Numbers held at once in the widest tensor of a batch.
constexpr double batch_cells = 4e5;
constexpr std::size_t probed_rows = 12;

template <typename Matrix>
void append_rows(Matrix& whole, const Matrix& part, Eigen::Index used) {
  if (used + part.rows() > whole.rows()) {
    whole.conservativeResize(2 * (used + part.rows()), part.cols());
  }
  whole.middleRows(used, part.rows()) = part;
}

}  // namespace

Generator::Generator(const Model& model, const Objective& objective, int knots, bool joint)
    : model_(&model),
      objective_(&objective),
      is_joint_(joint || !model.blueprint().separations.empty()) {
  for (std::size_t index = 0; index < model.blueprint().equations.size(); ++index) {
    if (model.blueprint().equations[index].is_searched()) {
      add_sites(index, knots);
    }
  }
}

std::vector<int> Generator::sites_of(const VariableSet& variables) const {
  std::vector<int> chosen;
  for (int site = 0; site < std::ssize(sites_); ++site) {
    if (contains(variables, sites_[site].variable)) {
      chosen.push_back(site);
    }
  }
  return chosen;
}

const Curves* Generator::curves(std::size_t equation) const {
  const auto found = curves_.find(equation);
  return found == curves_.end() ? nullptr : &found->second;
}

double Generator::candidate_count() const {
  double count = 1;
  for (std::size_t index = 0; index < sites_.size(); ++index) {
    const Site& site = sites_[index];
    std::size_t values = site.grid.size();
    for (const Ruler& ruler : site.rulers) {
      values += model_->problem().variable(site.variable).is_discrete() ? 0 : ruler.knots.size();
    }
    if (const Curves* shape = curves(site.equation); shape == nullptr) {
      count *= static_cast<double>(values);
    } else if (index == 0 || sites_[index - 1].equation != site.equation) {
      count *= shape->count(values);
    }
  }
  return count;
}

double Generator::mean_candidates() const {
  if (mean_candidates_ == 0) {
    const std::size_t count = std::min(probed_rows, model_->sample().rows());
    std::vector<int> rows(count);
    for (std::size_t index = 0; index < count; ++index) {
      rows[index] = static_cast<int>(((2 * index) + 1) * model_->sample().rows() / (2 * count));
    }
    mean_candidates_ = propose(rows).first.back() / static_cast<double>(count);
  }
  return mean_candidates_;
}

std::size_t Generator::batch_size() const {
  double draws = 1;
  double width = 1;
  for (std::size_t index = 0; index < model_->blueprint().equations.size(); ++index) {
    if (const Mechanism* mechanism = model_->mechanism(index)) {
      width = std::max(width, mechanism->uncertain().network().width());
      if (model_->blueprint().equations[index].role == Role::frozen) {
        draws *= static_cast<double>(std::max<std::size_t>(mechanism->offsets.size(), 1));
      }
    }
  }
  const double evaluated =
      has_tied_mediator_ ? candidate_count() / 4 : std::sqrt(candidate_count());
  const double cells = draws * std::max(candidate_count(), evaluated * width);
  return static_cast<std::size_t>(std::clamp(batch_cells / cells, 4.0, 16384.0));
}

Units Generator::propose(std::span<const int> rows, PullBack* pull_back) const {
  return run_forward(*this, rows, nullptr, pull_back);
}

Units Generator::draw(std::span<const int> rows, const Eigen::MatrixXd& uniforms) const {
  return run_forward(*this, rows, &uniforms, nullptr);
}

Units Generator::propose_all(std::span<const int> rows, Control& control) const {
  Units all;
  all.first = {0};
  const auto for_each_vector = [&](const Units& part, const auto& action) {
    for (std::size_t side = 0; side < sides.size(); ++side) {
      action(all.payoff[side], part.payoff[side]);
    }
    action(all.outcomes, part.outcomes);
    action(all.responses, part.responses);
  };
  for (std::size_t done = 0; done < rows.size(); done += batch_size()) {
    control.checkpoint();
    const Units part = propose(rows.subspan(done, std::min(batch_size(), rows.size() - done)));
    const int used = all.first.back();
    for_each_vector(part, [&](auto& whole, const auto& more) { append_rows(whole, more, used); });
    append_rows(all.laws, part.laws, all.anchors());
    for (const int first : std::span(part.first).subspan(1)) {
      all.first.push_back(used + first);
    }
  }
  for_each_vector(all, [&](auto& whole, const auto&) {
    whole.conservativeResize(all.first.back(), whole.cols());
  });
  all.laws.conservativeResize(all.anchors(), all.laws.cols());
  return all;
}

}  // namespace acebound::adversarial
