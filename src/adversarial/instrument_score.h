#pragma once

#include <Eigen/Core>
#include <vector>

#include "data/sample.h"
#include "graph/diagram.h"
#include "support/control.h"

namespace acebound::adversarial {

/// How far each row's instruments move `target`, going through all the rows once for each fold's
/// model. A row's own fold gives its held-out score.
///
/// With covariates it is a rank among what other rows' instruments would do at the row's own
/// covariates. A difference of two fits would not serve: under weak instruments it is mostly their
/// errors, which follow the covariates, and bins of it would pass the covariates off as
/// instruments.
[[nodiscard]] std::vector<double> learned_score(const Sample& sample,
                                                const VariableSet& instruments,
                                                const VariableSet& covariates,
                                                const Eigen::VectorXd& target, Control& control);

}  // namespace acebound::adversarial
