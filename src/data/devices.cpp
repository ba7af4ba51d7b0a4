#include "src/data/devices.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/format.h"
#include "src/common/notice.h"
#include "src/common/text.h"
#include "src/data/data_file.h"
#include "src/data/file_name.h"

namespace {

constexpr size_t MOST_FILES = 2000;
constexpr size_t LONGEST_ID = 120;

std::vector<Series> read_folder(const std::string& folder, bool& some_unreadable) {
  if (!is_folder(folder)) return {};
  std::vector<std::string> paths;
  for (const std::string& path : list_folder(folder)) {
    if (is_folder(path)) continue;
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

void add_devices(const std::vector<Series>& all, bool shipped, Devices& devices) {
  std::map<std::pair<std::string, bool>, size_t> places;
  for (const Series& series : all) {
    const auto [place, is_new] =
        places.insert({{series.device, series.emulated()}, devices.size()});
    if (is_new) {
      const char* origin = series.emulated() ? " (emulated)" : shipped ? " (reference)" : "";
      devices.push_back({series.device, "", series.device + origin, shipped, false, {}});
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

std::string without_padding(const std::string& name, int pad) {
  const std::string part = "-pad" + std::to_string(pad);
  const size_t at = name.rfind(part);
  return at == std::string::npos ? name : name.substr(0, at) + name.substr(at + part.size());
}

Devices choose_by_default(Devices devices) {
  std::set<std::string> own_gpus;
  for (const Device& device : devices) {
    if (device.shipped || device.emulated()) continue;
    own_gpus.insert(lower_case(without_padding(device.name, device.series[0].pad())));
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

Devices choose_by_name(Devices devices, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    const std::string word = lower_case(name);
    int closest = NO_MATCH;
    for (const Device& device : devices) closest = std::min(closest, distance(device, word));
    if (closest == NO_MATCH) {
      std::vector<std::string> ids;
      for (const Device& device : devices) ids.push_back(device.id);
      throw UsageError("no device has \"" + printable(name) + "\" in its name. There are: " +
                       (ids.empty() ? "none" : joined(ids, ", ")) + ".");
    }
    for (Device& device : devices) device.has_own_views |= distance(device, word) == closest;
  }
  const auto is_left_out = [](const Device& device) { return !device.has_own_views; };
  devices.erase(std::remove_if(devices.begin(), devices.end(), is_left_out), devices.end());
  return devices;
}

}  // namespace

const Series* Device::find(const std::string& name) const {
  for (const Series& one : series) {
    if (one.name() == name) return &one;
  }
  return nullptr;
}

const Series* Device::fastest_lab_series() const {
  const Series* best = nullptr;
  for (const Series& one : series) {
    if (!one.is_lab_kernel()) continue;
    if (best == nullptr || one.median_gflops() > best->median_gflops()) best = &one;
  }
  return best;
}

const Device* unpadded_twin(const Device& device, const Devices& all) {
  const std::string id = without_padding(device.id, device.series[0].pad());
  for (const Device& other : all) {
    if (id != device.id && other.id == id) return &other;
  }
  return nullptr;
}

bool is_comparable(const Device& device, const Devices& all) {
  return !device.emulated() && unpadded_twin(device, all) == nullptr;
}

const char* const REQUEST_HELP =
    R"(  NAME,...        Only the devices with one of these words in their names, such as K620,P400.
                  "reference" chooses the cards whose sweeps ship with the lab.
  --into FOLDER   Where to write (default: plots).
  --few           Keep only the few pictures that a student needs, as PNG.
)";

Request parse_request(const std::vector<std::string>& words) {
  Request request;
  bool has_folder = false;
  for (size_t i = 0; i < words.size() && !request.help; i++) {
    const std::string& word = words[i];
    if (word == "-h" || word == "--help") {
      request.help = true;
    } else if (word == "--few") {
      request.few = true;
    } else if (word == "--into") {
      if (++i == words.size() || words[i].empty()) throw UsageError("--into needs a folder.");
      request.into = words[i];
    } else if (starts_with(word, "--")) {
      throw UsageError("unknown option " + printable(word) + ". See --help.");
    } else if (word.empty()) {
      throw UsageError("an argument is empty. See --help.");
    } else if (word == "dumb") {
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
                       const std::vector<std::string>& names) {
  Devices devices;
  add_devices(own, false, devices);
  add_devices(shipped, true, devices);
  give_ids(devices);
  std::stable_sort(devices.begin(), devices.end(), [](const Device& a, const Device& b) {
    return a.shipped != b.shipped ? b.shipped : counts_before(a.name, b.name);
  });
  return names.empty() ? choose_by_default(std::move(devices))
                       : choose_by_name(std::move(devices), names);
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
  chosen.devices = choose_devices(own, shipped, request.names);
  if (chosen.devices.empty()) throw RunError("no data files yet. Run ./collect_data.sh first.");
  return chosen;
}
