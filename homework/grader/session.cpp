#include "homework/grader/session.h"

#include <sys/socket.h>

#include <atomic>
#include <cstring>
#include <random>
#include <utility>

#include "homework/grader/parallel.h"
#include "src/common/statistics.h"

namespace homework {
namespace {

// One core moves another process's memory slowly, so large matrices are shared out in pieces.
template <typename Move, typename Byte>
bool in_pieces(Move move, int memory, Byte* start, std::size_t bytes, std::uintptr_t address) {
  constexpr std::size_t PIECE = 4 << 20, MOST_THREADS = 8;
  std::atomic<bool> whole = true;
  const auto move_piece = [&](std::size_t i) {
    const std::size_t size = std::min(PIECE, bytes - i * PIECE);
    const auto place = static_cast<off_t>(address + i * PIECE);
    if (move(memory, start + i * PIECE, size, place) != static_cast<ssize_t>(size)) whole = false;
  };
  in_parallel((bytes + PIECE - 1) / PIECE, move_piece, std::min(core_count(), MOST_THREADS));
  return whole;
}

}  // namespace

Session::Session(const Sandbox& sandbox, Job job) : folder_(sandbox) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0 || findings_ < 0)
    throw RunError(std::string("cannot talk to the solution: ") + std::strerror(errno) + ".");
  channel_.reset(ends[0]);
  const Descriptor far_end(ends[1]);
  job.command.words.emplace_back("--judged");
  job.command.descriptors = {far_end, findings_};
  job.command.variables.push_back(FindingsFile::variable(CHANNEL + 1));
  job.command.folder = job.scratch = folder_.path();
  job.runs_solution = true;
  job_.emplace(sandbox, job);
}

std::optional<Reply> Session::await(Step step, Descriptor* attached) {
  if (!job_->wait_for(channel_)) return std::nullopt;
  Reply reply{};
  iovec data{&reply, sizeof reply};
  alignas(cmsghdr) char control[CMSG_LEN(sizeof(int))] = {};
  msghdr message{};
  message.msg_iov = &data;
  message.msg_iovlen = 1;
  message.msg_control = control;
  message.msg_controllen = attached != nullptr ? sizeof control : 0;
  const ssize_t bytes = recvmsg(channel_, &message, MSG_CMSG_CLOEXEC | MSG_DONTWAIT);
  if (const cmsghdr* rights = CMSG_FIRSTHDR(&message);
      bytes >= 0 && attached != nullptr && rights != nullptr) {
    int descriptor = -1;
    std::memcpy(&descriptor, CMSG_DATA(rights), sizeof descriptor);
    attached->reset(descriptor);
  }
  if (bytes != sizeof reply || reply.step != step) return std::nullopt;
  reply.text[sizeof reply.text - 1] = '\0';
  return reply;
}

std::optional<Reply> Session::greeting() { return await(Step::greet, &memory_); }

std::optional<Reply> Session::ask(Step step, int n) {
  const Request request{step, n};
  const auto start = std::chrono::steady_clock::now();
  send(channel_, &request, sizeof request, MSG_NOSIGNAL | MSG_DONTWAIT);
  if (std::exchange(frozen_, false)) job_->thaw();
  std::optional<Reply> reply = await(step);
  seconds_ = seconds_since(start);
  return reply;
}

std::optional<Reply> Session::ask_timed(Step step, int n) {
  std::optional<Reply> reply = ask(step, n);
  frozen_ = reply.has_value();
  if (frozen_) job_->freeze();
  return reply;
}

bool Session::write(const Matrix& matrix, std::uintptr_t address) const {
  return in_pieces(pwrite, memory_, reinterpret_cast<const char*>(matrix.begin()),
                   matrix.size() * sizeof(int), address);
}

// A card goes on copying to a frozen process. So a few rows are read first, within microseconds,
// and those are the ones that count.
std::optional<Matrix> Session::read(std::uintptr_t address, int n) const {
  constexpr int FIRST_ROWS = 8;
  const std::size_t row_bytes = sizeof(int) * n;
  std::random_device random;
  std::vector<std::pair<int, std::vector<unsigned>>> first;
  for (int i = 0; i < FIRST_ROWS; ++i) {
    auto& [row, elements] = first.emplace_back(i == 0 ? n - 1 : random() % n, n);
    if (pread(memory_, elements.data(), row_bytes, static_cast<off_t>(address + row * row_bytes)) <
        0)
      return std::nullopt;
  }
  Matrix matrix(n);
  if (!in_pieces(pread, memory_, reinterpret_cast<char*>(matrix.begin()), n * row_bytes, address))
    return std::nullopt;
  for (const auto& [row, elements] : first)
    std::copy(elements.begin(), elements.end(), matrix.row(row));
  return matrix;
}

Outcome Session::finish(bool now) {
  if (!now) {
    shutdown(channel_, SHUT_WR);
    job_->thaw();
  }
  return job_->finish(now);
}

}  // namespace homework
