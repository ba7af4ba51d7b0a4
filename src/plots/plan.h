// Decides which pictures the chosen devices give.
#pragma once

#include "src/data/devices.h"
#include "src/plots/picture.h"

namespace plots {

// With request.dumb, only the simple ones. With request.few, all but a student's few have no
// formats to keep.
Pictures plan_pictures(const data::Devices& devices, const data::Request& request);

// The model's pictures. They take seconds to fit, in which the others can be drawn.
Pictures plan_models(const data::Devices& devices, const data::Request& request);

// Their parts.
void plan_device(const data::Device& device, const data::Devices& all, Pictures& pictures);
void plan_fits(const data::Device& device, Pictures& pictures);
void plan_across(const data::Devices& devices, Pictures& pictures);
void plan_public_cards(const data::Devices& cards, Pictures& pictures);

// "NVIDIA H200, 132 multiprocessors, float"
std::string description_of(const data::Device& device);

// Where one comparison must stand for all, it is that of this block.
std::string middle_block();

// "shared-08", for a picture's name.
std::string file_word(const data::Series& series);

}  // namespace plots
