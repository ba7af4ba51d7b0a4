// From a folder of data files to the devices that the user asked for.
#pragma once

#include <string>
#include <vector>

#include "src/data/series.h"

namespace data {

struct Device {
  std::string name;            // the middle of its files' names
  std::string id;              // safe in a file's name, and unique: reference-H200
  std::string title;           // for people: H200 (reference)
  bool shipped = false;        // comes with the lab
  bool has_own_views = false;  // otherwise it only appears beside the others
  bool is_picked = false;      // stands out in the comparisons
  std::vector<Series> series;  // in the ladder's order; never empty

  bool emulated() const { return series[0].emulated(); }
  bool is_published() const { return series[0].known("credit"); }  // others measured it

  // How many of its card's multiprocessors it was given, or 0 for the whole card.
  int slice() const;

  // By Series::name(). Null if there is none, as from the next function.
  const Series* find(const std::string& name) const;
  const Series* fastest_lab_series() const;
};

using Devices = std::vector<Device>;

// The device that ran the same sweep without padding, or null.
const Device* unpadded_twin(const Device& device, const Devices& all);

// The device that ran the same sweep on the whole card of which this is a slice, or null.
const Device* whole_card_twin(const Device& device, const Devices& all);

// Emulated times say nothing about a GPU, and a padded sweep is its twin's control, not a rival.
bool is_comparable(const Device& device, const Devices& all);

// The arguments that the plots and the report share: [DIR [dumb] [NAME,...]] [--into FOLDER]
// [--few] [--pick NAME]
struct Request {
  std::string folder = "data";
  std::vector<std::string> names;
  std::string pick;
  std::string into = "plots";
  bool dumb = false;
  bool few = false;
  bool help = false;
};
Request parse_request(const std::vector<std::string>& words);
extern const char* const REQUEST_HELP;

struct Chosen {
  Devices devices;  // the user's own first, then by name; never empty
  bool some_unreadable = false;

  // Call it last: throws RunError if a file had to be left out.
  void finish() const;
};

// Reads the folder and the reference sweeps, and says on standard error what it passes over.
Chosen read_devices(const Request& request);

// The data files directly in a folder. Sets the flag if one had to be left out.
std::vector<Series> read_folder(const std::string& folder, bool& some_unreadable);

// The cards in data/public-cards, if this copy of the lab has them.
Devices read_public_cards();

// The last step of read_devices. Throws UsageError for a name that matches nothing.
Devices choose_devices(const std::vector<Series>& own, const std::vector<Series>& shipped,
                       const std::vector<std::string>& names, const std::string& pick = "");

}  // namespace data
