#pragma once

#include "tests/support/meshes.hpp"
#include "tests/support/vessels.hpp"
#include "tests/support/workspace.hpp"

namespace tetrachord::test {

/// A folder with bowl.tetc: a whole cook of a deep glass bowl 0.3 m across, which has modes, a tail and air.
inline const Workspace& cooked_bowl() {
    static const Workspace here;
    if (exists(here / "bowl.tetc")) return here;
    Outline outline = arc(0.15, -pi / 2, 0.9, 12);
    for (const glm::dvec2& point : arc(0.144, 0.9, -pi / 2, 12)) outline.push_back(point);
    here.write("bowl.obj", to_obj(lathe({outline}, 24)));
    here.run_ok(
        {"tetconvert", "bowl.obj", "--material=glass", "--modes=24", "--tolerance=0.2", "--tets=200"});
    return here;
}

/// The name in that folder of the bowl cooked for a use.
inline std::string bowl_file_for(const std::string& use) {
    std::string name = use + ".tetc";
    if (!exists(cooked_bowl() / name))
        cooked_bowl().run_ok({"springgen", "bowl.tetc", "--for", use, "-o", name});
    return name;
}

}  // namespace tetrachord::test
