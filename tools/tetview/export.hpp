// An asset's meshes in other programs' formats, in metres, along the source's axes and from its origin.
#pragma once

#include "formats/asset.hpp"
#include "formats/os/files.hpp"

namespace tetrachord::view {

enum class WhichMesh { solid, lattice };

/// Whether the file's extension names a format: .msh, .vtu, .inp or .obj.
Status check_export_format(const Path& file);

Status export_mesh(const Asset& asset, WhichMesh which, const Path& file);

}  // namespace tetrachord::view
