// Tracing is most of a report's time. This spreads it over the cores, and keeps the counts beside
// the program until it is rebuilt, so that the next plot or report need not trace at all.
#pragma once

#include <string>
#include <vector>

#include "src/data/series.h"
#include "src/explain/explanation.h"

// Makes counts_at quick for these series. One that cannot be traced is left for it to refuse.
void trace_ahead(const std::vector<const Series*>& all);

// Only the build that packed them can unpack them; anything else gives none.
std::string packed(std::vector<Explanation> counts, std::size_t build);
std::vector<Explanation> unpacked(const std::string& bytes, std::size_t build);
