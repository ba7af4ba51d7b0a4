// Whole files and folders. Every failure is a RunError that names the path and the cause.
#pragma once

#include <string>
#include <vector>

// Refuses what is not a regular file, or is larger than the limit, without reading it.
std::string read_file(const std::string& path, int most_megabytes = 1000);

void write_file(const std::string& path, const std::string& text);

// Writes beside `path` and renames, so that nobody sees half a file and a failure loses nothing.
void put_file(const std::string& path, const std::string& text);

// Renames within one file system, replacing `to`.
void move_file(const std::string& from, const std::string& to);

// Makes its parents too.
void make_folder(const std::string& path);

// The paths in a folder, sorted, without those whose names start with a dot.
std::vector<std::string> list_folder(const std::string& folder);

bool path_exists(const std::string& path);
bool is_folder(const std::string& path);
bool is_same_file(const std::string& a, const std::string& b);
std::string absolute_path(const std::string& path);
std::string base_name(const std::string& path);

// Where plot.gp and data/reference are: $MATMUL_ROOT, or the folder above this program's.
std::string project_root();

// A new hidden folder in `parent`, or in $TMPDIR, which goes with all that it holds.
// While one exists, Ctrl-C and SIGTERM wait: they end the program once it has been removed.
class ScratchFolder {
 public:
  explicit ScratchFolder(const std::string& parent = "");
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::string& path() const { return path_; }
  std::string letters() const { return path_.substr(path_.size() - 6); }  // its random ones
  std::string operator/(const std::string& name) const { return path_ + "/" + name; }

 private:
  std::string path_;
};

// Throws if such a signal is waiting. Long work beside a ScratchFolder calls this now and then.
void stop_if_interrupted();
