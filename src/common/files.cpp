#include "src/common/files.h"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "src/common/errors.h"
#include "src/common/format.h"
#include "src/common/sorting.h"
#include "src/common/text.h"

namespace fs = std::filesystem;

namespace {

volatile std::sig_atomic_t waiting_signal = 0;
std::atomic<int> scratch_folders;

[[noreturn]] void fail(const std::string& action, const std::string& path, int cause = errno) {
  throw RunError("cannot " + action + " " + printable(path) + ": " + std::strerror(cause) + ".");
}

void handle_signals(void (*handler)(int)) {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;  // as under nohup
    action.sa_handler = handler;
    action.sa_flags = 0;  // so that waiting for a child is interrupted
    sigaction(number, &action, nullptr);
  }
}

}  // namespace

std::string read_file(const std::string& path, int most_megabytes) {
  const std::string name = printable(path);
  if (!path_exists(path)) throw RunError(name + ": no such file.");
  std::error_code error;
  const auto size = fs::file_size(path, error);
  if (error || access(path.c_str(), R_OK) != 0) {
    throw RunError(name + ": not a file that you can read.");
  }
  if (size > most_megabytes * 1000000ULL) {
    throw RunError(
        format("%s: too large; the limit for a data file is %d MB.", name.c_str(), most_megabytes));
  }
  std::FILE* file = std::fopen(path.c_str(), "rb");
  if (file == nullptr) fail("read", path);
  std::string text(size, '\0');
  text.resize(std::fread(text.data(), 1, size, file));
  const bool failed = std::ferror(file) != 0;
  std::fclose(file);
  if (failed) fail("read", path);
  return text;
}

void write_file(const std::string& path, const std::string& text) {
  std::FILE* file = std::fopen(path.c_str(), "wb");
  if (file == nullptr) fail("write", path);
  const bool whole = std::fwrite(text.data(), 1, text.size(), file) == text.size();
  if (std::fclose(file) != 0 || !whole) fail("write", path);
}

void put_file(const std::string& path, const std::string& text) {
  const ScratchFolder beside(contains(path, "/") ? fs::path(path).parent_path().string() : ".");
  write_file(beside / base_name(path), text);
  move_file(beside / base_name(path), path);
}

void move_file(const std::string& from, const std::string& to) {
  if (std::rename(from.c_str(), to.c_str()) != 0) fail("write", to);
}

void make_folder(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (!is_folder(path)) fail("make the folder", path, error ? error.value() : EEXIST);
}

std::vector<std::string> list_folder(const std::string& folder) {
  std::error_code error;
  std::vector<std::string> paths;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    if (base_name(entry.path())[0] != '.') paths.push_back(entry.path());
  }
  if (error) fail("read the folder", folder, error.value());
  sort_stably(paths);
  return paths;
}

bool path_exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

bool is_same_file(const std::string& a, const std::string& b) {
  std::error_code ignored;
  return fs::equivalent(a, b, ignored);
}

std::string absolute_path(const std::string& path) {
  std::error_code nameless;  // the current folder may be on a mount that this process cannot see
  return is_same_file(fs::current_path(nameless), ".") ? fs::absolute(path).string() : path;
}

std::string base_name(const std::string& path) { return path.substr(path.rfind('/') + 1); }

std::string project_root() {
  const char* root = std::getenv("MATMUL_ROOT");
  return root != nullptr ? root : fs::canonical("/proc/self/exe").parent_path().parent_path();
}

ScratchFolder::ScratchFolder(const std::string& parent) {
  const char* variable = std::getenv("TMPDIR");
  const std::string temporary = variable != nullptr && *variable != '\0' ? variable : "/tmp";
  path_ = absolute_path(parent.empty() ? temporary : parent) + "/.new.XXXXXX";
  if (mkdtemp(path_.data()) == nullptr) {
    if (!parent.empty()) fail("write in", parent);
    throw RunError(format("cannot make a temporary folder in %s: %s. Set TMPDIR to one with room.",
                          printable(temporary).c_str(), std::strerror(errno)));
  }
  if (scratch_folders++ == 0) handle_signals([](int number) { waiting_signal = number; });
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  if (--scratch_folders > 0) return;
  handle_signals(SIG_DFL);
  if (waiting_signal != 0) std::raise(waiting_signal);
}

void stop_if_interrupted() {
  if (waiting_signal != 0) throw RunError("interrupted.");
}
