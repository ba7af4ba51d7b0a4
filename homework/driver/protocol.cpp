#include "homework/driver/protocol.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <optional>

#include "homework/driver/gpu.h"
#include "homework/driver/trial.h"
#include "src/common/errors.h"

namespace homework {
namespace {

Reply reply_of(Step step, const std::string& text = "", bool succeeded = true) {
  Reply reply{step, succeeded ? 1 : 0, kernels_launched() > 0 ? 1 : 0, {}, {}};
  std::snprintf(reply.text, sizeof reply.text, "%s", text.c_str());
  return reply;
}

Reply reply_of(Step step, const std::array<const int*, 3>& arrays, const std::string& text = "") {
  Reply reply = reply_of(step, text);
  for (int i = 0; i < 3; ++i) reply.addresses[i] = reinterpret_cast<std::uintptr_t>(arrays[i]);
  return reply;
}

void greet() {
  const int memory = open("/proc/self/mem", O_RDWR | O_CLOEXEC);
  Reply reply = reply_of(Step::greet, SOLUTION_FILE);
  iovec data{&reply, sizeof reply};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof memory)] = {};
  msghdr message{};
  message.msg_iov = &data;
  message.msg_iovlen = 1;
  message.msg_control = control;
  message.msg_controllen = sizeof control;
  cmsghdr* rights = CMSG_FIRSTHDR(&message);
  rights->cmsg_len = CMSG_LEN(sizeof memory);
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(rights), &memory, sizeof memory);
  if (sendmsg(CHANNEL, &message, 0) < 0) throw RunError("--judged is for the grader's use.");
  close(memory);
}

bool receive(Request& request) {
  ssize_t bytes = 0;
  do {
    bytes = read(CHANNEL, &request, sizeof request);
  } while (bytes < 0 && errno == EINTR);
  return bytes == sizeof request;
}

void send(const Reply& reply) {
  if (write(CHANNEL, &reply, sizeof reply) < 0) std::_Exit(1);
}

class Server {
 public:
  Reply answer(const Request& request) {
    const auto [step, n] = request;
    const std::size_t bytes = sizeof(int) * n * n;
    switch (step) {
      case Step::open_gpu:
        gpu_ = open_gpu(3 * bytes);
        return reply_of(step, gpu_.description, gpu_.usable);
      case Step::make_arrays:
      case Step::reserve_arrays:
        for (std::optional<Matrix>* input : {&a_, &b_}) {
          input->emplace(n);
          if (step == Step::make_arrays) std::fill((*input)->begin(), (*input)->end(), 0);
        }
        trial_.emplace(*a_, *b_, gpu_.usable, step == Step::make_arrays);
        kernels_launched() = 0;
        return reply_of(step, {a_->begin(), b_->begin(), trial_->product().begin()});
      case Step::allocate_plainly:
        for (void*& memory : plain_) memory = allocate_plainly(bytes);
        break;
      case Step::free_plainly:
        for (void* memory : plain_) free_plainly(memory);
        break;
      case Step::allocate:
        trial_->allocate();
        break;
      case Step::multiply:
        return reply_of(step, trial_->multiply([](const std::string& fault) {
          send(reply_of(Step::multiply, fault));
        }));
      case Step::fetch: {
        const std::string error = gpu_.usable ? last_cuda_error() : "";
        return reply_of(step, trial_->fetch(), error);
      }
      default:
        trial_->release();
    }
    return reply_of(step);
  }

 private:
  Gpu gpu_{};
  std::optional<Matrix> a_, b_;
  std::optional<Trial> trial_;
  void* plain_[3] = {};
};

}  // namespace

void serve_grader() {
  greet();
  Server server;
  for (Request request{}; receive(request);) send(server.answer(request));
}

}  // namespace homework
