// Zip and tar files, by way of unzip, tar and zip.
#pragma once

#include <string>

#include "homework/grader/sandbox.h"

namespace homework {

// What may come out of a course site's download, and out of one student's archive in it.
constexpr int DOWNLOAD_MEGABYTES = 4000, STUDENT_MEGABYTES = 200;

// By its name, whatever the case.
bool is_archive(const std::string& name);

// Returns why the archive is refused, or nothing. Throws RunError if the machine is at fault.
std::string unpack(const std::string& archive, const JobFolder& into, int most_megabytes,
                   const Sandbox& sandbox);

// Zips what `folder` holds. False if zip is not installed; throws RunError if it fails.
bool pack(const std::string& folder, const std::string& archive);

}  // namespace homework
