// Wide sweeps: speed against n, with each size coloured by the power of two that divides it.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "src/data/devices.h"
#include "src/plots/picture.h"

namespace plots {

struct Alignment {
  int multiple;
  const char* title;
  const char* colour;
};

// A size belongs to the first that divides it. 32 floats are a cache line, and 8 a sector.
constexpr std::array<Alignment, 6> ALIGNMENTS{{{32, "multiple of 32", "#D55E00"},
                                               {16, "of 16", "#E69F00"},
                                               {8, "of 8", "#009E73"},
                                               {4, "of 4", "#0050A0"},
                                               {2, "even", "#7CC4EE"},
                                               {1, "odd", "#A8A8A8"}}};

// Whether it has enough sizes, far enough apart, to show several teeth of the widest tile.
bool is_wide(const data::Series& series);

// The chosen devices' wide curves, those in the subfolder wide/, and last the reference's.
// has_own_views says which get pictures. A file that cannot be read is noted in `chosen`.
data::Devices read_wide_sweeps(data::Chosen& chosen, const data::Request& request);

// The speed of the sizes of one alignment over that of the odd sizes on either side, as a median.
// Nothing if too few of them are steady.
std::optional<double> speed_over_odd(const data::Series& series, const Alignment& alignment);

// Those ratios in a sentence. Empty if there are none, or if the times are not a GPU's.
std::string alignment_gains(const data::Series& series);

Pictures plan_alignment(const data::Devices& wide, const data::Request& request);

}  // namespace plots
