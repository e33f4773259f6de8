#include "adversarial/curves.h"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace acebound::adversarial {
namespace {

/// Rounding allowed in a height, as a share of the terms that it is the sum of.
constexpr double tolerance = 1e-11;

/// A linear function of the coefficients, and the values at which the score can bend.
struct Condition {
  Eigen::RowVectorXd form;
  std::vector<double> values;
};

class VertexFinder {
 public:
  VertexFinder(const Curves& curves, double input, double value,
               const std::vector<std::span<const double>>& grids)
      : curves_(&curves), grids_(&grids), value_(value), places_(curves.nodes) {
    if (!std::isnan(value)) {
      anchor_ = std::ranges::find(places_, input) - places_.begin();
      places_.resize(std::max<std::size_t>(places_.size(), anchor_ + 1), input);
    }
    order_.resize(places_.size());
    std::ranges::iota(order_, 0);
    std::ranges::sort(order_, {}, [&](int point) { return places_[point]; });
    const double span = places_[order_.back()] - places_[order_.front()];
    powers_.resize(std::ssize(places_), curves.degree + 1);
    for (Eigen::Index point = 0; point < powers_.rows(); ++point) {
      const double x = (2 * (places_[point] - places_[order_.front()]) / span) - 1;
      for (int power = 0; power <= curves.degree; ++power) {
        powers_(point, power) = power == 0 ? 1 : x * powers_(point, power - 1);
      }
    }
    list_conditions();
  }

  std::vector<std::vector<double>> run() && {
    // An observed value at an end of the range may have been clipped, so it pins nothing.
    if (anchor_ >= 0 && value_ > curves_->reach.low && value_ < curves_->reach.high) {
      chosen_.push_back(&conditions_[anchor_]);
    }
    choose_from(0);
    if (anchor_ >= 0 && curves_->slope.low <= 0 && curves_->slope.high >= 0) {
      found_.emplace_back(curves_->nodes.size(), value_);
    }
    std::ranges::sort(found_);
    found_.erase(std::unique(found_.begin(), found_.end()), found_.end());
    return std::move(found_);
  }

 private:
  void list_conditions() {
    for (Eigen::Index point = 0; point < powers_.rows(); ++point) {
      conditions_.push_back({.form = powers_.row(point),
                             .values = point == anchor_ ? std::vector{value_}
                                                        : std::vector((*grids_)[point].begin(),
                                                                      (*grids_)[point].end())});
    }
    for (std::size_t rank = 1; rank < order_.size(); ++rank) {
      const int left = order_[rank - 1];
      const int right = order_[rank];
      Condition step{.form = powers_.row(right) - powers_.row(left), .values = {}};
      for (const double limit : {curves_->slope.low, curves_->slope.high}) {
        if (std::isfinite(limit) && !curves_->is_discrete) {
          step.values.push_back(limit * (places_[right] - places_[left]));
          // The same limit, where the neighbour is clipped.
          for (const double end : {curves_->reach.low, curves_->reach.high}) {
            add_value(right, end + step.values.back());
            add_value(left, end - step.values.back());
          }
        }
      }
      if (!step.values.empty()) {
        conditions_.push_back(std::move(step));
      }
    }
  }

  void add_value(int point, double value) {
    if (point != anchor_ && value > curves_->reach.low && value < curves_->reach.high) {
      conditions_[point].values.push_back(value);
    }
  }

  // NOLINTNEXTLINE(misc-no-recursion): as deep as the degree
  void choose_from(std::size_t next) {
    if (std::ssize(chosen_) == powers_.cols()) {
      solve_chosen();
      return;
    }
    for (; next < conditions_.size(); ++next) {
      if (chosen_.empty() || chosen_.front() != &conditions_[next]) {
        chosen_.push_back(&conditions_[next]);
        choose_from(next + 1);
        chosen_.pop_back();
      }
    }
  }

