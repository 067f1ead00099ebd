// A cell keeps no list of triangles. They are the intersection of sets that are kept for its slab along each
// axis, which take a few stores for each triangle to build, so that a model loads quickly.
#include "runtime/sound/modal/surface_grid.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <optional>

#include "formats/support/aabb.hpp"
#include "formats/support/nearest_point.hpp"
#include "runtime/sound/dsp/prefetch.hpp"

namespace tetrachord::sound {
namespace {

/// Of a body's longest side: several steps of a small asset's positions, and less than the thinnest walls.
constexpr float touching_share = 2e-4F;

struct Search {
    Vec3 point;
    Vec3 push;
    float slack;  // m: what is added to the distance of a surface that faces away from the push
    SurfacePoint best;
    float least = std::numeric_limits<float>::infinity();  // m

    void consider(const Surface& surface, Index triangle) noexcept {
        const Triangle& corners = surface.triangles[triangle];
        const auto at_corners = [&](const std::vector<Vec3>& values) {
            return Mat3(values[corners[0]], values[corners[1]], values[corners[2]]);
        };
        const Mat3 p = at_corners(surface.positions);
        const Vec3 weights = nearest_weights(point, p[0], p[1], p[2]);
        float apart = distance(p * weights, point);
        if (!(apart < least)) return;
        const Vec3 normal = at_corners(surface.normals) * weights;
        const float lengths = std::sqrt(dot(normal, normal) * dot(push, push));
        if (std::isnormal(lengths)) apart += slack * (1 + dot(normal, push) / lengths) / 2;
        if (apart < least) {
            least = apart;
            best = {corners, weights};
        }
    }
};

}  // namespace

SurfaceGrid::SurfaceGrid(const Surface& surface)
    : surface_(&surface),
      words_((surface.triangles.size() + 63) / 64),
      begun_(start_of(3, 0)),
      unfinished_(begun_.size()),
      balls_(surface.triangles.size()) {
    const std::vector<Vec3>& p = surface.positions;
    const Aabb box = Aabb::around(p);
    lower_ = box.lower;
    longest_ = std::max({box.size().x, box.size().y, box.size().z, 1e-20F});
    slab_widths_ = max(box.size(), longest_ / 8) / float{slabs};
    std::vector<glm::u8vec3> cells(p.size());
    std::ranges::transform(p, cells.begin(), [&](Vec3 at) { return glm::u8vec3(cell_of(at)); });

    for (std::size_t t = 0; t < balls_.size(); ++t) {
        const auto [a, b, c] = surface.triangles[t];
        const Vec3 centre = (p[a] + p[b] + p[c]) * (1 / 3.0F);
        const auto squared_to = [&](Index corner) { return dot(p[corner] - centre, p[corner] - centre); };
        balls_[t] = {centre, std::sqrt(std::max(squared_to(a), std::max(squared_to(b), squared_to(c))))};
        const std::uint64_t bit = std::uint64_t{1} << t % 64;
        for (int axis = 0; axis < 3; ++axis) {
            const int x = cells[a][axis];
            const int y = cells[b][axis];
            const int z = cells[c][axis];
            begun_[start_of(axis, std::min(x, std::min(y, z))) + t / 64] |= bit;
            unfinished_[start_of(axis, std::max(x, std::max(y, z))) + t / 64] |= bit;
        }
    }
    for (int axis = 0; axis < 3; ++axis) {
        for (std::size_t at = start_of(axis, 1); at < start_of(axis, slabs); ++at)
            begun_[at] |= begun_[at - words_];
        for (std::size_t at = start_of(axis, slabs - 1); at-- > start_of(axis, 0);)
            unfinished_[at] |= unfinished_[at + words_];
    }
}

glm::ivec3 SurfaceGrid::cell_of(Vec3 point) const noexcept {
    const Vec3 along = (point - lower_) / slab_widths_;
    const auto slab = [](float x) { return x > 0 ? static_cast<int>(std::min(x, slabs - 1.0F)) : 0; };
    return {slab(along.x), slab(along.y), slab(along.z)};
}

std::size_t SurfaceGrid::start_of(int axis, int slab) const noexcept {
    return static_cast<std::size_t>(axis * slabs + slab) * words_;
}

void SurfaceGrid::for_each_triangle(glm::ivec3 lowest, glm::ivec3 highest, auto&& visit) const noexcept {
    const auto meeting = [&](int axis) {
        return [begun = &begun_[start_of(axis, std::min(highest[axis], slabs - 1))],
                unfinished = &unfinished_[start_of(axis, std::max(lowest[axis], 0))]](std::size_t word) {
            return begun[word] & unfinished[word];
        };
    };
    const std::array axes{meeting(0), meeting(1), meeting(2)};
    // Many are found before any is visited, so that their cache misses overlap.
    std::array<Index, 192> found;
    for (std::size_t word = 0; word < words_;) {
        std::size_t count = 0;
        for (; word < words_ && count + 64 <= found.size(); ++word) {
            for (std::uint64_t bits = axes[0](word) & axes[1](word) & axes[2](word); bits != 0;
                 bits &= bits - 1) {
                found[count] = static_cast<Index>(64 * word + std::countr_zero(bits));
                prefetch_front(std::as_bytes(std::span(balls_).subspan(found[count++], 1)), 1);
            }
        }
        std::for_each_n(found.begin(), count, visit);
    }
}

SurfacePoint SurfaceGrid::nearest(Vec3 point, Vec3 push) const noexcept {
    const auto squared_to = [&](Index triangle) {
        const Vec3 apart = Vec3(balls_[triangle]) - point;
        return dot(apart, apart);
    };
    // A good first guess rules out most of the rest by their bounding spheres.
    std::optional<std::pair<float, Index>> guess;
    const glm::ivec3 cell = cell_of(point);
    for (int step = 0; !guess; step += 1 + step / 2) {
        const glm::ivec3 reach(ceil(static_cast<float>(step) * (longest_ / (4 * slabs)) / slab_widths_));
        for_each_triangle(cell - reach, cell + reach, [&](Index triangle) {
            const float squared = squared_to(triangle);
            if (!guess || squared < guess->first) guess.emplace(squared, triangle);
        });
    }
    Search search{point, push, touching_share * longest_};
    search.consider(*surface_, guess->second);
    const float reach = std::min(search.least, longest_ / slabs);
    for_each_triangle(cell_of(point - reach), cell_of(point + reach), [&](Index triangle) {
        if (triangle != guess->second && squared_to(triangle) < square(search.least + balls_[triangle].w))
            search.consider(*surface_, triangle);
    });
    return search.best;
}

SurfacePoint SurfaceGrid::nearest_of_all(Vec3 point, Vec3 push) const noexcept {
    Search search{point, push, touching_share * longest_};
    for (Index triangle = 0; triangle < balls_.size(); ++triangle) search.consider(*surface_, triangle);
    return search.best;
}

}  // namespace tetrachord::sound
