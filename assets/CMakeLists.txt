# The target `demos` cooks every scene of source/scenes into cooked/, which tetplay searches before the user's
# cache. A cooked asset is the same for every system, so a cross-build ships the ones that its host has cooked.
if(CMAKE_CROSSCOMPILING OR NOT TARGET tetplay OR NOT TARGET tetconvert)
    return()
endif()

file(GLOB scenes CONFIGURE_DEPENDS source/scenes/*.lua)
file(GLOB inputs CONFIGURE_DEPENDS source/meshes/* source/textures/* source/materials.toml)
set(cooked ${CMAKE_CURRENT_SOURCE_DIR}/cooked)
set(small ${CMAKE_CURRENT_SOURCE_DIR}/small)

# An asset's name says nothing of the cook that made it, so a new tetconvert starts afresh.
file(CONFIGURE OUTPUT clear.cmake @ONLY CONTENT [[
file(GLOB stale "@cooked@/*.tetc" "@cooked@/*.d")
if(stale)
    file(REMOVE ${stale})
endif()
]])
add_custom_command(OUTPUT cleared.stamp
    COMMAND ${CMAKE_COMMAND} -P clear.cmake
    COMMAND ${CMAKE_COMMAND} -E touch cleared.stamp
    DEPENDS tetconvert
    COMMENT "Clearing the demos' cooked assets"
    VERBATIM)

add_custom_command(OUTPUT cooked.stamp
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${small}
    COMMAND tetplay cook ${scenes} --cache ${cooked}
    COMMAND ${CMAKE_COMMAND} -E touch cooked.stamp
    DEPENDS tetplay cleared.stamp ${scenes} ${inputs}
    COMMENT "Cooking the demos' assets"
    USES_TERMINAL VERBATIM)

if(PROJECT_IS_TOP_LEVEL)
    set(by_default ALL)
endif()
add_custom_target(demos ${by_default} DEPENDS cooked.stamp)

# What is installed in their place, if it has been built.
add_custom_command(OUTPUT ${small}/complete
    COMMAND springgen ${cooked} --for scene -o ${small}/ -q
    COMMAND ${CMAKE_COMMAND} -E touch ${small}/complete
    DEPENDS springgen ${CMAKE_CURRENT_BINARY_DIR}/cooked.stamp
    COMMENT "Making the demos' assets small"
    VERBATIM)
add_custom_target(small_demos ${by_default} DEPENDS ${small}/complete)
add_dependencies(small_demos demos)
