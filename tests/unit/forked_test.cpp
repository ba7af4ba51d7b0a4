// Work in a copy of the process, and the records that come back from it.
#include "src/common/forked.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <csignal>
#include <random>

#include "src/common/errors.h"
#include "src/common/files.h"

namespace {

struct Shelf {
  std::string label;
  std::vector<std::vector<double>> rows;
};

void carry_members(Parcel& parcel, Shelf& shelf) { parcel.carry(shelf.label, shelf.rows); }

// Some are far larger than a pipe holds.
std::vector<Shelf> seeded_shelves(unsigned seed) {
  std::mt19937 random(seed);
  std::vector<Shelf> shelves(random() % 40);
  for (Shelf& shelf : shelves) {
    shelf.label.assign(random() % 20, static_cast<char>(random() % 3));
    shelf.rows.resize(random() % 5);
    for (auto& row : shelf.rows) row.assign(random() % 2000, static_cast<double>(random()));
  }
  return shelves;
}

TEST(Forked, BringsBackWhatWasPackedAndNoMore) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    const Forked packer([&](Parcel& parcel) {
      for (Shelf& shelf : seeded_shelves(seed)) parcel.carry(shelf);
    });
    Parcel parcel = packer.result().value_or(Parcel());
    for (const Shelf& packed : seeded_shelves(seed)) {
      ASSERT_TRUE(parcel.has_more());
      Shelf shelf;
      parcel.carry(shelf);
      EXPECT_EQ(shelf.label, packed.label);
      EXPECT_EQ(shelf.rows, packed.rows);
    }
    EXPECT_FALSE(parcel.has_more());
  }
}

TEST(Forked, GivesNothingForWorkThatFailsAndSparesItsParentsThings) {
  const ScratchFolder kept;
  int count = 1;
  const Forked throws([&](Parcel& parcel) {
    parcel.carry(++count);
    throw RunError("no");
  });
  const Forked dies([](Parcel& /*parcel*/) { std::raise(SIGKILL); });
  EXPECT_FALSE(throws.result());
  EXPECT_FALSE(dies.result());
  EXPECT_EQ(count, 1);
  EXPECT_TRUE(is_folder(kept.path()));
}

TEST(Forked, IsEndedIfNobodyWaits) {
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  {
    const Forked hangs([](Parcel& /*parcel*/) { pause(); });
    close(ends[1]);
  }
  char byte = 0;
  EXPECT_EQ(read(ends[0], &byte, 1), 0);  // nobody holds the other end
  close(ends[0]);
}

}  // namespace
