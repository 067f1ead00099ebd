// Stands in for the readers of scene formats in a build without Assimp.
#include "tools/tetconvert/import/readers.hpp"

namespace tetrachord::convert {

Result<Source> read_with_assimp(const Path& /*file*/) {
    return Error::of("this build reads only OBJ, PLY, STL and OFF",
                     "Export the mesh as one of those, or build with -DTETRACHORD_ASSIMP=ON");
}

Result<Source> read_gltf(const Path& file) {
    return read_with_assimp(file);
}

Result<Source> read_3mf(const Path& file) {
    return read_with_assimp(file);
}

}  // namespace tetrachord::convert
