#include "src/harness/gpu_failures.h"

#include <cstdlib>

#include "src/common/errors.h"
#include "src/common/files.h"
#include "src/common/format.h"
#include "src/common/text.h"

namespace harness {
namespace {

constexpr const char* OR_EMULATE = "\nTo run without it, add --device cpu.";

std::string missing_code(const Circumstances& now) {
  const std::string card =
      format("%s (capability %d.%d)", now.card.c_str(), now.capability / 10, now.capability % 10);
  if (now.capability < 50) {
    return card + " is too old: the lab needs capability 5.0 or later." + OR_EMULATE;
  }
  if (now.capability < 75 && now.toolkit >= 13000) {
    return "this build has no code for " + card + ", which CUDA 13 dropped.\n" +
           "Rebuild with a CUDA 12 toolkit: make NVCC=/path/to/cuda-12/bin/nvcc";
  }
  return format("this build has no code for %s.\nRebuild without ARCH, or with: make ARCH=%d",
                card.c_str(), now.capability);
}

bool has_nvidia_display(const std::string& pci_devices) try {
  for (const std::string& slot : list_folder(pci_devices)) {
    const bool is_display = starts_with(read_file(slot + "/class"), "0x03");
    if (is_display && starts_with(read_file(slot + "/vendor"), "0x10de")) return true;
  }
  return false;
} catch (const RunError&) {
  return false;  // no bus is to be seen
}

}  // namespace

std::string cuda_version_text(int version) {
  return format("%d.%d", version / 1000, version % 1000 / 10);
}

std::string cause_and_cure(int error, const Circumstances& now) {
  const std::string driver = cuda_version_text(now.driver);
  const std::string toolkit = cuda_version_text(now.toolkit);
  if (now.in_container && ((error == 35 && now.driver == 0) || error == 34)) {
    return std::string(
               "this container was started without the machine's GPU. Start it with\n"
               "docker run --gpus all, podman run --device nvidia.com/gpu=all or apptainer --nv.") +
           (error == 34 ? "\nIf it was, take the stubs folder out of LD_LIBRARY_PATH." : "") +
           OR_EMULATE;
  }
  switch (error) {
    case 2:  // cudaErrorMemoryAllocation
      return "the GPU is out of memory. Choose a smaller size, or see with nvidia-smi who holds "
             "it.";
    case 34:  // cudaErrorStubLibrary
      return "the toolkit's stub of libcuda was loaded in place of the driver.\n"
             "Take the stubs folder out of LD_LIBRARY_PATH.";
    case 35:  // cudaErrorInsufficientDriver, which the runtime also gives with no driver at all
      if (now.driver == 0) {
        return std::string(
                   "no NVIDIA driver is installed, or libcuda.so.1 cannot be found.\n"
                   "Ask the administrator to install the driver.") +
               OR_EMULATE;
      }
      return format(
          "the driver supports CUDA %s and is too old for this build, made with CUDA %s.\n"
          "Rebuild with an older toolkit (make NVCC=/path/to/nvcc), or have the driver updated.",
          driver.c_str(), toolkit.c_str());
    case 46:  // cudaErrorDevicesUnavailable
      return "the GPU is busy: another process has it in exclusive mode, or it is closed to "
             "compute.\n"
             "See who with nvidia-smi, then wait or choose another with --device N.";
    case 100:  // cudaErrorNoDevice
      return std::string(
                 "the driver offers no GPU. Check CUDA_VISIBLE_DEVICES and nvidia-smi;\n"
                 "under Slurm, ask for one with --gres=gpu:1.") +
             OR_EMULATE;
    case 98:   // cudaErrorInvalidDeviceFunction
    case 209:  // cudaErrorNoKernelImageForDevice
      return missing_code(now);
    case 222:  // cudaErrorUnsupportedPtxVersion
      return format(
          "this build has only PTX for %s, from CUDA %s, and the driver reads up to CUDA %s.\n"
          "Rebuild with machine code for it (make ARCH=%d), or have the driver updated.",
          now.card.c_str(), toolkit.c_str(), driver.c_str(), now.capability);
    case 700:  // cudaErrorIllegalAddress
    case 716:  // cudaErrorMisalignedAddress
      return "a kernel used an address that is out of bounds or misaligned.\n"
             "To find the line, run the same command under compute-sanitizer, with --no-margins.";
    case 701:  // cudaErrorLaunchOutOfResources
      return "a block needs more registers than a multiprocessor has. Use a smaller block.";
    case 702:  // cudaErrorLaunchTimeout
      return "the display's watchdog stopped a kernel that ran for several seconds.\n"
             "Choose a smaller size, or a GPU that drives no display.";
    case 803:  // cudaErrorSystemDriverMismatch
      return "the driver's library and its kernel module are different versions, as after an "
             "update.\nAsk the administrator to reboot the machine.";
    default:
      return "";
  }
}

std::string why_no_slice(const Card& card, const char* function, int status) {
  if (status == -1 || status == 36) {  // CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER
    return format("--slice needs a driver for CUDA 12.4 or later, and this one is %s.",
                  card.driver.c_str());
  }
  return format(
      "the driver cannot give that slice of %s (%s failed with error %d).\n"
      "Some cards take only certain numbers, and older ones none. Try a multiple of 8, or leave "
      "--slice out.",
      card.name.c_str(), function, status);
}

std::vector<std::string> disturbance_warnings(bool drives_display, int other_processes,
                                              const char* launch_blocking) {
  std::vector<std::string> warnings;
  if (drives_display) {
    warnings.emplace_back(
        "this GPU drives a display, which disturbs its times and stops very long kernels.");
  }
  if (other_processes > 0) {
    warnings.push_back(format("this GPU is in use by %d other process%s, so times may read high.",
                              other_processes, other_processes == 1 ? "" : "es"));
  }
  if (launch_blocking != nullptr && std::atoi(launch_blocking) != 0) {
    warnings.emplace_back(
        "CUDA_LAUNCH_BLOCKING is set, so each time includes a wait for the host. Unset it to "
        "measure.");
  }
  return warnings;
}

bool has_nvidia_hardware(const std::string& root) {
  // The second and third are Jetson's and WSL's, whose GPUs are not on a PCI bus that Linux sees.
  for (const char* node : {"/dev/nvidia0", "/dev/nvhost-gpu", "/usr/lib/wsl/lib/libcuda.so.1"}) {
    if (path_exists(root + node)) return true;
  }
  return has_nvidia_display(root + "/sys/bus/pci/devices");
}

bool is_container(const std::string& root) {
  for (const char* mark :
       {"/.dockerenv", "/run/.containerenv", "/.singularity.d", "/run/secrets/kubernetes.io"}) {
    if (path_exists(root + mark)) return true;
  }
  return false;
}

}  // namespace harness
