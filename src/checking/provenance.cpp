#include "src/checking/provenance.h"

#include <cstring>
#include <map>
#include <unordered_map>
#include <vector>

#include "src/checking/product_arrays.h"
#include "src/common/format.h"
#include "src/emulator/source_lines.h"
#include "src/emulator/wording.h"

namespace checking {
namespace {

using emulator::Access;
using emulator::Actor;

constexpr int LONGEST_SUM_FOLLOWED = 1 << 16;

// Who stores one element of C.
struct StoreFinder : emulator::Observer {
  explicit StoreFinder(const char* element) : element(element) {}

  void access(const Access& access) override {
    is_team_work |= access.kind == emulator::AccessKind::atomic;
    if (!access.is_store || access.array.space != emulator::Space::global) return;
    any_store = access.code;
    const char* const start = access.array.start + access.offset;
    if (element >= start && element < start + access.width)
      store = emulator::running_thread(access.code);
  }
  void warp_operation(std::size_t bytes) override { is_team_work |= bytes > 0; }
  void doubt(const std::string& text) override {
    if (first_doubt.empty()) first_doubt = text;
  }

  const char* element;
  std::optional<Actor> store;
  const void* any_store = nullptr;
  bool is_team_work = false;  // several threads may add to one sum
  std::string first_doubt;
};

// Follows the row of A and the column of B through the block of the thread that stores.
class InputFollower : public emulator::Observer {
 public:
  InputFollower(const Operands& operands, Element wrong, const Actor& store)
      : element_bytes_(size_of(operands.type)), store_(store), a_(operands.a) {
    const Shape& shape = operands.shape;
    for (int i = 0; i < shape.k; ++i) {
      add_input(format("A[%d][%d]", wrong.row, i), operands.a, wrong.row * shape.lda + i);
      add_input(format("B[%d][%d]", i, wrong.col), operands.b, i * shape.ldb + wrong.col);
    }
  }

  void access(const Access& access) override {
    if (access.array.is_input) loads_[access.array.start == a_ ? 'A' : 'B'] = access.code;
    const emulator::Index block = emulator::place.block;
    if (block.x != store_.block.x || block.y != store_.block.y) return;
    const bool is_shared = access.array.space == emulator::Space::shared;
    if (access.is_store) {
      if (is_shared) stores_.push_back(access);
      return;
    }
    const bool by_owner = emulator::place.rank == store_.rank;
    if (by_owner) last_read_ = owners_reads_[&access.array] = access.code;
    for (std::size_t at = 0; at + element_bytes_ <= access.width; at += element_bytes_) {
      const char* const address = access.array.start + access.offset + at;
      if (is_shared && by_owner) {
        for_holders_of(address, [](Input& input) { input.reaches_owner = true; });
      } else if (const auto found = by_address_.find(address); found != by_address_.end()) {
        inputs_[found->second].load = access.code;
        inputs_[found->second].reaches_owner |= by_owner;
      }
    }
  }

  // The stores before a barrier have been made by now.
  void barrier() override {
    for (const Access& store : stores_) {
      for (std::size_t at = 0; at + element_bytes_ <= store.width; at += element_bytes_) {
        for_holders_of(store.array.start + store.offset + at, [&](Input& input) {
          input.staging = store.code;
          input.array = &store.array;
          input.offset = store.offset + at;
        });
      }
    }
    stores_.clear();
  }

