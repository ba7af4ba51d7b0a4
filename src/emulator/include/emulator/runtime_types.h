// The types and constants of CUDA's runtime, with CUDA's names and values.
#pragma once

#include <cstddef>

// Helper headers ask for these before they define their checks.
#define __DRIVER_TYPES_H__
#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define CUDART_VERSION 13000
#define CUDA_VERSION 13000
#define CUDART_CB
#define CUDARTAPI

#define EMULATOR_ERRORS(ERROR)                                                                \
  ERROR(cudaSuccess, 0, "no error")                                                           \
  ERROR(cudaErrorInvalidValue, 1, "invalid argument")                                         \
  ERROR(cudaErrorMemoryAllocation, 2, "out of memory")                                        \
  ERROR(cudaErrorInitializationError, 3, "initialization error")                              \
  ERROR(cudaErrorCudartUnloading, 4, "driver shutting down")                                  \
  ERROR(cudaErrorInvalidConfiguration, 9, "invalid configuration argument")                   \
  ERROR(cudaErrorInvalidPitchValue, 12, "invalid pitch argument")                             \
  ERROR(cudaErrorInvalidSymbol, 13, "invalid device symbol")                                  \
  ERROR(cudaErrorInvalidHostPointer, 16, "invalid host pointer")                              \
  ERROR(cudaErrorInvalidDevicePointer, 17, "invalid device pointer")                          \
  ERROR(cudaErrorInvalidMemcpyDirection, 21, "invalid copy direction for memcpy")             \
  ERROR(cudaErrorInsufficientDriver, 35,                                                      \
        "CUDA driver version is insufficient for CUDA runtime version")                       \
  ERROR(cudaErrorDevicesUnavailable, 46, "CUDA-capable device(s) is/are busy or unavailable") \
  ERROR(cudaErrorMissingConfiguration, 52, "__global__ function call is not configured")      \
  ERROR(cudaErrorInvalidDeviceFunction, 98, "invalid device function")                        \
  ERROR(cudaErrorNoDevice, 100, "no CUDA-capable device is detected")                         \
  ERROR(cudaErrorInvalidDevice, 101, "invalid device ordinal")                                \
  ERROR(cudaErrorNoKernelImageForDevice, 209,                                                 \
        "no kernel image is available for execution on the device")                           \
  ERROR(cudaErrorInvalidResourceHandle, 400, "invalid resource handle")                       \
  ERROR(cudaErrorNotReady, 600, "device not ready")                                           \
  ERROR(cudaErrorIllegalAddress, 700, "an illegal memory access was encountered")             \
  ERROR(cudaErrorLaunchOutOfResources, 701, "too many resources requested for launch")        \
  ERROR(cudaErrorLaunchTimeout, 702, "the launch timed out and was terminated")               \
  ERROR(cudaErrorAssert, 710, "device-side assert triggered")                                 \
  ERROR(cudaErrorHostMemoryAlreadyRegistered, 712,                                            \
        "part or all of the requested memory range is already mapped")                        \
  ERROR(cudaErrorHostMemoryNotRegistered, 713,                                                \
        "pointer does not correspond to a registered memory region")                          \
  ERROR(cudaErrorMisalignedAddress, 716, "misaligned address")                                \
  ERROR(cudaErrorLaunchFailure, 719, "unspecified launch failure")                            \
  ERROR(cudaErrorNotSupported, 801, "operation not supported")                                \
  ERROR(cudaErrorUnknown, 999, "unknown error")

#define EMULATOR_ENUMERATOR(name, number, meaning) name = (number),
enum cudaError { EMULATOR_ERRORS(EMULATOR_ENUMERATOR) };
#undef EMULATOR_ENUMERATOR
using cudaError_t = cudaError;

enum cudaMemcpyKind {
  cudaMemcpyHostToHost,
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault,
};

using cudaStream_t = struct CUstream_st*;
using cudaEvent_t = struct CUevent_st*;
using cudaHostFn_t = void (*)(void* data);
using cudaStreamCallback_t = void (*)(cudaStream_t stream, cudaError_t status, void* data);

// In CUDA's header this is a macro for 0, and so it also serves as a stream.
#define cudaStreamDefault 0
#define cudaStreamLegacy (reinterpret_cast<cudaStream_t>(1))
#define cudaStreamPerThread (reinterpret_cast<cudaStream_t>(2))
constexpr unsigned cudaStreamNonBlocking = 1;
constexpr unsigned cudaEventDefault = 0, cudaEventBlockingSync = 1, cudaEventDisableTiming = 2,
                   cudaEventWaitDefault = 0;
