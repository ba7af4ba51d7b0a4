// `make profile-accuracy`: holds --explain against what a GPU measured for the study's kernels.
//
//   accuracy FOLDER SET...    each SET is a list of cases in FOLDER, such as unseen for unseen.txt
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

#include "experiments/study/cases.h"
#include "experiments/study/errors.h"
#include "src/common/errors.h"
#include "src/explain/explainer.h"

namespace {

struct Timing {
  int multiprocessors, registers;
  double seconds;
};
struct Counts {
  double shared_passes, sectors;
};

// Each by case, and then by size or by the change advised.
struct Measured {
  explicit Measured(const std::string& folder) {
    for (const Row& row : rows_of(folder + "/times.csv")) {
      times[row.at(0)][std::stoi(row.at(1))] = {std::stoi(row.at(2)), std::stoi(row.at(3)),
                                                std::stod(row.at(4))};
    }
    for (const Row& row : rows_of(folder + "/counts.csv")) {
      counts[row.at(0)][std::stoi(row.at(1))] = {std::stod(row.at(2)), std::stod(row.at(3))};
    }
    for (const Row& row : rows_of(folder + "/loads.csv")) {
      loads[row.at(0)] = {std::stoi(row.at(1)), std::stoi(row.at(2)), std::stoi(row.at(3))};
    }
    for (const Row& row : rows_of(folder + "/advice.csv"))
      changed[row.at(0)][row.at(1)] = row.at(2);
  }

  std::map<std::string, std::map<int, Timing>> times;
  std::map<std::string, std::map<int, Counts>> counts;
  std::map<std::string, std::map<std::string, std::string>> changed;
  std::map<std::string, LoadWidths> loads;
};

struct Score {
  Errors passes, passes_without_nvcc, sectors, seconds, seconds_without_nvcc;
  int advised = 0, faster = 0;
  std::map<std::string, std::string> outcomes;  // of the top advice, by change

  void add(const Score& other) {
    passes.add(other.passes);
    passes_without_nvcc.add(other.passes_without_nvcc);
    sectors.add(other.sectors);
    seconds.add(other.seconds);
    seconds_without_nvcc.add(other.seconds_without_nvcc);
    advised += other.advised;
    faster += other.faster;
  }
};

Shape square(int n) { return {n, n, n, n, n, n}; }

// Advice whose change was not made and measured counts as not faster.
void score_advice(Score& score, Measured& measured, const std::string& name,
                  const explain::Explanation& e) {
  if (e.advice.empty()) return;
  const std::string& change = e.advice.front().change;
  const auto& after = measured.times[measured.changed[name][change]];
  const int n = e.shape.n;
  const double gain = after.count(n) ? measured.times[name].at(n).seconds / after.at(n).seconds : 0;
  ++score.advised;
  if (gain > 1) ++score.faster;
  score.outcomes[change] += gain > 0 ? format(" %.2f", gain) : " untried";
}

Score score_of(Measured& measured, const std::string& name) {
  if (measured.times[name].empty()) throw RunError(name + " has not been measured.");
  Case& study = study_cases().at(name);
  study.source = read_file(study.file);
  const Kernel kernel{name.c_str(), "", nullptr, nullptr, study.code};
  const Timing& first = measured.times[name].begin()->second;
  const profile::Target target = profile::target_for({"H200", {}, first.multiprocessors});
  explain::Explainer with_nvcc(kernel, 0, study.type, target, {}, measured.loads.at(name));
  explain::Explainer without_nvcc(kernel, 0, study.type, target);

  Score score;
  for (const auto& [n, counts] : measured.counts[name]) {
    const explain::Traffic traffic = with_nvcc.explain(square(n), explain::Detail::counts).traffic;
    score.sectors.add(traffic.global_loads.sectors, counts.sectors);
    if (traffic.shared_passes() == 0) continue;
    score.passes.add(traffic.shared_passes(), counts.shared_passes);
    score.passes_without_nvcc.add(
        without_nvcc.explain(square(n), explain::Detail::counts).traffic.shared_passes(),
        counts.shared_passes);
  }
  for (const auto& [n, timing] : measured.times[name]) {
    const explain::Explanation e = without_nvcc.explain(square(n), explain::Detail::advice);
    profile::Work work = with_nvcc.explain(square(n)).work;
    if (!e.prediction) throw RunError(name + " has no prediction.");
    score.seconds_without_nvcc.add(e.prediction->seconds, timing.seconds);
    work.registers = timing.registers;
    score.seconds.add(
        explain::predict_time(work, target).value_or(explain::PredictedTime{}).seconds,
        timing.seconds);
    score_advice(score, measured, name, e);
  }
  return score;
}

void print_row(const std::string& name, const Score& score) {
  std::string outcomes;
  for (const auto& [change, gains] : score.outcomes) outcomes += "  " + change + ':' + gains;
  const auto worst = [](const Errors& errors) {
    return errors.values.empty() ? "-" : format("%+.1f%%", 100 * errors.worst());
  };
  std::printf("%-52s %7s %7s %7s  %s  %s  %3d of %d%s\n", name.c_str(), worst(score.passes).c_str(),
              worst(score.passes_without_nvcc).c_str(), worst(score.sectors).c_str(),
              score.seconds.median_and_worst().c_str(),
              score.seconds_without_nvcc.median_and_worst().c_str(), score.faster, score.advised,
              outcomes.c_str());
  std::fflush(stdout);
}

void print_set(Measured& measured, const std::string& folder, const std::string& set) {
  std::printf("\n%-52s %23s  %14s  %14s  %s\n", "", "worst error of", "time", "time, no nvcc",
              "top advice");
  std::printf("%-52s %7s %7s %7s  %14s  %14s  %s\n", set.c_str(), "passes", "no nvcc", "sectors",
              "median   worst", "median   worst", "was faster, and by how many times");
  Score total;
  for (const std::string& name : words_of(read_file(folder + '/' + set + ".txt"), "\n")) {
    const Score score = score_of(measured, name);
    print_row(name, score);
    total.add(score);
  }
  print_row("all " + set, total);
}

}  // namespace

int main(int argc, char** argv) {
  return exit_status_of([&] {
    if (argc < 3) throw UsageError("give the study's folder and a set. See make profile-accuracy.");
    Measured measured(argv[1]);
    for (int i = 2; i < argc; ++i) print_set(measured, argv[1], argv[i]);
    return 0;
  });
}
