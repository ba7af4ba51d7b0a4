#include "src/common/forked.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "src/common/files.h"

void Parcel::carry_bytes(void* start, std::size_t count) {
  if (has_arrived_) {
    unpacked_ += bytes_.copy(static_cast<char*>(start), count, unpacked_);
  } else {
    bytes_.append(static_cast<const char*>(start), count);
  }
}

void Parcel::carry_one(std::string& text) {
  std::size_t size = text.size();
  carry_one(size);
  text.resize(size);
  carry_bytes(text.data(), size);
}

Forked::Forked(const std::function<void(Parcel&)>& work) {
  int ends[2] = {-1, -1};
  std::fflush(stdout);
  id_ = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
  if (id_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // The copy never unwinds past here, where it would clear away what is its parent's.
    try {
      Parcel parcel;
      work(parcel);
      const std::size_t size = parcel.bytes_.size();
      std::FILE* const pipe = fdopen(ends[1], "w");
      std::fwrite(&size, sizeof size, 1, pipe);
      std::fwrite(parcel.bytes_.data(), 1, size, pipe);
      _exit(std::fclose(pipe) == 0 ? 0 : 1);
    } catch (...) {
      _exit(1);
    }
  }
  close(ends[1]);
  pipe_ = ends[0];
}

Forked::~Forked() {
  close(pipe_);
  if (id_ < 0 || waitpid(id_, nullptr, WNOHANG) != 0) return;
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

bool Forked::receive(void* start, std::size_t count) const {
  constexpr int GLANCE_MILLISECONDS = 100;
  for (std::size_t received = 0; received < count;) {
    stop_if_interrupted();
    if (pollfd waiting{pipe_, POLLIN, 0}; poll(&waiting, 1, GLANCE_MILLISECONDS) <= 0) continue;
    const ssize_t more = read(pipe_, static_cast<char*>(start) + received, count - received);
    if (more <= 0) return false;
    received += more;
  }
  return true;
}

std::optional<Parcel> Forked::result() const {
  std::size_t size = 0;
  if (id_ < 0 || !receive(&size, sizeof size)) return std::nullopt;
  Parcel parcel;
  parcel.bytes_.resize(size);
  parcel.has_arrived_ = true;
  if (!receive(parcel.bytes_.data(), size)) return std::nullopt;
  return parcel;
}