  std::string report(const std::string& wrong, bool is_team_work) {
    const std::string owner = emulator::thread_name(store_.rank);
    for (const Input& input : inputs_) {
      const char* const name = input.name.c_str();
      if (input.load == nullptr && loads_.count(name[0]) != 0) {
        return emulator::prefix_for(loads_[name[0]]) +
               format(
                   "%s needs %s, but its block never loads that. Check the index, the stride "
                   "and the guard here, and the loop around them.",
                   wrong.c_str(), name);
      }
      if (input.load == nullptr || input.reaches_owner || is_team_work) continue;
      if (input.array == nullptr || owners_reads_.count(input.array) == 0) {
        return emulator::prefix_for(input.load) +
               format("%s needs %s, which is loaded here but never reaches %s. Check the indices.",
                      wrong.c_str(), name, owner.c_str());
      }
      const void* const read = owners_reads_[input.array];
      return emulator::prefix_for(read) +
             format(
                 "%s needs %s, which %s puts in %s, but %s never reads it there. Check both "
                 "indices.",
                 wrong.c_str(), name, emulator::place_beside(input.staging, read).c_str(),
                 input.array->element_at(input.offset).c_str(), owner.c_str());
    }
    if (is_team_work || loads_.size() < 2 || last_read_ == nullptr) return "";
    return emulator::prefix_for(last_read_) +
           format("%s reads all that %s needs, so check how it pairs and adds them.", owner.c_str(),
                  wrong.c_str());
  }

 private:
  struct Input {
    std::string name;
    const void* load = nullptr;
    const void* staging = nullptr;  // the store that put it in shared memory, and where
    const emulator::Array* array = nullptr;
    std::size_t offset = 0;
    bool reaches_owner = false;
  };

  std::uint64_t bits_at(const char* address) const {
    std::uint64_t bits = 0;
    std::memcpy(&bits, address, element_bytes_);
    return bits;
  }

  void add_input(const std::string& name, const void* matrix, int index) {
    const char* const address = static_cast<const char*>(matrix) + index * element_bytes_;
    by_address_[address] = inputs_.size();
    by_value_.emplace(bits_at(address), inputs_.size());
    inputs_.push_back({name});
  }

  template <typename Action>
  void for_holders_of(const char* address, Action action) {
    const auto [first, end] = by_value_.equal_range(bits_at(address));
    for (auto entry = first; entry != end; ++entry) action(inputs_[entry->second]);
  }

  std::size_t element_bytes_;
  Actor store_;
  const void* a_;
  std::vector<Input> inputs_;
  std::unordered_map<const char*, std::size_t> by_address_;
  std::unordered_multimap<std::uint64_t, std::size_t> by_value_;
  std::vector<Access> stores_;
  std::map<char, const void*> loads_;
  std::map<const emulator::Array*, const void*> owners_reads_;
  const void* last_read_ = nullptr;
};

}  // namespace

std::string lines_behind(const Diagnosis& diagnosis, const KernelCode& traced,
                         const Matrices& matrices) {
  if (!diagnosis.first_wrong || !traced.is_plain()) return "";
  const Element wrong = *diagnosis.first_wrong;
  const std::string name = format("C[%d][%d]", wrong.row, wrong.col);
  const Operands operands = matrices.operands();
  StoreFinder finder(static_cast<char*>(operands.c) +
                     (wrong.row * operands.shape.ldc + wrong.col) * size_of(operands.type));
  run_product(traced, operands, &finder);
  if (!finder.store) {
    if (finder.any_store == nullptr) return "\nThe kernel stores nothing in C.";
    return "\n" + emulator::prefix_for(finder.any_store) + "no thread stores " + name +
           ". Check the index and the guards here, and that the Tiling's rows and cols are what a "
           "block covers.";
  }

  std::string text = finder.first_doubt.empty() ? "" : "\n" + finder.first_doubt;
  const Fill fill = matrices.fill();
  const bool all_differ = fill == Fill::random || fill == Fill::positive || fill == Fill::normal;
  if (diagnosis.is_about_inputs && all_differ && operands.shape.k <= LONGEST_SUM_FOLLOWED) {
    InputFollower follower(operands, wrong, *finder.store);
    run_product(traced, operands, &follower);
    const std::string report = follower.report(name, finder.is_team_work);
    if (!report.empty()) text += "\n" + report;
  }
  return text + "\n" + emulator::opening(*finder.store) + " stores " + name + " here.";
}

}  // namespace checking
