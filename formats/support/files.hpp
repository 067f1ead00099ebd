// The path by which release 0.1.0 offered load_asset and save_asset.
#pragma once

#include "formats/os/files.hpp"
