// What the explorer's panels show of one launch: the words, and just the numbers to draw.
#pragma once

#include "src/data/series.h"
#include "src/report/json.h"

namespace report {

// Each panel is put in the pool, and named by its index there.
Json launch_panels(const data::Series& series, int n, Pool& pool);

// The one panel that depends on the card's size.
Json rounds_panel(const data::Series& series, int n);

// The terms that a text uses, as pairs of a word and its meaning.
Json terms_json(const std::string& text);

}  // namespace report
