find_package(hwy REQUIRED)

tetrachord_test(water
    SOURCES added_mass_test.cpp bubble_test.cpp coupling_test.cpp fluid_test.cpp scene_test.cpp wave_test.cpp
    PRIVATE tetrachord_collision_cook tetrachord_script hwy::hwy
    NEEDS tetconvert)
