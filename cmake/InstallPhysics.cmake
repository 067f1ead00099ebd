# The C++ libraries of rigid bodies, soft bodies and water. They are an export of their own, so that a game which
# uses only the C libraries needs neither glm nor Highway's headers.
set(physics_includes ${CMAKE_INSTALL_INCLUDEDIR}/tetrachord)
install(TARGETS tetrachord_physics tetrachord_soft tetrachord_water tetrachord_base tetrachord_field tetrachord_formats
        EXPORT TetrachordPhysicsTargets INCLUDES DESTINATION ${physics_includes})
install(EXPORT TetrachordPhysicsTargets NAMESPACE Tetrachord:: DESTINATION ${package_folder})

# The public headers, and all that they include.
string(CONFIGURE [[
set(waiting formats/asset.hpp runtime/physics/world.hpp runtime/physics/soft/world.hpp
            runtime/physics/water/water.hpp runtime/physics/water/rigid_coupling.hpp)
set(copied "")
while(waiting)
    list(POP_FRONT waiting header)
    list(FIND copied ${header} place)
    if(place EQUAL -1)
        list(APPEND copied ${header})
        cmake_path(GET header PARENT_PATH folder)
        file(INSTALL "@PROJECT_SOURCE_DIR@/${header}" DESTINATION "${CMAKE_INSTALL_PREFIX}/@physics_includes@/${folder}")
        file(STRINGS "@PROJECT_SOURCE_DIR@/${header}" included REGEX "^#include \"")
        list(TRANSFORM included REPLACE "^#include \"([^\"]*)\".*" "\\1")
        list(APPEND waiting ${included})
    endif()
endwhile()
]] copy_headers @ONLY)
install(CODE "${copy_headers}")
