#include "homework/grader/call_filter.h"

#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace homework {
namespace {

#ifdef __x86_64__
constexpr std::uint32_t ARCHITECTURE = AUDIT_ARCH_X86_64;
#else
constexpr std::uint32_t ARCHITECTURE = AUDIT_ARCH_AARCH64;
#endif

// The calls from this number on are younger than Linux 5.0, and the C library does without them.
// They include io_uring, which would go round this filter, and new forms of the calls below.
constexpr std::uint32_t FIRST_NEW_CALL = 424;

constexpr std::uint32_t ALLOW = SECCOMP_RET_ALLOW, CRASH = SECCOMP_RET_TRAP;
constexpr std::uint32_t fail_with(int error) { return SECCOMP_RET_ERRNO | error; }

// An argument's bits under `mask` are `value`.
struct Condition {
  int argument;
  std::uint32_t value;
  std::uint32_t mask = ~0U;
};

// A program for the kernel's packet filter. The first rule that fits a call decides.
class Filter {
 public:
  Filter() {
    load(offsetof(seccomp_data, arch));
    code_.push_back({BPF_JMP | BPF_JEQ | BPF_K, 1, 0, ARCHITECTURE});
    answer(fail_with(ENOSYS));
    load(offsetof(seccomp_data, nr));
    code_.push_back({BPF_JMP | BPF_JGE | BPF_K, 0, 1, FIRST_NEW_CALL});
    answer(fail_with(ENOSYS));
  }

  void rule(long call, const std::vector<Condition>& conditions, std::uint32_t action) {
    auto to_next_rule = static_cast<std::uint8_t>(3 * conditions.size() + 1);
    load(offsetof(seccomp_data, nr));
    code_.push_back({BPF_JMP | BPF_JEQ | BPF_K, 0, to_next_rule, static_cast<std::uint32_t>(call)});
    for (const Condition& condition : conditions) {
      to_next_rule -= 3;
      load(offsetof(seccomp_data, args) + sizeof(std::uint64_t) * condition.argument);
      code_.push_back({BPF_ALU | BPF_AND | BPF_K, 0, 0, condition.mask});
      code_.push_back({BPF_JMP | BPF_JEQ | BPF_K, 0, to_next_rule, condition.value});
    }
    answer(action);
  }

  void refuse(std::initializer_list<long> calls) {
    for (const long call : calls) rule(call, {}, fail_with(EPERM));
  }

  bool install() {
    answer(ALLOW);
    const sock_fprog program{static_cast<unsigned short>(code_.size()), code_.data()};
    // Some kernels would otherwise turn off speculation for a filtered process, and so slow it.
    return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW,
                   &program) == 0;
  }

 private:
  void load(std::uint32_t offset) { code_.push_back({BPF_LD | BPF_W | BPF_ABS, 0, 0, offset}); }
  void answer(std::uint32_t action) { code_.push_back({BPF_RET | BPF_K, 0, 0, action}); }

  std::vector<sock_filter> code_;
};

// CUDA does not start unless it can make a local socket, but it needs to reach nobody through it.
void close_network(Filter& filter) {
  constexpr std::uint32_t KIND = 0xF;
  for (const long call : {SYS_socket, SYS_socketpair}) {
    for (const std::uint32_t kind : {SOCK_STREAM, SOCK_SEQPACKET}) {
      filter.rule(call, {{0, AF_UNIX}, {1, kind, KIND}}, ALLOW);
    }
  }
  filter.rule(SYS_connect, {}, fail_with(ENOENT));
  filter.refuse({SYS_socket, SYS_socketpair, SYS_accept, SYS_accept4});
}

// It may signal itself, as abort() does. SIGKILL and SIGTERM are how the machine ends a process, so
// one that sends itself those gets another. It stays in its process group, which the grader
// watches.
void shield_other_processes(Filter& filter) {
  const auto self = static_cast<std::uint32_t>(getpid());
  for (const std::uint32_t signal : {SIGKILL, SIGTERM}) {
    filter.rule(SYS_kill, {{0, self}, {1, signal}}, CRASH);
    filter.rule(SYS_tgkill, {{0, self}, {2, signal}}, CRASH);
  }
  for (const long call : {SYS_kill, SYS_tgkill}) filter.rule(call, {{0, self}}, ALLOW);
  filter.rule(SYS_prlimit64, {{0, 0}}, ALLOW);
  filter.refuse({SYS_kill, SYS_tgkill, SYS_tkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo,
                 SYS_prlimit64, SYS_setpriority, SYS_setsid, SYS_setpgid, SYS_ptrace, SYS_unshare,
                 SYS_setns, SYS_bpf, SYS_perf_event_open});
  // These reach the user's keys and other programs' memory, or outlive the process.
  filter.refuse({SYS_keyctl, SYS_add_key, SYS_request_key, SYS_shmget, SYS_shmat, SYS_shmctl,
                 SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl, SYS_semget, SYS_semop,
                 SYS_semtimedop, SYS_semctl, SYS_mq_open, SYS_mq_unlink});
}

// Landlock does not guard a file's attributes, nor its length before Linux 6.2.
void shield_files(Filter& filter) {
  constexpr std::uint32_t HOW = O_TRUNC | O_ACCMODE;
  filter.rule(SYS_openat, {{2, O_TRUNC | O_RDONLY, HOW}}, fail_with(EPERM));
  filter.refuse({SYS_truncate, SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat,
                 SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr,
                 SYS_fremovexattr});
#ifdef __x86_64__
  filter.rule(SYS_open, {{1, O_TRUNC | O_RDONLY, HOW}}, fail_with(EPERM));
  filter.refuse({SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat});
#endif
}

}  // namespace

bool filter_system_calls(bool runs_solution) {
  Filter filter;
  close_network(filter);
  shield_other_processes(filter);
  if (runs_solution) shield_files(filter);
  return filter.install();
}

bool keep_in_process_group() {
  Filter filter;
  filter.refuse({SYS_setsid, SYS_setpgid});
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && filter.install();
}

}  // namespace homework
