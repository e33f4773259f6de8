#pragma once

#include <array>
#include <span>
#include <vector>

#include "adversarial/generator.h"
#include "adversarial/tensors.h"

namespace acebound::adversarial {

/// What a forward pass leaves, in shapes that broadcast to that of `allowed`.
struct Generated {
  at::Tensor allowed;
  std::vector<at::Tensor> responses;   ///< by site
  std::array<at::Tensor, 4> outcomes;  ///< by `outcome_column`
  at::Tensor laws;                     ///< [rows, laws]; undefined without coupled sites
  std::vector<at::Tensor> weights;     ///< by equation; undefined if open
};

/// Lists the allowed candidates. `pull_back` may be null.
[[nodiscard]] Units collect_units(const Generator& generator, std::span<const int> rows,
                                  const Generated& generated, PullBack* pull_back);

}  // namespace acebound::adversarial
