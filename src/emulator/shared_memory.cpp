#include "src/emulator/include/emulator/shared_memory.h"

#include <algorithm>
#include <deque>

#include "src/common/format.h"
#include "src/emulator/shared_arrays.h"
#include "src/emulator/source_lines.h"

namespace emulator {

// An extern __shared__ array at file scope is a name for its middle.
alignas(1024) char dynamic_box[MOST_SHARED + 2 * GUARD_AROUND_SHARED] asm("cpu_nvcc_dynamic_box");
static_assert(GUARD_AROUND_SHARED == 65536);
asm(".globl cpu_nvcc_dynamic_shared\n.set cpu_nvcc_dynamic_shared, cpu_nvcc_dynamic_box + 65536");

namespace {

SharedArrays* of_launch = nullptr;

// Variables at file scope are declared before main starts.
std::deque<Array>& declared() {
  static auto& arrays = *new std::deque<Array>;  // kernels may run at exit
  return arrays;
}

std::optional<Finding>& aliases_at_file_scope() {
  static auto& aliases = *new std::optional<Finding>;
  return aliases;
}

Array& dynamic_array() {
  static Array& array = []() -> Array& {
    Array& made =
        declared().emplace_back("shared", dynamic_box + GUARD_AROUND_SHARED, 0, 4, Space::shared);
    made.is_dynamic = true;
    return made;
  }();
  return array;
}

}  // namespace

void declare_shared(SharedVariable& variable, const char* name, std::size_t alignment,
                    SourceLine where) {
  if (variable.array == nullptr) {
    variable.array =
        &declared().emplace_back(name, static_cast<char*>(variable.box) + GUARD_AROUND_SHARED,
                                 variable.bytes, variable.element_bytes, Space::shared);
    variable.array->extents.assign(
        variable.extents, std::find(std::begin(variable.extents), std::end(variable.extents), 0));
    variable.array->declared = where;
    variable.array->alignment = alignment;
  }
  if (of_launch != nullptr) of_launch->use(*variable.array);
}

void* declare_dynamic_shared(const char* name, std::size_t element_bytes) {
  Array& array = dynamic_array();
  if (array.name != name) array.name = name;
  array.element_bytes = element_bytes;
  return array.start;
}

void declare_alias(const char* first, int first_line, const char* second, SourceLine where) {
  std::optional<Finding>& aliases =
      of_launch != nullptr ? of_launch->aliases : aliases_at_file_scope();
  if (aliases) return;
  aliases = finding_at(Finding::Kind::fault, where.file, where.line,
                       format("%s starts at the same address as %s, which line %d declares, so "
                              "each overwrites the other.\n"
                              "All extern __shared__ arrays do. Declare one, and point the second "
                              "past the first's end.",
                              second, first, first_line));
}

SharedArrays::SharedArrays(std::size_t dynamic_bytes) : aliases(aliases_at_file_scope()) {
  dynamic_array().bytes = dynamic_bytes;
  use(dynamic_array());
  of_launch = this;
}

SharedArrays::~SharedArrays() {
  of_launch = nullptr;
  for (Array* array : in_use_) array->forget_history();
}

void SharedArrays::begin_block() {
  for (Array* array : in_use_) array->poison();
}

void SharedArrays::use(Array& array) {
  if (std::find(in_use_.begin(), in_use_.end(), &array) != in_use_.end()) return;
  in_use_.push_back(&array);
  array.poison();
}

Array* SharedArrays::near(std::uintptr_t address) {
  const auto is_near = [&](const Array& array) {
    const std::size_t bytes = array.is_dynamic ? MOST_SHARED : array.bytes;
    return address - reinterpret_cast<std::uintptr_t>(array.start) + GUARD_AROUND_SHARED <
           bytes + 2 * GUARD_AROUND_SHARED;
  };
  for (Array* array : in_use_) {
    if (is_near(*array)) return array;
  }
  const auto found = std::find_if(declared().begin(), declared().end(), is_near);
  if (found == declared().end()) return nullptr;
  use(*found);
  return &*found;
}

void SharedArrays::touch(const Array& array, const void* code) {
  if (array.is_dynamic || std::count(touched_.begin(), touched_.end(), &array) != 0) return;
  touched_.push_back(&array);
  std::size_t touched = 0;
  for (const Array* each : touched_) touched += each->bytes;
  if (touched <= MOST_STATIC_SHARED && touched + dynamic_array().bytes <= MOST_SHARED) return;

  std::size_t bytes = 0;
  std::string names;
  for (const Array* each : in_use_) {
    if (each->is_dynamic) continue;
    bytes += each->bytes;
    names += (names.empty() ? "" : ", ") + each->name;
  }
  const std::string limit =
      touched > MOST_STATIC_SHARED
          ? "48 KB, so any card refuses the launch.\nUse smaller tiles, or extern "
            "__shared__ memory, which may be larger"
          : "what the dynamic shared memory leaves of 227 KB";
  const CodeLine at = line_of(code);
  throw LaunchRefused(
      finding_at(Finding::Kind::refused_launch, at.file, at.line,
                 format("%.4g KB of static shared memory (%s) is over %s.",
                        static_cast<double>(bytes) / 1024, names.c_str(), limit.c_str())));
}

const Array* SharedArrays::misaligner_of(const Array& array, std::size_t width) const {
  if (array.is_dynamic || array.alignment >= width) return nullptr;
  const Array* before = nullptr;
  std::size_t offset = 0;
  for (const Array* each : in_use_) {
    if (each->is_dynamic) continue;
    offset = (offset + each->alignment - 1) / each->alignment * each->alignment;
    if (each == &array) break;
    offset += each->bytes;
    if (each->bytes % width != 0) before = each;
  }
  return offset % width != 0 ? before : nullptr;
}

}  // namespace emulator
