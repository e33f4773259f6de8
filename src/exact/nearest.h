#pragma once

#include <vector>

#include "exact/stratum.h"

namespace acebound::exact {

/// How far one stratum's data lie from every model.
struct Misfit {
  double deviance = 0;  ///< per observation
  /// The number of constraints that bind at the nearest model (Cox and Shi 2023).
  double degrees = 0;
  /// A weighted sum of nodes' masses that no model lets exceed `limit`; empty if only the products
  /// are broken.
  std::vector<Term> inequality;
  double limit = 0;
  double observed = 0;
};

/// Twice the log likelihood ratio of the cells' targets against these masses, per observation.
[[nodiscard]] double deviance(const std::vector<Cell>& cells, const std::vector<double>& masses);

/// Makes `law`, which holds only cells, a law that some model attains. Data that fit no model are
/// moved to the model of greatest likelihood; with `rough`, to one near it.
[[nodiscard]] Misfit fit_stratum(const std::vector<Product>& products, bool rough, Master& master,
                                 StratumLaw& law);

}  // namespace acebound::exact
