#pragma once

#include <Eigen/Core>

namespace acebound {

/// Products of tall matrices, at the processor's full vector width; Eigen's own keep to the width
/// of the build's oldest target. Sums are taken in double precision across blocks of rows.

template <typename Number>
using Columns = Eigen::Ref<const Eigen::MatrixX<Number>>;

/// A product that the caller knows to be symmetric takes half the work.
enum class Entries : bool { all, symmetric };

/// left' right.
[[nodiscard]] Eigen::MatrixXd cross_products(const Columns<double>& left,
                                             const Columns<double>& right,
                                             Entries entries = Entries::all);
[[nodiscard]] Eigen::MatrixXd cross_products(const Columns<float>& left,
                                             const Columns<float>& right,
                                             Entries entries = Entries::all);

}  // namespace acebound
