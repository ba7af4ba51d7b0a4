#include "src/plots/plan.h"

#include <algorithm>

#include "src/common/format.h"
#include "src/common/notice.h"
#include "src/common/text.h"
#include "src/plots/style.h"
#include "src/product/blocks.h"

namespace plots {
namespace {

constexpr size_t MOST_MODELLED_DEVICES = 4;

std::vector<const data::Device*> devices_to_model(const data::Devices& devices) {
  std::vector<const data::Device*> chosen;
  std::vector<std::string> lacking;
  for (const data::Device& device : devices) {
    if (!device.has_own_views || !data::is_comparable(device, devices) || device.is_published())
      continue;
    if (data::whole_card_twin(device, devices) != nullptr)
      continue;  // a control, like a padded sweep
    if (device.series[0].known("multiprocessors")) {
      chosen.push_back(&device);
    } else {
      lacking.push_back(device.title);
    }
  }
  if (!lacking.empty()) {
    notice("no model plots for " + joined(lacking, ", ") +
           ": add a line \"# multiprocessors: N\" to the files.");
  }
  if (chosen.size() <= MOST_MODELLED_DEVICES) return chosen;
  notice(format("no model plots: fitting is kept for %zu devices at a time. Choose some: data %s",
                MOST_MODELLED_DEVICES, chosen[0]->id.c_str()));
  return {};
}

bool has_middle_block(const Picture& picture) {
  return ends_with(picture.subject, "/" + middle_block());
}

// The picked machine's curves, or else the first GPU's, and how the cards compare.
void keep_few(const data::Devices& devices, Pictures& pictures) {
  const auto gpu =
      std::max_element(devices.begin(), devices.end(), [](const auto& a, const auto& b) {
        return std::pair(a.is_picked && a.has_own_views, !a.emulated()) <
               std::pair(b.is_picked && b.has_own_views, !b.emulated());
      });
  const std::string& id = gpu->id;
  const std::string plainest_steps = "shapes-shared-" + block_text(block_sizes().back());
  for (Picture& picture : pictures) {
    const bool is_needed = (picture.device == id && is_one_of(picture.kind, "times kernels")) ||
                           is_one_of(picture.name, "ranking public-cards " + plainest_steps);
    picture.formats = is_needed ? "png" : "";
  }
}

}  // namespace

Pictures plan_pictures(const data::Devices& devices, const data::Request& request) {
  const size_t shown =
      std::count_if(devices.begin(), devices.end(),
                    [](const data::Device& device) { return device.has_own_views; });
  Pictures pictures;
  for (const data::Device& device : devices) {
    if (device.has_own_views) plan_device(device, devices, pictures);
  }
  plan_across(devices, pictures);
  // The reference cards are all one chip, so where they are drawn, so are cards that really differ.
  const auto any = [&](auto&& test) { return std::any_of(devices.begin(), devices.end(), test); };
  if (any([](const data::Device& device) { return device.is_published(); })) {
    plan_public_cards(devices, pictures);
  } else if (any([](const data::Device& device) { return device.shipped; })) {
    plan_public_cards(data::read_public_cards(), pictures);
  }

  for (Picture& picture : pictures) {
    // A PNG takes ten times as long as an SVG, and a whole lab would wait for over a hundred.
    if (shown > MOST_CURVES && is_one_of(picture.kind, "gflops speedup kernels"))
      picture.formats = "svg";
  }
  if (request.few) keep_few(devices, pictures);
  const auto needs_pixels = [](const Picture& picture) {
    return !is_one_of(picture.kind, "times speedup kernels public-cards") &&
           !(picture.kind == "across" && has_middle_block(picture));
  };
  if (request.dumb)
    pictures.erase(std::remove_if(pictures.begin(), pictures.end(), needs_pixels), pictures.end());
  return pictures;
}

Pictures plan_models(const data::Devices& devices, const data::Request& request) {
  Pictures pictures;
  for (const data::Device* device : devices_to_model(devices)) plan_fits(*device, pictures);
  if (request.few) keep_few(devices, pictures);
  return pictures;
}

std::string file_word(const data::Series& series) {
  return series.kernel() + "-" +
         (series.block() == data::AUTO_BLOCK ? "auto" : block_text(series.block()));
}

std::string middle_block() {
  const std::vector<int> blocks = block_sizes();
  return std::to_string(blocks[blocks.size() / 2]);
}

}  // namespace plots
