#include "src/data/devices.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/format.h"
#include "src/common/notice.h"
#include "src/common/options.h"
#include "src/common/sorting.h"
#include "src/common/text.h"
#include "src/data/data_file.h"
#include "src/data/file_name.h"

namespace data {
namespace {

constexpr size_t MOST_FILES = 2000;
constexpr size_t LONGEST_ID = 120;

std::string full_name(const Device& device) {
  return (device.shipped ? "reference-" : "") + device.name;
}

void give_ids(Devices& devices) {
  std::set<std::string> taken;  // in lower case, since some file systems ignore it
  for (Device& device : devices) {
    std::string base;
    bool after_other = false;
    for (const unsigned char letter : full_name(device)) {
      const bool is_safe = std::isalnum(letter) || letter == '-';
      if (is_safe || !after_other) base += is_safe ? letter : '-';
      after_other = !is_safe;
    }
    device.id = base = base.substr(0, LONGEST_ID);
    for (int copy = 2; !taken.insert(lower_case(device.id)).second; copy++) {
      device.id = base + "-" + std::to_string(copy);
    }
  }
}

// The name with one of its parts, such as -pad32, taken out.
std::string without(const std::string& name, const std::string& part) {
  const size_t at = (name + "-").rfind(part + "-");
  return at == std::string::npos ? name : name.substr(0, at) + name.substr(at + part.size());
}

std::string pad_part(const Device& device) { return "-pad" + device.series[0]["pad"]; }
std::string slice_part(const Device& device) { return "-slice" + device.series[0]["slice"]; }

std::string title_of(const Device& device) {
  std::string title = device.name;
  if (device.slice() > 0)
    title = without(title, slice_part(device)) + format(", slice of %d", device.slice());
  if (device.emulated()) return title + " (emulated)";
  return title + (device.is_published() ? " (published)" : device.shipped ? " (reference)" : "");
}

const Device* twin_without(const std::string& part, const Device& device, const Devices& all) {
  const std::string id = without(device.id, part);
  if (id == device.id) return nullptr;
  const auto twin =
      std::find_if(all.begin(), all.end(), [&](const Device& other) { return other.id == id; });
  return twin != all.end() ? &*twin : nullptr;
}

void add_devices(const std::vector<Series>& all, bool shipped, Devices& devices) {
  std::map<std::pair<std::string, bool>, size_t> places;
  for (const Series& series : all) {
    const auto [place, is_new] =
        places.insert({{series.device, series.emulated()}, devices.size()});
    if (is_new) {
      devices.push_back({series.device, "", "", shipped, false, false, {}});
    }
    Device& device = devices[place->second];
    if (const Series* twin = device.find(series.name())) {
      notice("passed over " + printable(series.path) + ": " + printable(twin->path) +
             " is the same kernel, block and device.");
    } else {
      device.series.insert(std::upper_bound(device.series.begin(), device.series.end(), series),
                           series);
    }
  }
}

Devices choose_by_default(Devices devices) {
  std::set<std::string> own_gpus;
  for (const Device& device : devices) {
    if (device.shipped || device.emulated()) continue;
    own_gpus.insert(
        lower_case(without(without(device.name, pad_part(device)), slice_part(device))));
  }
  if (own_gpus.empty() && !devices.empty() && devices.back().shipped) {
    notice("no GPU data of your own here, so the reference sweeps are drawn.");
  }
  Devices chosen;
  for (Device& device : devices) {
    device.has_own_views = !device.shipped || own_gpus.empty();
    // A lone GPU has no neighbour to be compared with.
    if (device.has_own_views || own_gpus.size() == 1) chosen.push_back(std::move(device));
  }
  return chosen;
}

// Smaller is closer. The closest kind of match wins, so that bench1 does not bring bench10.
constexpr int NO_MATCH = 4;
int distance(const Device& device, const std::string& word) {
  const std::string name = lower_case(full_name(device));
  if (name == word || lower_case(device.id) == word) return 0;
  if (!contains(name, word)) return NO_MATCH;
  if (device.shipped) return 3;
  return contains("-" + name + "-", "-" + word + "-") ? 1 : 2;
}

std::vector<Device*> devices_named(const std::string& name, Devices& devices) {
  const std::string word = lower_case(name);
  int closest = NO_MATCH;
  for (const Device& device : devices) closest = std::min(closest, distance(device, word));
  std::vector<Device*> named;
  std::vector<std::string> ids;
  for (Device& device : devices) {
    if (distance(device, word) == closest) named.push_back(&device);
    ids.push_back(device.id);
  }
  if (closest != NO_MATCH) return named;
  throw UsageError("no device has \"" + printable(name) + "\" in its name. There are: " +
                   (ids.empty() ? "none" : joined(ids, ", ")) + ".");
}

void pick_out(const std::string& name, Devices& devices) {
  std::vector<Device*> named = devices_named(name, devices);
  const auto is_no_rival = [&](const Device* device) { return !is_comparable(*device, devices); };
  named.erase(std::remove_if(named.begin(), named.end(), is_no_rival), named.end());
  if (named.size() != 1) {
    throw UsageError(format("--pick takes one machine with a GPU, and \"%s\" names %zu.",
                            printable(name).c_str(), named.size()));
  }
  named[0]->is_picked = true;
}

Devices choose_by_name(Devices devices, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    for (Device* device : devices_named(name, devices)) device->has_own_views = true;
  }
  const auto is_left_out = [](const Device& device) { return !device.has_own_views; };
  devices.erase(std::remove_if(devices.begin(), devices.end(), is_left_out), devices.end());
  return devices;
}

}  // namespace

