// Programs and builds that were written against the release.
#include "tests/compatibility/released.hpp"
#include "tests/support/catch.hpp"

namespace tetrachord::test {
namespace {

TEST_CASE("a C host runs on today's library, as shipped and compiled again") {
    const Released here;
    for (const char* name : {"released_host", "released_host_rebuilt"}) {
        const std::string host = (build_folder() / "tests" / name).string();
        CHECK(here.run_ok({"objdump", "--private-headers", host}).find(" libtetrachord.so.0\n") !=
              std::string::npos);
        for (const char* asset : {"whole.tetc", "stripped.tetc"})
            CHECK_NOTHROW(here.run_ok({"env", host, asset, std::to_string(bar_hz)}));
    }
}

TEST_CASE("the C++ clients of the offered headers run") {
    const Released here;
    for (const std::string name : {"events", "asset", "rigid", "soft", "water", "sound", "scene"}) {
        INFO(name);
        CHECK_NOTHROW(
            here.run_ok({"env", (build_folder() / "tests" / ("released_" + name)).string(), "whole.tetc"}));
    }
}

TEST_CASE("the installed package gives its targets, tetrachord_cook and a pkg-config file") {
    const Released here;
    here.run_ok({"cmake", "--install", build_folder().string(), "--prefix", (here / "installed").string()});
    here.write("host.c", "#include <tetrachord.h>\nint main(void) { tc_destroy(0); return 0; }\n");
    here.write("CMakeLists.txt", R"(
        cmake_minimum_required(VERSION 3.25)
        project(Game C)
        find_package(Tetrachord 0.1 REQUIRED)
        add_executable(game host.c)
        target_link_libraries(game PRIVATE Tetrachord::tetrachord)
        add_custom_target(version ALL COMMAND $<TARGET_FILE:Tetrachord::tetconvert> --version)
        tetrachord_cook(art MESHES bar.obj sheet.obj DESTINATION cooked OPTIONS --material bronze --mesh-only --tets 24))");
    here.run_ok({"cmake", "-S", ".", "-B", "built", "-G", "Ninja",
                 "-DCMAKE_PREFIX_PATH=" + (here / "installed").string()});
    here.ok("cmake --build built --target game art version");
    here.ok("env built/game");
    CHECK(here.facts("built/cooked/bar.tetc").at("material").at("name") == "bronze");
    CHECK(here.has("built/cooked/sheet.tetc"));
    here.run_ok({"sh", "-c",
                 "cc host.c $(PKG_CONFIG_PATH=$(echo installed/lib*/pkgconfig) pkg-config --cflags --libs "
                 "tetrachord)"});
    for (const std::string program : {"tetconvert", "springgen", "tetview", "tetplay"})
        CHECK(here.has("installed/bin/" + program));
}

TEST_CASE("a build that takes in the source has the options and the targets") {
    const Released here;
    here.write("CMakeLists.txt", R"(
        cmake_minimum_required(VERSION 3.25)
        project(Game C CXX)
        add_subdirectory(${SOURCE} tetrachord)
        foreach(option IN LISTS OPTIONS)
            get_property(help CACHE TETRACHORD_${option} PROPERTY HELPSTRING)
            if(NOT help OR help MATCHES "command line")
                message(SEND_ERROR "There is no option TETRACHORD_${option}")
            endif()
        endforeach()
        foreach(target IN LISTS TARGETS)
            if(NOT TARGET ${target})
                message(SEND_ERROR "There is no target ${target}")
            endif()
        endforeach()
        if(TETRACHORD_TESTS OR TETRACHORD_WERROR OR NOT COMMAND tetrachord_cook)
            message(SEND_ERROR "The defaults have changed")
        endif()
        if(TETRACHORD_SOUND_ONLY AND TARGET tetconvert)
            message(SEND_ERROR "More than the sound library is built")
        endif())");
    const auto configure = [&](std::vector<std::string> flags) {
        flags.insert(flags.begin(), {"cmake", "-S", ".", "-B", "built", "-G", "Ninja",
                                     "-DSOURCE=" + source_folder().string()});
        here.run_ok(flags);
    };
    CHECK_NOTHROW(configure({"-DTETRACHORD_SOUND_ONLY=ON", "-DOPTIONS=SOUND_ONLY;TESTS;WERROR",
                             "-DTARGETS=Tetrachord::tetrachord"}));
    const std::string targets =
        "-DTARGETS=Tetrachord::tetrachord;Tetrachord::tetconvert;tetconvert;springgen;tetview;tetplay;demos;"
        "tetrachord_formats;tetrachord_physics;tetrachord_soft;tetrachord_water;tetrachord_sound;"
        "tetrachord_scene;tetrachord_script";
    CHECK_NOTHROW(configure({"-DTETRACHORD_SOUND_ONLY=OFF", "-DTETRACHORD_SOLVER=eigen",
                             "-DTETRACHORD_ASSIMP=OFF", "-DOPTIONS=SOLVER;ASSIMP", targets}));
}

}  // namespace
}  // namespace tetrachord::test
