// Stands in for scene_formats.cpp in a build without Assimp.
#include "tools/tetconvert/import/scene_formats.hpp"

namespace tetrachord::convert {

Result<Source> read_scene(const Path& /*file*/, const std::atomic<bool>* /*cancel*/) {
    return Error::of("this build reads only OBJ, PLY, STL and OFF",
                     "Export the mesh as one of those, or build with -DTETRACHORD_ASSIMP=ON");
}

int import_for_parent(const Path& /*file*/, const Path& /*dump*/) {
    return 1;
}

}  // namespace tetrachord::convert