constexpr unsigned cudaHostAllocDefault = 0, cudaHostAllocPortable = 1, cudaHostAllocMapped = 2,
                   cudaHostAllocWriteCombined = 4;
constexpr unsigned cudaHostRegisterDefault = 0, cudaHostRegisterPortable = 1,
                   cudaHostRegisterMapped = 2, cudaHostRegisterReadOnly = 8;
constexpr unsigned cudaDeviceScheduleAuto = 0, cudaDeviceScheduleSpin = 1,
                   cudaDeviceScheduleYield = 2, cudaDeviceScheduleBlockingSync = 4,
                   cudaDeviceBlockingSync = 4, cudaDeviceMapHost = 8;
constexpr unsigned cudaMemAttachGlobal = 1, cudaMemAttachHost = 2, cudaMemAttachSingle = 4;
constexpr int cudaCpuDeviceId = -1;

enum cudaFuncCache {
  cudaFuncCachePreferNone,
  cudaFuncCachePreferShared,
  cudaFuncCachePreferL1,
  cudaFuncCachePreferEqual
};
enum cudaSharedMemConfig {
  cudaSharedMemBankSizeDefault,
  cudaSharedMemBankSizeFourByte,
  cudaSharedMemBankSizeEightByte
};
enum cudaSharedCarveout {
  cudaSharedmemCarveoutDefault = -1,
  cudaSharedmemCarveoutMaxL1 = 0,
  cudaSharedmemCarveoutMaxShared = 100,
};
enum cudaFuncAttribute {
  cudaFuncAttributeMaxDynamicSharedMemorySize = 8,
  cudaFuncAttributePreferredSharedMemoryCarveout = 9
};
enum cudaComputeMode {
  cudaComputeModeDefault,
  cudaComputeModeExclusive,
  cudaComputeModeProhibited,
  cudaComputeModeExclusiveProcess,
};
enum cudaLimit { cudaLimitStackSize, cudaLimitPrintfFifoSize, cudaLimitMallocHeapSize };
enum cudaMemoryType {
  cudaMemoryTypeUnregistered,
  cudaMemoryTypeHost,
  cudaMemoryTypeDevice,
  cudaMemoryTypeManaged
};
enum cudaMemoryAdvise {
  cudaMemAdviseSetReadMostly = 1,
  cudaMemAdviseUnsetReadMostly,
  cudaMemAdviseSetPreferredLocation,
  cudaMemAdviseUnsetPreferredLocation,
  cudaMemAdviseSetAccessedBy,
  cudaMemAdviseUnsetAccessedBy,
};
enum cudaMemLocationType { cudaMemLocationTypeDevice = 1, cudaMemLocationTypeHost };

struct cudaMemLocation {
  cudaMemLocationType type;
  int id;
};

struct cudaExtent {
  std::size_t width, height, depth;  // the width is in bytes
};

struct cudaPos {
  std::size_t x, y, z;
};

struct cudaPitchedPtr {
  void* ptr;
  std::size_t pitch, xsize, ysize;
};

struct cudaMemcpy3DParms {
  cudaPos srcPos;
  cudaPitchedPtr srcPtr;
  cudaPos dstPos;
  cudaPitchedPtr dstPtr;
  cudaExtent extent;
  cudaMemcpyKind kind;
};

struct cudaPointerAttributes {
  cudaMemoryType type;
  int device;
  void *devicePointer, *hostPointer;
};

struct cudaFuncAttributes {
  std::size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, maxDynamicSharedSizeBytes,
      preferredShmemCarveout;
};

