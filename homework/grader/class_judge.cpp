#include "homework/grader/class_judge.h"

#include <algorithm>

#include "homework/grader/parallel.h"
#include "src/common/text.h"

namespace homework {
namespace {

constexpr std::size_t SHARING_THE_CARD = 4;  // they fit in 2 GB
constexpr int SMALL_SIZE = 16;

}  // namespace

Judgement left_undone(const Mishap& mishap) {
  const std::string reason = std::string("Not graded yet: ") + mishap.what();
  return {{Status::not_checked, reason}, reason + "\n", false};
}

ClassJudge::ClassJudge(const Options& options, const Sandbox& sandbox, Target target)
    : options_(options),
      sandbox_(sandbox),
      target_(target),
      runner_(sandbox, options.seed, /*keeps_all=*/true),
      control_(target, sandbox, runner_) {}

Judge ClassJudge::judge_for(Judgement& judgement) {
  judgement.account.clear();
  return {options_, runner_, [&judgement](const std::string& text) {
            for (const std::string& line : lines_of(text))
              judgement.account += printable(line) + "\n";
          }};
}

Judgement ClassJudge::on_emulator(const Found& found, bool alone) try {
  const Built built = build_submission(found.main, found.sources, Target::emulator, sandbox_);
  Judgement judgement;
  Verdict& verdict = judgement.verdict;
  verdict = judge_for(judgement).on_emulator(built, found.main, alone);
  // A lack of memory or of room looks like a crash, and a solution's own crash comes again.
  if (verdict.status == Status::crashed) {
    control_.require_sound_machine(SMALL_SIZE);
    verdict = judge_for(judgement).on_emulator(built, found.main, alone);
    require_room_in();
  }
  return judgement;
} catch (const Mishap& mishap) {
  return left_undone(mishap);
}

Judgement ClassJudge::on_gpu(const Found& found, const Built& built,
                             const std::vector<Run>& screened) {
  Judgement judgement;
  Verdict& verdict = judgement.verdict;
  Judge judge = judge_for(judgement);
  verdict = judge.on_gpu(built, screened);
  if (!verdict.right() && !built.program.empty()) {
    control_.require_sound_machine(verdict.telling_size);
    // A wrong product may come of a race, so that gets no second try. Only this does.
    if (lacked_gpu(verdict.telling_run)) {
      verdict = judge_for(judgement).on_gpu(built);
      if (!verdict.right()) control_.require_sound_machine(verdict.telling_size);
    }
  }
  if (!verdict.right() && !built.program.empty() && can_build(found.main, Target::emulator)) {
    judge.ask_emulator_why(build_submission(found.main, found.sources, Target::emulator, sandbox_),
                           verdict);
  }
  if (verdict.seconds.empty()) judge.say_why_no_points(verdict);
  return judgement;
}

// All are compiled at once, and then screened. Nothing else runs while one is timed.
void ClassJudge::batch_on_gpu(const std::vector<const Found*>& batch, std::size_t first,
                              const Done& done) {
  std::vector<Built> built(batch.size());
  std::vector<std::vector<Run>> screened(batch.size());
  std::vector<Judgement> judgements(batch.size());
  const auto for_each = [&](std::size_t at_once, const std::function<void(std::size_t)>& step) {
    in_parallel(
        batch.size(),
        [&](std::size_t i) {
          try {
            if (judgements[i].is_final) step(i);
          } catch (const Mishap& mishap) {
            done(first + i, judgements[i] = left_undone(mishap));
          }
        },
        at_once);
  };
  for_each(core_count(), [&](std::size_t i) {
    built[i] = build_submission(batch[i]->main, batch[i]->sources, Target::gpu, sandbox_);
  });
  for_each(SHARING_THE_CARD,
           [&](std::size_t i) { screened[i] = judge_for(judgements[i]).screen(built[i]); });
  for_each(1, [&](std::size_t i) { done(first + i, on_gpu(*batch[i], built[i], screened[i])); });
}

void ClassJudge::judge_all(const std::vector<const Found*>& solutions, const Done& done) {
  if (solutions.empty()) return;
  if (target_ == Target::emulator) {
    return in_parallel(solutions.size(), [&](std::size_t i) {
      done(i, on_emulator(*solutions[i], solutions.size() == 1));
    });
  }
  control_.require_sound_machine(SMALL_SIZE);
  in_parallel(options_.sizes.size(), [&](std::size_t i) { runner_.prepare(options_.sizes[i]); });
  for (std::size_t first = 0; first < solutions.size(); first += core_count()) {
    const std::size_t end = std::min(first + core_count(), solutions.size());
    batch_on_gpu({solutions.begin() + first, solutions.begin() + end}, first, done);
  }
}

}  // namespace homework
