// The water that a mode carries, against potential flow in closed form.
#include "runtime/physics/water/added_mass.hpp"
#include "tests/support/catch.hpp"

#include <cmath>

namespace tetrachord::test {
namespace {

using physics::water::Immersion;
using physics::water::WetSurface;

constexpr float tube_radius = 0.04F;
constexpr float tube_height = 0.1F;

/// The inside of an upright tube, with the modes (y / height)^(3/2) cos(n angle) from n = 2 up.
struct Tube {
    Tube() {
        constexpr Index around = 48;
        constexpr Index rows = 20;
        std::vector<std::vector<Vec3>> shapes(3);
        for (Index at = 0; at < around * (rows + 1); ++at) {
            const Index row = at / around;
            const Index column = at % around;
            const float angle = static_cast<float>(2 * pi * column / around);
            const float rise = static_cast<float>(row) / rows;
            const Vec3 out(std::cos(angle), 0, std::sin(angle));
            surface.positions.push_back(tube_radius * out + Vec3(0, tube_height * rise, 0));
            surface.normals.push_back(-out);
            for (Index n = 2; n < 5; ++n)
                shapes[n - 2].push_back(out *
                                        (std::pow(rise, 1.5F) * std::cos(static_cast<float>(n) * angle)));
            if (row == rows) continue;
            const Index next = row * around + (column + 1) % around;
            surface.triangles.insert(surface.triangles.end(),
                                     {{at, next, next + around}, {at, next + around, at + around}});
        }
        modes.frequencies_hz.assign(shapes.size(), 1);
        modes.set_shapes(shapes);
    }

    Surface surface;
    Modes modes;
};

/// I_n(x) / I_n'(x), for the modified Bessel function, by its continued fraction.
double bessel_over_slope(int n, double x) {
    double ratio = 0;
    for (int order = n + 400; order > n; --order) ratio = 1 / (2 * order / x + ratio);
    return 1 / (n / x + ratio);
}

/// The flow in a cylinder with a free surface, as a series of cos(k y) I_n(k r) cos(n angle).
double volume_in_tube(int n, double level) {
    constexpr int slices = 400;
    double sum = 0;
    for (int term = 0; term < 40; ++term) {
        const double k = (term + 0.5) * pi / level;
        double share = 0;
        for (int i = 0; i < slices; ++i) {
            const double y = (i + 0.5) * level / slices;
            share += 2 * std::pow(y / tube_height, 1.5) * std::cos(k * y) / slices;
        }
        sum += square(share) * bessel_over_slope(n, k * tube_radius) / k;
    }
    return sum * pi * tube_radius * level / 2;
}

TEST_CASE("each mode of a tube carries the water that potential flow says, at each level") {
    const Tube tube;
    const float level = tube_height * GENERATE(0.43F, 0.61F, 0.8F, 0.99F);
    const WetSurface wet(tube.surface, [&](Vec3 point, Vec3) { return Immersion{level - point.y}; });
    const WetSurface::AddedMasses loads = wet.added_masses(tube.modes, std::array<Index, 3>{0, 1, 2});
    for (const int n : {2, 3, 4}) {
        INFO("mode " << n << " at " << level << " m");
        CHECK(loads.of[n - 2].volume / volume_in_tube(n, level) == Approx(1).epsilon(0.1));
    }
}

TEST_CASE("a thin sheet of water on a surface is carried whole, and a dry surface carries none") {
    const Tube tube;
    const std::array<Index, 1> lowest{0};
    constexpr float cover = 0.001F;
    const WetSurface coated(tube.surface, [](Vec3, Vec3) { return Immersion{1, 1 / cover}; });
    CHECK(coated.area() == Approx(2 * pi * tube_radius * tube_height).epsilon(0.01));
    CHECK(coated.added_masses(tube.modes, lowest).of[0].volume ==
          Approx(cover * coated.area() / 8).epsilon(0.03));
    const WetSurface dry(tube.surface, [](Vec3, Vec3) { return Immersion{-1}; });
    CHECK(dry.added_masses(tube.modes, lowest).of[0].volume == 0);
}

}  // namespace
}  // namespace tetrachord::test
