// Stands in for assimp.cpp in a build without Assimp.
#include "tools/tetconvert/import/assimp.hpp"

namespace tetrachord::convert {

Result<Source> read_with_assimp(const Path& /*file*/, const std::atomic<bool>* /*cancel*/) {
    return Error::of("this build reads only OBJ, PLY, STL and OFF",
                     "Export the mesh as one of those, or build with -DTETRACHORD_ASSIMP=ON");
}

int import_for_parent(const Path& /*file*/, const Path& /*dump*/) {
    return 1;
}

}  // namespace tetrachord::convert
