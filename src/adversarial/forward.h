#pragma once

#include "adversarial/generator.h"

namespace acebound::adversarial {

/// The generator's forward pass. `uniforms` and `pull_back` may each be null.
[[nodiscard]] Units run_forward(const Generator& generator, std::span<const int> rows,
                                const Eigen::MatrixXd* uniforms, PullBack* pull_back);

}  // namespace acebound::adversarial
