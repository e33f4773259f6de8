#pragma once

#include "problem/problem.h"
#include "support/control.h"

namespace acebound {

/// Throws the problem's `input.refusal`, if it has one, unless the data contradict the model.
void refuse_unless_falsified(const Problem& problem, Control& control);

}  // namespace acebound
