#pragma once

#include <vector>

#include "exact/confidence.h"
#include "problem/answer.h"

namespace acebound::exact {

/// Tests that each variable after the covariates depends on the earlier ones only through its
/// Markov pillow.
[[nodiscard]] std::vector<FitTest> test_independences(const Problem& problem,
                                                      const Program& program);

/// Tests what a fitted program's block demands of the data; nothing if it demands nothing.
[[nodiscard]] std::vector<FitTest> test_block(const Problem& problem, const Program& program);

/// Tests the assumptions about the population.
[[nodiscard]] FitTest test_constraints(Program& program, const Question& question,
                                       Confidence& confidence);

/// The test under most strain, with Bonferroni's correction for their number.
[[nodiscard]] FitTest most_strained(const std::vector<FitTest>& tests);

}  // namespace acebound::exact
