#include "src/product/card.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "src/harness/gpu_failures.h"
#include "src/profile/generations.h"
#include "tests/support/products.h"

namespace {

TEST(FileNames, AreReadableAndKeepUnlikeCardsApart) {
  EXPECT_EQ(file_name_of("Quadro K620"), "QuadroK620");
  EXPECT_EQ(file_name_of("NVIDIA H100 80GB HBM3"), "H100-80GBHBM3");
  EXPECT_EQ(file_name_of("TITAN X (Pascal)"), "TITANXPascal");
  EXPECT_EQ(file_name_of("GRID T4-1Q"), "GRIDT4-1Q");
  EXPECT_EQ(file_name_of("Orin"), "Orin");
  EXPECT_EQ(file_name_of("Quadro RTX 3000 with Max-Q Design"), "QuadroRTX3000withMax-QDesign");
  EXPECT_EQ(file_name_of("NVIDIA A100-PCIE-40GB MIG 1g.5gb"), "A100-PCIE-40GBMIG1g5gb");
  EXPECT_NE(file_name_of("Pro 6000 DC-1-2Q"), file_name_of("Pro 6000 DC-12Q"));
  EXPECT_EQ(file_name_of("-../$(a b)`c`"), "abc");
  EXPECT_EQ(file_name_of("..."), "GPU");
}

TEST(PeakSpeed, MatchesTheDatasheet) {
  Card h100;
  h100.capability = 90;
  h100.multiprocessors = 132;
  h100.clock_khz = 1980000;
  EXPECT_NEAR(profile::peak_gflops(h100), 66900, 10);
}

TEST(GpuFailures, EachNamesItsCauseAndCure) {
  const harness::Circumstances now{12020, 13000, "Tesla T4", 75};
  const struct {
    int error;
    const char* cause;
    const char* cure;
  } cases[] = {
      {2, "out of memory", "smaller size"},
      {35, "CUDA 12.2 and is too old", "older toolkit"},
      {46, "busy", "--device N"},
      {100, "offers no GPU", "CUDA_VISIBLE_DEVICES"},
      {209, "no code for Tesla T4", "ARCH=75"},
      {222, "only PTX", "ARCH=75"},
      {700, "out of bounds", "compute-sanitizer"},
      {702, "watchdog", "smaller size"},
      {803, "different versions", "reboot"},
  };
  for (const auto& failure : cases) {
    EXPECT_TRUE(mentions(harness::cause_and_cure(failure.error, now), failure.cause));
    EXPECT_TRUE(mentions(harness::cause_and_cure(failure.error, now), failure.cure));
  }
}

TEST(GpuFailures, TellAMissingDriverFromAnOldOne) {
  EXPECT_TRUE(mentions(harness::cause_and_cure(35, {0, 13000}), "no NVIDIA driver"));
}

TEST(GpuFailures, TellWhichToolkitAnOldCardNeeds) {
  EXPECT_TRUE(
      mentions(harness::cause_and_cure(209, {13000, 13000, "Quadro K620", 50}),
               "Quadro K620 (capability 5.0), which CUDA 13 dropped.\nRebuild with a CUDA 12"));
  EXPECT_TRUE(
      mentions(harness::cause_and_cure(209, {11040, 11080, "Quadro K2000", 30}), "too old"));
}

TEST(Disturbances, AreADisplayAndOtherProcesses) {
  EXPECT_TRUE(harness::disturbance_warnings(false, 0, nullptr).empty());
  EXPECT_TRUE(mentions(harness::disturbance_warnings(true, -1, nullptr).at(0), "display"));
  EXPECT_TRUE(
      mentions(harness::disturbance_warnings(false, 2, nullptr).at(0), "2 other processes"));
}

TEST(Disturbances, IncludeBlockingLaunches) {
  EXPECT_TRUE(mentions(harness::disturbance_warnings(false, 0, "1").at(0), "CUDA_LAUNCH_BLOCKING"));
  EXPECT_TRUE(harness::disturbance_warnings(false, 0, "0").empty());
  EXPECT_TRUE(harness::disturbance_warnings(false, 0, "").empty());
}

TEST(GpuFailures, AContainerWithoutTheGpuIsNotToldToInstallADriver) {
  harness::Circumstances now{0, 13000};
  now.in_container = true;
  EXPECT_TRUE(mentions(harness::cause_and_cure(35, now), "--gpus all"));
  EXPECT_FALSE(mentions(harness::cause_and_cure(35, now), "install"));
  now.driver = 12020;
  EXPECT_TRUE(mentions(harness::cause_and_cure(35, now), "too old"));
}

TEST(GpuFailures, ASliceThatCannotBeHadNamesTheDriverOrTheCard) {
  Card card;
  card.name = "Quadro K620";
  card.driver = "535.1 (CUDA 12.2)";
  EXPECT_TRUE(mentions(harness::why_no_slice(card, "cuGreenCtxCreate", -1), "this one is 535.1"));
  EXPECT_TRUE(
      mentions(harness::why_no_slice(card, "cuGreenCtxCreate", 801), "slice of Quadro K620"));
}

TEST(Hardware, IsFoundOnTheBusWithoutADriver) {
  std::string root = testing::TempDir() + "machineXXXXXX";
  ASSERT_NE(mkdtemp(root.data()), nullptr);
  const auto plug_in = [&](const char* slot, const char* vendor, const char* kind) {
    const std::filesystem::path folder = root + "/sys/bus/pci/devices/" + slot;
    std::filesystem::create_directories(folder);
    std::ofstream(folder / "vendor") << vendor << '\n';
    std::ofstream(folder / "class") << kind << '\n';
  };
  plug_in("other-graphics", "0x8086", "0x030000");
  plug_in("nvidia-bridge", "0x10de", "0x060400");
  EXPECT_FALSE(harness::has_nvidia_hardware(root));
  plug_in("gpu", "0x10de", "0x030200");
  EXPECT_TRUE(harness::has_nvidia_hardware(root));
  EXPECT_FALSE(harness::is_container(root));
  std::ofstream(root + "/.dockerenv").flush();
  EXPECT_TRUE(harness::is_container(root));
  std::filesystem::remove_all(root);
}

}  // namespace