  void solve_chosen() {
    Eigen::MatrixXd forms(powers_.cols(), powers_.cols());
    for (Eigen::Index row = 0; row < forms.rows(); ++row) {
      forms.row(row) = chosen_[row]->form;
    }
    Eigen::FullPivLU<Eigen::MatrixXd> factors(forms);
    if (!factors.setThreshold(1e-10).isInvertible()) {
      return;
    }
    Eigen::MatrixXd spread = powers_.lazyProduct(factors.inverse().eval());
    for (Eigen::Index index = 0; index < spread.cols(); ++index) {
      if (const std::ptrdiff_t point = chosen_[index] - conditions_.data(); point < spread.rows()) {
        spread.row(point) = Eigen::RowVectorXd::Unit(spread.cols(), index);
      }
    }
    std::vector<std::size_t> digits(chosen_.size());
    std::vector<double> heights(places_.size());
    std::vector<double> errors(places_.size());
    for (std::size_t carried = 0; carried < digits.size();) {
      for (Eigen::Index point = 0; point < spread.rows(); ++point) {
        double height = 0;
        errors[point] = 0;
        for (Eigen::Index index = 0; index < spread.cols(); ++index) {
          const double term = spread(point, index) * chosen_[index]->values[digits[index]];
          height += term;
          errors[point] += tolerance * std::abs(term);
        }
        heights[point] = std::clamp(height, curves_->reach.low, curves_->reach.high);
      }
      if (settle(heights, errors)) {
        found_.emplace_back(heights.begin(), heights.begin() + std::ssize(curves_->nodes));
      }
      for (carried = 0;
           carried < digits.size() && ++digits[carried] == chosen_[carried]->values.size();
           ++carried) {
        digits[carried] = 0;
      }
    }
  }

  /// Removes rounding from the heights. False if no unit can have them.
  bool settle(std::vector<double>& heights, const std::vector<double>& errors) const {
    for (Eigen::Index point = 0; point < powers_.rows(); ++point) {
      const std::vector<double>& values = conditions_[point].values;
      const auto distance = [&](double value) { return std::abs(value - heights[point]); };
      if (const double nearest = std::ranges::min(values, {}, distance);
          distance(nearest) <= errors[point]) {
        heights[point] = nearest;
      } else if (point == anchor_ || curves_->is_discrete) {
        return false;
      }
    }
    for (std::size_t rank = 1; rank < order_.size(); ++rank) {
      const double before = heights[order_[rank - 1]];
      const double after = heights[order_[rank]];
      const double run = places_[order_[rank]] - places_[order_[rank - 1]];
      const double allowed = std::clamp(after, before + (curves_->slope.low * run),
                                        before + (curves_->slope.high * run));
      if (std::abs(after - allowed) > 2 * (errors[order_[rank - 1]] + errors[order_[rank]])) {
        return false;
      }
    }
    return true;
  }

  const Curves* curves_;
  const std::vector<std::span<const double>>* grids_;
  double value_;
  std::vector<double> places_;  ///< the nodes, and then the observed input if it is not one
  std::ptrdiff_t anchor_ = -1;  ///< the observed input's place; -1 if its value is missing
  std::vector<int> order_;
  Eigen::MatrixXd powers_;
  std::vector<Condition> conditions_;  ///< one for each place, and then the slopes'
  std::vector<const Condition*> chosen_;
  std::vector<std::vector<double>> found_;
};

}  // namespace

double Curves::count(std::size_t grid_size) const {
  const double limits = (std::isfinite(slope.low) ? 1 : 0) + (std::isfinite(slope.high) ? 1 : 0);
  double vertices = 1;
  for (int chosen = 0; chosen < degree; ++chosen) {
    vertices *= (static_cast<double>(nodes.size()) - chosen) / (chosen + 1) *
                (static_cast<double>(grid_size) + limits);
  }
  return vertices;
}

std::vector<std::vector<double>> Curves::through(
    double input, double value, const std::vector<std::span<const double>>& grids) const {
  return VertexFinder(*this, input, value, grids).run();
}

}  // namespace acebound::adversarial
