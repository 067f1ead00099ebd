// What the benchmarks share. Each area is a program that prints its rows of the one table of `./dev bench`.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "formats/os/files.hpp"

namespace tetrachord::bench {

void print_row(const std::string& work, const std::string& ours, const std::string& peer = "",
               const std::string& ratio = "");

/// Seconds of processor time that this thread spends in `work`; other programs on the machine do not count.
double cpu_seconds(const std::function<void()>& work);

/// The value below which `share` of the samples lie: 0.5 for the median, 1 for the worst.
double percentile(std::vector<double> samples, double share);

/// What the program holds on the heap now. Subtract a reading taken before a subsystem was made.
double heap_megabytes();

struct Cost {
    double milliseconds = 0;
    double megabytes = 0;
};

/// Prints what `measure(10)`, a job of ten times the usual size, costs beside `measure(1)`.
void report_scaling(const std::string& work, const std::function<Cost(int times)>& measure);

/// The folder after --meshes, for the rows that sweep a collection.
std::optional<Path> mesh_folder(int argc, char** argv);

}  // namespace tetrachord::bench
