// The harness's own kernels. Each function queues its work and returns. Large jobs are cut
// into short launches, since a display's watchdog stops one that lasts a few seconds.
#pragma once

#include "src/checking/reference.h"
#include "src/product/kernel_code.h"

namespace gpu {

void queue_fill(Type type, checking::Fill fill, checking::Operand operand,
                const checking::Layout& layout, void* allocation);

// `double_cost` is how many times slower the card does double than float.
void queue_reference(const Operands& operands, const checking::Reference& reference,
                     int double_cost);

// Leaves this many partial comparisons, for the host to merge in a fixed order.
constexpr int COMPARISON_PARTS = 512;
void queue_comparison(Type type, const void* allocation, const checking::Layout& layout,
                      const checking::Reference& reference, checking::Comparison* parts);

// A fixed chain of dependent additions, so that its time follows the clock and nothing else.
void queue_probe();

// Reads a buffer of zeros, which pushes everything else out of the caches.
void queue_cache_flush(void* zeros, std::size_t bytes);

}  // namespace gpu
