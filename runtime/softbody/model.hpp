#pragma once

#include "runtime/physics/soft/model.hpp"
#include "runtime/softbody/tetrachord_softbody.h"
#include "runtime/sound/soft_model.hpp"

struct TcSoftModel {
    std::shared_ptr<const tetrachord::physics::soft::Model> motion;
    std::shared_ptr<const tetrachord::sound::SoftModel> sound;
    tetrachord::Material material;  // for its surface
    tetrachord::Vec3 centre{0};     // m, of mass, in the mesh's coordinates
    std::vector<tetrachord::Index> indices;
    std::vector<tetrachord::Vec2> uvs;
};
