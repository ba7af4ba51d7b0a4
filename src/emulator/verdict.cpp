#include "src/emulator/verdict.h"

#include <algorithm>
#include <array>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>

#include "src/common/format.h"
#include "src/common/text.h"
#include "src/common/tokens.h"

namespace emulator {
namespace {

constexpr const char* VERDICT_FILE = "CPU_NVCC_VERDICT";

// In the order of Finding::Kind.
constexpr std::array<const char*, 12> KIND_NAMES = {
    "fault",        "host_crash",   "never_finishes", "not_emulated",   "does_not_compile",
    "refused_call", "refused_copy", "refused_launch", "card_dependent", "suspicion",
    "sampled",      "launched"};

std::string text_of(const std::optional<Index>& index) {
  return index ? format("%u,%u,%u", index->x, index->y, index->z) : "";
}

std::optional<Index> index_in(const std::string& text) {
  Index index{};
  if (std::sscanf(text.c_str(), "%u,%u,%u", &index.x, &index.y, &index.z) != 3) return {};
  return index;
}

// A line that names a place starts at the margin, so that an editor can jump there.
void print(const Finding& finding) {
  std::fflush(stdout);
  const char* margin = finding.line == 0 ? "cpu-nvcc: " : "";
  for (const std::string& line : lines_of(finding.text)) {
    const bool is_place = finding.line != 0 && starts_with(line, finding.file + ":");
    std::fprintf(stderr, "%s%s\n", is_place ? "" : margin, line.c_str());
    margin = "    ";
  }
}

}  // namespace

Finding finding_at(Finding::Kind kind, const std::string& file, int line,
                   const std::string& words) {
  if (line == 0) return {kind, words};
  const std::string path = file.substr(starts_with(file, "./") ? 2 : 0);
  return {kind, format("%s:%d: ", path.c_str(), line) + words, path, line};
}

const char* name_of(Finding::Kind kind) { return KIND_NAMES[static_cast<int>(kind)]; }

bool reports_to_a_person() {
  const char* const path = std::getenv(VERDICT_FILE);
  return path == nullptr || *path == '\0';
}

void report(const Finding& finding) {
  if (reports_to_a_person()) return print(finding);
  std::FILE* const file = std::fopen(std::getenv(VERDICT_FILE), "a");
  const bool is_written = file != nullptr && std::fputs(record_of(finding).c_str(), file) >= 0;
  if (file != nullptr && std::fclose(file) == 0 && is_written) return;
  std::perror("cpu-nvcc: cannot write to $CPU_NVCC_VERDICT");
  std::_Exit(MACHINE_TROUBLE_STATUS);  // a lost finding must not pass for none
}

std::string record_of(const Finding& finding) {
  return joined({name_of(finding.kind), literal_of(finding.file), std::to_string(finding.line),
                 text_of(finding.thread), text_of(finding.block),
                 format("%#" PRIxPTR, finding.address), literal_of(finding.text)},
                "\t") +
         "\n";
}

std::vector<Finding> read_findings(const std::string& records) {
  std::vector<Finding> findings;
  for (const std::string& record : lines_of(records)) {
    const std::vector<std::string> fields = split(record, '\t');
    const auto* const name = std::find(KIND_NAMES.begin(), KIND_NAMES.end(), fields[0]);
    if (fields.size() != 7 || name == KIND_NAMES.end()) continue;
    findings.push_back({static_cast<Finding::Kind>(name - KIND_NAMES.begin()),
                        text_of_literal(fields[6]), text_of_literal(fields[1]),
                        std::atoi(fields[2].c_str()), index_in(fields[3]), index_in(fields[4]),
                        std::strtoull(fields[5].c_str(), nullptr, 16)});
  }
  return findings;
}

}  // namespace emulator