int Device::slice() const {
  if (!series[0].known("slice")) return 0;
  // The driver rounds the number that was asked for.
  return series[0].multiprocessors() > 0 ? series[0].multiprocessors()
                                         : std::atoi(series[0]["slice"].c_str());
}

const Series* Device::find(const std::string& name) const {
  for (const Series& one : series) {
    if (one.name() == name) return &one;
  }
  return nullptr;
}

const Series* Device::fastest_lab_series() const {
  const Series* best = nullptr;
  for (const Series& one : series) {
    if (!one.is_lab_kernel() || !one.has_steady_points()) continue;
    if (best == nullptr || one.median_gflops() > best->median_gflops()) best = &one;
  }
  return best;
}

const Device* unpadded_twin(const Device& device, const Devices& all) {
  return twin_without(pad_part(device), device, all);
}

const Device* whole_card_twin(const Device& device, const Devices& all) {
  return twin_without(slice_part(device), device, all);
}

bool is_comparable(const Device& device, const Devices& all) {
  return !device.emulated() && unpadded_twin(device, all) == nullptr;
}

const char* const REQUEST_HELP =
    R"(  NAME,...        Only the devices with one of these words in their names, such as K620,P400.
                  "reference" chooses the cards whose sweeps ship with the lab.
  --into FOLDER   Where to write (default: plots).
  --few           Keep only the few pictures that a student needs, as PNG.
  --pick NAME     Make this machine stand out from its kind of card in the comparisons.
)";

Request parse_request(const std::vector<std::string>& words) {
  Request request;
  request.help = asks_for_help(words);
  if (request.help) return request;
  const OptionTable table = {{"--into", "FOLDER", "", [&](Word word) { request.into = word; }},
                             {"--few", nullptr, "", [&](Word) { request.few = true; }},
                             {"--pick", "NAME", "", [&](Word word) { request.pick = word; }}};
  bool has_folder = false;
  for (const std::string& word : read_options(words, table)) {
    if (word.empty()) throw UsageError("an argument is empty. See --help.");
    if (word == "dumb") {
      request.dumb = true;
    } else if (!has_folder) {
      request.folder = word;
      has_folder = true;
    } else {
      for (const std::string& name : words_of(word, ",")) {
        if (!trimmed(name).empty()) request.names.push_back(trimmed(name));
      }
    }
  }
  return request;
}

void Chosen::finish() const {
  if (some_unreadable)
    throw RunError("the files named above could not be read, and were left out.");
}

Devices choose_devices(const std::vector<Series>& own, const std::vector<Series>& shipped,
                       const std::vector<std::string>& names, const std::string& pick) {
  Devices devices;
  add_devices(own, false, devices);
  add_devices(shipped, true, devices);
  give_ids(devices);
  for (Device& device : devices) device.title = title_of(device);
  sort_stably(devices, [](const Device& a, const Device& b) {
    return a.shipped != b.shipped ? b.shipped : counts_before(a.name, b.name);
  });
  devices = names.empty() ? choose_by_default(std::move(devices))
                          : choose_by_name(std::move(devices), names);
  if (!pick.empty()) pick_out(pick, devices);
  return devices;
}

std::vector<Series> read_folder(const std::string& folder, bool& some_unreadable) {
  if (!is_folder(folder)) return {};
  std::vector<std::string> paths;
  for (const std::string& path : list_folder(folder)) {
    if (is_folder(path) || is_one_of(base_name(path), "README.md CREDIT.txt")) continue;
    if (parse_file_name(path)) {
      paths.push_back(path);
    } else {
      notice("passed over " + printable(path) +
             ": a data file has a name like Global.QuadroK620.16.");
    }
  }
  if (paths.size() > MOST_FILES) {
    throw UsageError(
        format("%s holds %zu data files; the limit is %zu. Move some to another folder.",
               printable(folder).c_str(), paths.size(), MOST_FILES));
  }
  std::vector<Series> all = read_each(paths);
  some_unreadable |= all.size() < paths.size();
  return all;
}

Devices read_public_cards() {
  bool ignored = false;
  return choose_devices(read_folder(project_root() + "/data/public-cards", ignored), {}, {});
}

Chosen read_devices(const Request& request) {
  const std::string& folder = request.folder;
  const std::string name = printable(folder);
  // Before the first sweep there may be no data/ yet; the reference curves are drawn then.
  const bool is_default = folder == "data" || folder == "data/";
  if (!is_folder(folder) && (!is_default || path_exists(folder))) {
    throw UsageError(name +
                     " is not a folder. Name the folder of data files first, then devices: "
                     "data K620,P400");
  }
  Chosen chosen;
  const std::vector<Series> own = read_folder(folder, chosen.some_unreadable);
  if (own.empty() && chosen.some_unreadable) {
    throw RunError("none of the data files in " + name + " could be read.");
  }
  if (own.empty() && !is_default && !is_folder(folder + "/reference")) {
    throw RunError("no data files in " + name + ". They have names like Global.QuadroK620.16.");
  }
  const std::string reference = project_root() + "/data/reference";
  std::vector<Series> shipped;
  if (!is_same_file(folder, reference)) shipped = read_folder(reference, chosen.some_unreadable);
  chosen.devices = choose_devices(own, shipped, request.names, request.pick);
  if (chosen.devices.empty()) throw RunError("no data files yet. Run ./collect_data.sh first.");
  return chosen;
}

}  // namespace data
