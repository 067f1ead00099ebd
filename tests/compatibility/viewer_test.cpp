// tetview's flags and JSON.
#include "tests/compatibility/released.hpp"
#include "tests/support/catch.hpp"

namespace tetrachord::test {
namespace {

TEST_CASE("tetview's JSON keeps its keys") {
    const Released here;
    const Json facts = here.facts("whole.tetc");
    check_shape(facts, R"({
        "format_version": 1, "source": "", "scale": 1.0,
        "material": {"name": "", "density": 1.0, "young": 1.0, "poisson": 1.0, "loss": 1.0, "alpha": 1.0, "beta": 1.0},
        "size_m": [1.0, 1.0, 1.0], "centre_of_mass_m": [1.0, 1.0, 1.0],
        "volume_m3": 1.0, "area_m2": 1.0, "mass_kg": 1.0,
        "solid": {"nodes": 1, "tets": 1, "min_dihedral_deg": 1.0, "dihedral_histogram": [1]},
        "lattice": {"nodes": 1, "tets": 1, "min_dihedral_deg": 1.0, "dihedral_histogram": [1]},
        "springs": 1, "spring_frequencies_hz": [1.0], "repairs": [], "warnings": [],
        "model": "", "frequency_error_estimate": 1.0, "resonators": 1,
        "modes": [{"frequency_hz": 1.0, "t60_s": 1.0, "radiation_efficiency": 1.0}],
        "file_bytes": 1,
        "chunk_bytes": {"FACT": 1, "MATL": 1, "DRAW": 1, "SOLI": 1, "LATT": 1, "SPRG": 1, "SURF": 1, "MODE": 1,
                        "ACOU": 1, "COLL": 1}
    })"_json);
    CHECK(facts.at("source") == "bar.obj");
    CHECK(facts.at("volume_m3").get<double>() == Approx(4e-5));
    CHECK(facts.at("area_m2").get<double>() == Approx(0.0124));
    CHECK(facts.at("centre_of_mass_m").at(0).get<double>() == Approx(0.1));
    CHECK(facts.at("file_bytes") == here.read("whole.tetc").size());
    CHECK(here.ok("tetview whole.tetc --info").find("aluminium") != std::string::npos);
}

TEST_CASE("tetview exports each format") {
    const Released here;
    for (const auto& [file, mark] : {std::pair<std::string, std::string>{"out.msh", "$MeshFormat"},
                                     {"out.vtu", "min_dihedral_deg"},
                                     {"out.obj", "\nf "},
                                     {"out.inp", "C3D10"}}) {
        here.ok("tetview whole.tetc --export " + file);
        CHECK(here.read(file).find(mark) != std::string::npos);
    }
    CHECK(here.status("tetview stripped.tetc --export out.msh --mesh lattice") == 0);
    CHECK(here.status("tetview stripped.tetc --export out.msh --mesh solid") == 1);
}

TEST_CASE("tetview takes a picture of each view") {
    const Released here;
    for (const std::string view :
         {"surface --facts --z-up", "solid --cut z --no-panels", "lattice --cut x:0.25 --no-panels",
          "springs --cut=-y --no-panels", "particles --no-panels", "repairs --no-panels",
          "mode:1 --no-panels", "radiation:2 --no-panels"}) {
        INFO(view);
        here.ok(
            "tetview whole.tetc --screenshot out.png --width 96 --height 64 --gain 3 --backend none "
            "--latency 40 --show " +
            view);
        CHECK(here.read("out.png").substr(12, 12) == std::string("IHDR\0\0\0\x60\0\0\0\x40", 12));
    }
}

}  // namespace
}  // namespace tetrachord::test
