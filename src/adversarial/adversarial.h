#pragma once

#include <cstddef>
#include <memory>

#include "problem/problem.h"
#include "problem/route.h"
#include "problem/witness.h"

namespace acebound {

/// The adversarial search, for any problem whose treatment is an ancestor of its outcome.
[[nodiscard]] std::unique_ptr<Route> make_adversarial_route(const Problem& problem);

/// Throws an `unsupported` error unless LibTorch can run on the device.
void require_device(Device device);

/// Draws `rows` units from the generator at one bound of a query with a single `to` value.
[[nodiscard]] Witness draw_witness(const Problem& problem, const Query& query, Side side,
                                   std::size_t rows, Control& control);

}  // namespace acebound
