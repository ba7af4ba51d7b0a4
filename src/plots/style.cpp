#include "src/plots/style.h"

#include <algorithm>
#include <numeric>

#include "src/common/text.h"
#include "src/product/blocks.h"

namespace plots {
namespace {

// One less is the same shape, hollow.
enum Marker { SQUARE = 5, CIRCLE = 7, TRIANGLE = 9, WEDGE = 11, DIAMOND = 13, PENTAGON = 15 };

std::string pick(const std::string& colours, size_t place) {
  const std::vector<std::string> list = words_of(colours);
  return list[place % list.size()];
}

// A block that this build lacks comes after those that it has.
size_t place_of(int block) {
  const std::vector<int> blocks = block_sizes();
  return std::find(blocks.begin(), blocks.end(), block) - blocks.begin();
}

}  // namespace

std::string series_colour(const data::Series& series) {
  static const std::map<std::string, std::string> palettes = {
      {"global", "#D55E00 #E69F00 #CC79A7 #994F00 #EE3377"},
      {"shared", "#56B4E9 #009E73 #0072B2 #225555 #33BBEE"},
      {"uncoalesced", "#663333"},
      {"naive", "#882255"},
      {"yours", "#332288"},
      {"registers", "#999933"},
      {"warps", "#117733"},
      {"tuned", "#000000"},
      {"tensor", "#AA4499"},
      {"cublas", "#888888"},
      {"cublaslt", "#6699CC"}};
  const std::string kernel = series.kernel();
  const auto found = palettes.find(kernel);
  if (found != palettes.end()) return pick(found->second, place_of(series.block()));
  return pick("#555555 #117733 #666633 #222255 #CC3311",
              std::accumulate(kernel.begin(), kernel.end(), size_t{0}));
}

int series_marker(const data::Series& series) {
  const std::string kernel = series.kernel();
  if (series.block() != data::AUTO_BLOCK)
    return device_marker(place_of(series.block())) - is_one_of(kernel, "global naive");
  if (kernel == "cublas") return DIAMOND - 1;
  if (kernel == "cublaslt") return PENTAGON - 1;
  if (kernel == "warps") return WEDGE - 1;
  return kernel == "tuned" ? DIAMOND : kernel == "tensor" ? PENTAGON : WEDGE;
}

std::string device_colour(size_t place) {
  return pick("#332288 #CC6677 #117733 #999933 #882255 #44AA99 #AA4499 #6699CC", place);
}

int device_marker(size_t place) {
  constexpr Marker MARKERS[] = {CIRCLE, SQUARE, TRIANGLE, DIAMOND, WEDGE};
  return MARKERS[place % std::size(MARKERS)];
}

}  // namespace plots