// Each attribute, with its number and its member of cudaDeviceProp.
#define EMULATOR_ATTRIBUTES(ROW)                                        \
  ROW(MaxThreadsPerBlock, 1, maxThreadsPerBlock)                        \
  ROW(MaxBlockDimX, 2, maxThreadsDim[0])                                \
  ROW(MaxBlockDimY, 3, maxThreadsDim[1])                                \
  ROW(MaxBlockDimZ, 4, maxThreadsDim[2])                                \
  ROW(MaxGridDimX, 5, maxGridSize[0])                                   \
  ROW(MaxGridDimY, 6, maxGridSize[1])                                   \
  ROW(MaxGridDimZ, 7, maxGridSize[2])                                   \
  ROW(MaxSharedMemoryPerBlock, 8, sharedMemPerBlock)                    \
  ROW(TotalConstantMemory, 9, totalConstMem)                            \
  ROW(WarpSize, 10, warpSize)                                           \
  ROW(MaxPitch, 11, memPitch)                                           \
  ROW(MaxRegistersPerBlock, 12, regsPerBlock)                           \
  ROW(ClockRate, 13, clockRate)                                         \
  ROW(TextureAlignment, 14, textureAlignment)                           \
  ROW(GpuOverlap, 15, deviceOverlap)                                    \
  ROW(MultiProcessorCount, 16, multiProcessorCount)                     \
  ROW(KernelExecTimeout, 17, kernelExecTimeoutEnabled)                  \
  ROW(Integrated, 18, integrated)                                       \
  ROW(CanMapHostMemory, 19, canMapHostMemory)                           \
  ROW(ComputeMode, 20, computeMode)                                     \
  ROW(ConcurrentKernels, 31, concurrentKernels)                         \
  ROW(EccEnabled, 32, ECCEnabled)                                       \
  ROW(PciBusId, 33, pciBusID)                                           \
  ROW(PciDeviceId, 34, pciDeviceID)                                     \
  ROW(TccDriver, 35, tccDriver)                                         \
  ROW(MemoryClockRate, 36, memoryClockRate)                             \
  ROW(GlobalMemoryBusWidth, 37, memoryBusWidth)                         \
  ROW(L2CacheSize, 38, l2CacheSize)                                     \
  ROW(MaxThreadsPerMultiProcessor, 39, maxThreadsPerMultiProcessor)     \
  ROW(AsyncEngineCount, 40, asyncEngineCount)                           \
  ROW(UnifiedAddressing, 41, unifiedAddressing)                         \
  ROW(PciDomainId, 50, pciDomainID)                                     \
  ROW(ComputeCapabilityMajor, 75, major)                                \
  ROW(ComputeCapabilityMinor, 76, minor)                                \
  ROW(StreamPrioritiesSupported, 78, streamPrioritiesSupported)         \
  ROW(GlobalL1CacheSupported, 79, globalL1CacheSupported)               \
  ROW(LocalL1CacheSupported, 80, localL1CacheSupported)                 \
  ROW(MaxSharedMemoryPerMultiprocessor, 81, sharedMemPerMultiprocessor) \
  ROW(MaxRegistersPerMultiprocessor, 82, regsPerMultiprocessor)         \
  ROW(ManagedMemory, 83, managedMemory)                                 \
  ROW(IsMultiGpuBoard, 84, isMultiGpuBoard)                             \
  ROW(PageableMemoryAccess, 88, pageableMemoryAccess)                   \
  ROW(ConcurrentManagedAccess, 89, concurrentManagedAccess)             \
  ROW(ComputePreemptionSupported, 90, computePreemptionSupported)       \
  ROW(CooperativeLaunch, 95, cooperativeLaunch)                         \
  ROW(MaxSharedMemoryPerBlockOptin, 97, sharedMemPerBlockOptin)         \
  ROW(MaxBlocksPerMultiprocessor, 106, maxBlocksPerMultiProcessor)      \
  ROW(ReservedSharedMemoryPerBlock, 111, reservedSharedMemPerBlock)     \
  ROW(MemoryPoolsSupported, 115, memoryPoolsSupported)

#define EMULATOR_ENUMERATOR(name, number, member) cudaDevAttr##name = (number),
enum cudaDeviceAttr { EMULATOR_ATTRIBUTES(EMULATOR_ENUMERATOR) };
#undef EMULATOR_ENUMERATOR

struct cudaDeviceProp {
  char name[256];
  struct {
    char bytes[16];
  } uuid;
  int major, minor, multiProcessorCount, warpSize;
  int maxThreadsPerBlock, maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor, maxThreadsDim[3],
      maxGridSize[3];
  int regsPerBlock, regsPerMultiprocessor;
  std::size_t sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor,
      reservedSharedMemPerBlock;
  std::size_t totalGlobalMem, totalConstMem, memPitch, textureAlignment, surfaceAlignment;
  int maxTexture1D, maxTexture2D[2], maxTexture3D[3], maxTexture1DLayered[2],
      maxTexture2DLayered[3];
  int l2CacheSize, persistingL2CacheMaxSize, clockRate, memoryClockRate, memoryBusWidth;
  int deviceOverlap, asyncEngineCount, concurrentKernels, canMapHostMemory, unifiedAddressing,
      managedMemory;
  int concurrentManagedAccess, pageableMemoryAccess, memoryPoolsSupported,
      streamPrioritiesSupported;
  int globalL1CacheSupported, localL1CacheSupported, computePreemptionSupported, cooperativeLaunch;
  int integrated, kernelExecTimeoutEnabled, computeMode, ECCEnabled, tccDriver, isMultiGpuBoard;
  int pciBusID, pciDeviceID, pciDomainID;
};
