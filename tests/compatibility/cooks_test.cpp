// The flags, exit statuses, JSON and settings files of tetconvert and springgen.
#include "tests/compatibility/released.hpp"
#include "tests/support/catch.hpp"

namespace tetrachord::test {
namespace {

const std::string quick_mesh = "tetconvert --mesh-only --tets 24 ";

double length_of(const Json& facts) {
    return facts.at("size_m").at(0);
}

TEST_CASE("each program exits with 0 for success, 1 for bad input and 2 for wrong usage") {
    const Released here;
    for (const char* file : {"bad.obj", "bad.tetc", "bad.lua"}) here.write(file, "this is not what it seems");
    for (const std::string program : {"tetconvert", "springgen", "tetview", "tetplay"}) {
        INFO(program);
        for (const char* flag : {" -h", " --help"}) CHECK(here.status(program + flag) == 0);
        CHECK(here.ok(program + " --version").starts_with(program + " "));
        CHECK(here.status(program + " whole.tetc --no-such-flag") == 2);
    }
    for (const char* command :
         {"tetconvert bad.obj", "tetconvert missing.obj", "springgen bad.tetc", "tetview bad.tetc --json",
          "tetplay bad.lua --wav out.wav", "tetplay strike bad.tetc --wav out.wav", "tetplay cook bad.lua",
          "springgen stripped.tetc --poisson 0.1"}) {
        INFO(command);
        CHECK(here.status(command) == 1);
    }
}

TEST_CASE("the cooks print a line of JSON for each input") {
    const Released here;
    const auto report = [&](const std::string& command) {
        const Json line = Json::parse(here.ok(command));
        check_shape(line, R"({"input": "", "output": "", "status": "", "warnings": []})"_json);
        CHECK(line.at("error").is_null());
        return line.at("status").get<std::string>();
    };
    CHECK(report(quick_mesh + "bar.obj --json -q -j 1") == "cooked");
    CHECK(here.has("bar.tetc"));
    CHECK(report(quick_mesh + "bar.obj --json --quiet --jobs 2") == "up-to-date");
    CHECK(report(quick_mesh + "bar.obj --json --force --output cooked/") == "cooked");
    CHECK(here.has("cooked/bar.tetc"));
    CHECK(report("springgen whole.tetc --modes 4 --strip --json -q -j 1") == "cooked");
    CHECK(!here.facts("whole.tetc").at("solid").contains("dihedral_histogram"));

    here.write("bad", "");
    for (const char* program : {"tetconvert", "springgen"}) {
        const Json line =
            Json::parse(here.run({program, "bad", "--json", "--quiet", "--jobs=1", "--output=out.tetc"}).out);
        check_shape(line, R"({"input": "", "error": "", "warnings": []})"_json);
        CHECK(line.at("status") == "failed");
    }
}

TEST_CASE("tetconvert's flags for the shape keep their meaning") {
    const Released here;
    const auto meshed = [&](const std::string& flags) {
        here.ok(quick_mesh + "-o out.tetc " + flags);
        return here.facts("out.tetc");
    };
    const Json plain = meshed("bar.obj --openings auto");
    CHECK(plain.at("material").at("name") == "steel");
    CHECK(length_of(plain) == Approx(0.2));
    CHECK(length_of(meshed("bar.obj --size 0.5 --openings cap")) == Approx(0.5));
    for (const auto& [unit, metres] :
         {std::pair{"m", 1.0}, {"cm", 0.01}, {"mm", 0.001}, {"in", 0.0254}, {"ft", 0.3048}})
        CHECK(length_of(meshed(std::string("bar.obj --units ") + unit)) == Approx(0.2 * metres));
    CHECK(meshed("sheet.obj --thickness 0.004 --openings keep").at("volume_m3").get<double>() ==
          Approx(6e-5).epsilon(0.01));
}

TEST_CASE("the presets, and the keys of a materials file, are still known") {
    const Released here;
    std::string own = R"(
        [own]
        base = "glass"
        density = 3100
        young = 5e10
        poisson = 0.22
        cross_young_ratio = 0.1
        shear_ratio = 0.1
        loss = 3e-4
        alpha = 2
        beta = 1e-8
        friction = 0.3
        restitution = 0.4
        rolling_resistance = 0.01
        roughness = 1e-5
        roughness_slope = 3
        colour = [0.9, 0.8, 0.6]
        shine = 0.5
        metallic = 1
    )";
    for (const std::string preset :
         {"steel",  "aluminium", "brass",         "bronze", "iron",   "cast_iron", "glass", "ceramic",
          "wood",   "abs",       "polycarbonate", "stone",  "rubber", "jelly",     "foam",  "copper",
          "silver", "lead",      "concrete",      "ice",    "spruce", "rosewood",  "cork"}) {
        own.append("[my_")
            .append(preset)
            .append("]\ncolor = [1, 1, 1]\nbase = '")
            .append(preset)
            .append("'\n");
    }
    here.write("own.toml", own);
    here.ok(quick_mesh + "bar.obj --materials own.toml --material own");
    const Json material = here.facts("bar.tetc").at("material");
    const Json wanted =
        R"({"name": "own", "density": 3100, "young": 5e10, "poisson": 0.22, "loss": 3e-4, "alpha": 2, "beta": 1e-8})"_json;
    for (const auto& item : wanted.items()) CHECK(material.at(item.key()) == item.value());
}

TEST_CASE("both cooks take the flags for the material and the modes") {
    const Released here;
    here.write("own.toml", "[own]\nbase = 'wood'\n");
    const std::string flags =
        " -o out.tetc --materials own.toml --material own --young 18e9 --poisson 0.3 --density 675 --loss "
        "0.01"
        " --grain none --modes 2 --model fem --tolerance 0.02 --effort 1 --size 0.4 --strip --fix ";
    for (const auto& [command, hz] : {std::pair{"tetconvert bar.obj --tets 24" + flags + "xmax", 209.97 / 2},
                                      {"springgen clamped.tetc" + flags + "none", bar_hz / 2}}) {
        INFO(command);
        here.ok(command);
        const Json facts = here.facts("out.tetc");
        CHECK(facts.at("modes").size() == 2);
        CHECK(lowest_hz(facts) == Approx(hz).epsilon(0.03));  // the speed of sound is aluminium's
        CHECK(facts.at("material").at("loss") == 0.01);
        CHECK(facts.at("material").at("poisson") == 0.3);
    }
}

TEST_CASE("the models and the regions of a clamp keep their names") {
    const Released here;
    for (const std::string model : {"springs", "particles", "shell"}) {
        here.ok("springgen whole.tetc -o out.tetc --modes 1 --effort 0.25 --model " + model +
                (model == "shell" ? " --thickness 0.001" : ""));
        CHECK(here.facts("out.tetc").at("model") == model);
    }
    here.ok(
        "springgen whole.tetc -o out.tetc --modes 1 --tolerance 0.05 --fix xmin:0.01 --fix xmax:5% --fix "
        "0,0,0,0.02 --fix 0.19,0,0,0.2,0.01,0.02");
    CHECK(lowest_hz(here.facts("out.tetc")) >
          bar_hz);  // held at both ends it would equal the free bar's, and it is shorter
    for (const std::string side : {"xmin", "xmax", "ymin", "ymax", "zmin", "zmax", "top", "bottom"})
        CHECK(here.status((quick_mesh + "bar.obj --fix ").append(side)) == 0);
}

TEST_CASE("settings files keep their keys and their order") {
    const Released here;
    here.write("own.toml", "[own]\nbase = 'spruce'\n");
    here.write("art/bar.obj", here.read("bar.obj"));
    here.write("tetconvert.toml", R"(
        materials = "own.toml"
        material = "own"
        young = 1e10
        poisson = 0.3
        density = 500
        loss = 0.01
        grain = [1, 0, 0]
        modes = 2
        model = "fem"
        fix = ["xmin:0.05"]
        tolerance = 0.05
        effort = 1
        units = "in"
        thickness = 0.002
        openings = "auto"
        tets = 24
    )");
    const auto cooked = [&](const std::string& flags) {
        here.ok("tetconvert art -o cooked/ " + flags);
        return here.facts("cooked/bar.tetc");
    };
    CHECK(length_of(cooked("--mesh-only")) == Approx(0.2 * 0.0254));
    here.write("art/tetconvert.toml", "size = 0.3");
    const Json facts = cooked("");
    CHECK(length_of(facts) == Approx(0.3));
    CHECK(facts.at("modes").size() == 2);
    CHECK(facts.at("material").at("density") == 500);
    // A cantilever 0.25 m long and 15 mm thick, by beam theory.
    CHECK(lowest_hz(facts) == Approx(173.4).epsilon(0.1));
    here.write("art/bar.toml", "size = 0.4");
    CHECK(length_of(cooked("--mesh-only")) == Approx(0.4));
    here.write("art/bar.obj.toml", "size = 0.5");
    CHECK(length_of(cooked("--mesh-only")) == Approx(0.5));
    CHECK(length_of(cooked("--mesh-only --size 0.6")) == Approx(0.6));
    here.write("art/bar.toml", "no_such_key = 1");
    CHECK(here.status("tetconvert art --mesh-only") == 1);
}

}  // namespace
}  // namespace tetrachord::test
