// The bookkeeping steps of collect_data.sh: matmul-lab collect STEP ARGUMENT... -- COMMAND LINE
// A step that the script runs with set_from prints assignments for Bash.

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <ctime>

#include "src/commands/command.h"
#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/format.h"
#include "src/common/text.h"
#include "src/data/class_logs.h"
#include "src/data/file_name.h"
#include "src/data/new_run.h"
#include "src/data/one_pace.h"
#include "src/data/run_names.h"
#include "src/data/slurm.h"

namespace commands {
namespace {

std::string variable(const char* name) { return std::getenv(name) ? std::getenv(name) : ""; }

// Under --hosts and --slurm, the machine that this step speaks for, and its part of the table.
std::string target() { return variable("COLLECT_TARGET"); }
std::string outcome(const std::string& name) { return variable("COLLECT_OUTCOMES") + "/" + name; }

std::string spoken(const std::string& line) {
  return target().empty() ? line : "[" + target() + "] " + line;
}

void say(const std::string& line, std::FILE* stream = stdout) {
  std::fprintf(stream, "%s\n", spoken(line).c_str());
}

// Among assignments.
void have_said(const std::string& line) {
  std::puts(data::shell_words({"echo", spoken(line)}).c_str());
}

void complain(const data::RunOptions& options, const std::string& message) {
  say(base_name(options.command[0]) + ": " + message, stderr);
}

void assign(const std::string& name, const std::string& value) {
  std::printf("%s=%s\n", name.c_str(), data::shell_words({value}).c_str());
}

void assign_list(const char* name, const Arguments& words) {
  std::printf("%s=(%s)\n", name, data::shell_words(words).c_str());
}

// The next line of standard input, as soon as it is there.
bool read_line(std::string& line) {
  line.clear();
  int letter = 0;
  while ((letter = std::getchar()) != EOF && letter != '\n') {
    if (!std::iscntrl(letter)) line += static_cast<char>(letter);
  }
  return letter != EOF || !line.empty();
}

// Finds out now, not after the sweep, whether results can be saved.
int check_options(data::RunOptions& options, const Arguments& /*none*/) {
  for (const std::string& folder : {options.data, options.data + "/logs"}) {
    try {
      make_folder(folder);
      const ScratchFolder trial(folder);
    } catch (const RunError& error) {
      throw RunError("cannot write in " + folder + std::strrchr(error.what(), ':') +
                     " Nothing was measured. Name another folder with --data DIR.");
    }
  }
  Arguments asked = options.flags();
  asked.insert(asked.begin(), {"--kernels", options.kernels});
  if (options.range) asked.push_back(options.range->text());
  assign("lab", program_invocation_name);
  assign("mode", options.mode);
  assign("data", options.data);
  assign("partition", options.partition);
  assign("resume_command", options.resume_command());
  assign_list("programs", options.programs);
  assign_list("options", asked);
  if (options.mode == "hosts") assign_list("targets", options.targets);  // slurm-jobs finds its own
  return 0;
}

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  char text[32];
  std::strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", std::gmtime(&now));
  return text;
}

// DESCRIPTION STATUS HOST NODE SOURCES. An interrupted log is never touched: the new one appears
// in one step with the rows that it takes over, under a name that no other process has.
int open_log(data::RunOptions& options, const Arguments& given) {
  data::Sweeper machine{target(), given.at(2), given.at(3), {}};
  for (const std::string& remark :
       machine.describe(options.programs[0], given[0], std::stoi(given[1]))) {
    say(remark, stderr);
  }
  data::Header run = data::run_header(options, machine);
  run["sources"] = given.at(4);
  run["date"] = utc_now();
  options.device = run["device"];

  const std::vector<data::Log> earlier =
      options.resume ? data::logs_in(options.data) : std::vector<data::Log>();
  const data::Log* resumed = data::log_to_resume(run, earlier);
  if (resumed != nullptr && resumed->complete) {
    have_said("This run is already complete, in " + resumed->path);
    assign("log", resumed->path);
    return 0;
  }
  if (resumed != nullptr) run["resumes"] = base_name(resumed->path);
  if (resumed == nullptr && options.resume) {
    have_said("There is no interrupted run to resume, so this one starts from the beginning.");
  }
  data::refuse_unlike_files(run, options.data);

  std::string text = data::log_opening(run);
  const data::Log fresh = data::parse_log({text, "The new log"});
  for (const std::string& program : options.programs) {
    const data::Log& from = resumed != nullptr ? *resumed : fresh;
    const data::Remainder left = data::remainder_of(from, program, program == options.programs[0]);
    for (const std::string& row : left.kept) text += row + "\n";
    if (from.finished.count(program) > 0) text += "# finished: " + program + "\n";
    assign("sizes[" + program + "]", left.sizes);
    assign("kernels[" + program + "]", joined(data::kernels_for(options, machine, program), ","));
  }
  try {
    const ScratchFolder scratch(options.data);
    const std::string path =
        options.data + "/logs/" + data::log_stem(run) + scratch.letters() + ".log";
    write_file(scratch / "log", text);
    move_file(scratch / "log", path);
    assign("log", path);
  } catch (const RunError& error) {
    throw RunError(std::string("nothing was measured: ") + error.what());
  }
  assign("settings", joined(options.flags(), " "));
  assign("finished", "no");
  assign("logged", std::to_string(text.size()));
  return 0;
}

// Passes an executable's rows on, and makes a comment of all else that it prints.
int mark_notes(data::RunOptions& /*options*/, const Arguments& /*none*/) {
  for (std::string line; read_line(line);) {
    if (line.empty() || starts_with(line, data::CSV_COLUMNS)) continue;
    if (starts_with(line, "kernel,")) {
      std::printf("# note: the executable's columns are not those expected: %s\n", line.c_str());
      return 1;
    }
    std::printf("%s%s\n", data::parse_row(line) ? "" : "# note: ", line.c_str());
  }
  return 0;
}

void introduce(const data::Log& log, const std::string& total, const std::string& folder) {
  const data::Header& run = log.header;
  if (run.at("emulated") == "yes") {
    say("This is the CPU emulator: it checks the kernels, but its times say nothing about a GPU.");
  }
  say("Sweeping " + run.at("range") + " on " + run.at("gpu") + " at " + run.at("host") + ": " +
      total + " points.");
  if (run.count("resumes") > 0) {
    say("Resuming " + folder + "/logs/" + run.at("resumes") +
        format(": %zu points are kept.", log.rows.size()));
  }
}

// LOG BYTES. Shows the lines that go into it after that many bytes: tee may have begun already.
int show(data::RunOptions& options, const Arguments& given) {
  std::signal(SIGPIPE, SIG_IGN);  // a sweep goes on when nobody is watching
  data::Log log =
      data::parse_log({read_file(given.at(0)).substr(0, std::stoul(given.at(1))), given[0]});
  const std::string total = std::to_string(log.series.size() * log.range.count());
  if (log.runs.size() == 1) {
    introduce(log, total, options.data);
  } else {
    say("Some times were unsteady or taken at another clock, so they are measured again.");
  }
  const auto or_dash = [](const std::string& number) {
    return number.empty() ? "-" : number.c_str();
  };
  for (std::string line; read_line(line);) {
    if (starts_with(line, "# note: ")) say(line.substr(std::strlen("# note: ")), stderr);
    const std::optional<data::Row> row = data::parse_row(line);
    if (!row) continue;
    const bool is_new = log.rows.emplace(std::pair(row->series(), row->n), *row).second;
    say(format("[%*zu/%s] %-11s block %-4s n = %-5d %12s s %9s GFLOP/s  %s%s",
               static_cast<int>(total.size()), log.rows.size(), total.c_str(),
               data::capitalised(row->kernel).c_str(), row->block.c_str(), row->n,
               or_dash(row->seconds), or_dash(row->gflops), row->status.c_str(),
               is_new ? "" : " (revised)"));
  }
  std::clearerr(stdout);
  return 0;
}

// LOG. Fails unless it has every point, and all are right. Sets what is to be measured again, which
// is nothing once all curves share one clock.
int next_turn(data::RunOptions& options, const Arguments& given) {
  const data::Log log = data::read_log(given.at(0));
  if (starts_with(log.failure, "the connection")) throw RunError(log.failure);
  if (!log.failure.empty()) throw RunError("the sweep failed. " + log.failure);
  if (!log.flaw().empty()) throw RunError("the log is not whole: " + log.flaw());
  const std::optional<data::Turn> turn = data::next_turn(log, options.programs);
  assign_list("sizes", {});
  if (turn) assign("sizes[" + turn->program + "]", turn->sizes);
  assign("logged", std::to_string(read_file(given[0]).size()));
  return 0;
}

// LOG. Prints its last lines.
int close_log(data::RunOptions& /*options*/, const Arguments& given) {
  data::Log log = data::read_log(given.at(0));
  const std::vector<data::Row> changed = data::keep_to_one_pace(log);
  if (!changed.empty()) std::puts("# settled: the rows below keep the sweep to one pace");
  for (const data::Row& row : changed) std::puts(row.line.c_str());
  std::puts("# complete: yes");
  return 0;
}

void report(const std::string& source, const data::Written& written, const std::string& folder) {
  say("Log: " + source);
  for (const std::string& name : written.names) say("Wrote " + folder + "/" + name);
  for (const std::string& notice : written.notices) say(notice, stderr);
}

// LOG, after a sweep.
int split_own_log(data::RunOptions& options, const Arguments& given) {
  const data::Log log = data::read_log(given.at(0));
  const data::Written written = data::replace_files(log, options);
  report(log.path, written, options.data);
  if (target().empty()) {
    std::fputs(data::plot_commands(options.data, written.names).c_str(), stdout);
  } else {
    write_file(outcome(target() + ".files"),
               log.header.at("gpu") + "\n" + joined(written.names, "\n"));
  }
  return 0;
}

// The logs of --split. One bad log does not stop the others.
int split_given_logs(data::RunOptions& options, const Arguments& /*none*/) {
  Arguments names;
  int status = 0;
  for (const data::SplitLog& log : data::split_logs(options)) {
    if (log.refusal.empty()) {
      report(log.source, log.written, options.data);
      names.insert(names.end(), log.written.names.begin(), log.written.names.end());
    } else {
      complain(options, log.refusal);
      status = 1;
    }
  }
  std::fputs(data::plot_commands(options.data, names).c_str(), stdout);
  return status;
}

// Reads sinfo's listing, and gives each GPU type its options for srun, or the reason for none.
int slurm_jobs(data::RunOptions& options, const Arguments& /*none*/) {
  std::string listing;
  for (std::string line; read_line(line);) listing += line + "\n";
  const std::vector<data::Log> earlier =
      options.resume ? data::logs_in(options.data) : std::vector<data::Log>();
  for (const data::SlurmJob& job : data::slurm_jobs_for(options, listing, earlier)) {
    assign("targets[${#targets[@]}]", job.type);
    assign("refusals[" + job.type + "]", job.refusal);
    assign("partitions[" + job.type + "]", job.partitions);
    assign("srun_options[" + job.type + "]", job.flags);
  }
  return 0;
}

// TARGET...: the closing table of --hosts and --slurm.
int outcomes(data::RunOptions& options, const Arguments& targets) {
  int width = 0;
  for (const std::string& name : targets) width = std::max<int>(width, name.size());
  const auto lines = [](const std::string& path) {
    return lines_of(path_exists(path) ? read_file(path) : "");
  };
  Arguments names;
  size_t succeeded = 0;
  say("");
  for (const std::string& name : targets) {
    const Arguments files = lines(outcome(name + ".files"));
    Arguments reason = lines(outcome(name + ".reason"));
    reason.emplace_back("it ended without saying why; see above.");
    if (files.empty()) {
      say(format("%-*s  failed  %s", width, name.c_str(), reason[0].c_str()));
      continue;
    }
    say(format("%-*s  ok      %s, %zu files", width, name.c_str(), files[0].c_str(),
               files.size() - 1));
    names.insert(names.end(), files.begin() + 1, files.end());
    succeeded++;
  }
  say(format("%zu of %zu succeeded.", succeeded, targets.size()));
  if (succeeded < targets.size()) say("To continue: " + options.resume_command(), stderr);
  std::fputs(data::plot_commands(options.data, names).c_str(), stdout);
  return succeeded == targets.size() ? 0 : 1;
}

int collect(const Arguments& words) {
  const std::map<std::string, int (*)(data::RunOptions&, const Arguments&)> steps = {
      {"options", check_options}, {"open-log", open_log},
      {"mark-notes", mark_notes}, {"show", show},
      {"next-turn", next_turn},   {"close-log", close_log},
      {"split", split_own_log},   {"split-given", split_given_logs},
      {"slurm-jobs", slurm_jobs}, {"outcomes", outcomes}};
  const auto divide = std::find(words.begin(), words.end(), "--");
  if (words.end() - divide < 2 || steps.count(words[0]) == 0) {
    std::puts("These are the steps of collect_data.sh. See: collect_data.sh --help");
    return words == Arguments{"--help"} ? 0 : 2;
  }
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  data::RunOptions options;
  options.command = {divide + 1, words.end()};
  try {
    options = data::parse_run_options(options.command);
    return steps.at(words[0])(options, {words.begin() + 1, divide});
  } catch (const std::runtime_error& error) {
    complain(options, error.what());
    if (!target().empty()) write_file(outcome(target() + ".reason"), error.what());
    return dynamic_cast<const UsageError*>(&error) != nullptr ? 2 : 1;
  }
}

const Command COLLECT("collect", "the steps of collect_data.sh", collect);

}  // namespace

}  // namespace commands
