// A small asset's surface, and where on it a blow lands.
#include "formats/container.hpp"
#include "formats/packed/triangles.hpp"
#include "formats/support/files.hpp"
#include "runtime/base/random.hpp"
#include "runtime/sound/modal/strike.hpp"
#include "tests/small/likeness.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/ringing_asset.hpp"
#include "tests/support/workspace.hpp"
#include "tools/springgen/compact/compact.hpp"

namespace tetrachord::test {
namespace {

std::vector<Triangle> in_standard_order(std::vector<Triangle> triangles) {
    for (Triangle& t : triangles) std::ranges::rotate(t, std::ranges::min_element(t));
    std::ranges::sort(triangles);
    return triangles;
}

/// Two bars, one lying on the other. Only the lower rings in the first mode, and the upper in the second.
Asset stacked_bars() {
    Asset asset = ringing_asset({500, 4000});
    const Asset bar = asset;
    const auto count = static_cast<Index>(bar.surface.positions.size());
    std::vector shapes(2, std::vector<Vec3>(std::size_t{2} * count, Vec3(0)));
    for (Index vertex = 0; vertex < count; ++vertex) {
        asset.surface.positions.push_back(bar.surface.positions[vertex] + Vec3(0, 0.02F, 0));
        asset.surface.normals.push_back(bar.surface.normals[vertex]);
        asset.surface.curvatures.push_back(0);
        shapes[0][vertex] = bar.modes.shape(0, vertex);
        shapes[1][count + vertex] = bar.modes.shape(1, vertex);
    }
    for (const auto& [a, b, c] : bar.surface.triangles)
        asset.surface.triangles.push_back({count + a, count + b, count + c});
    asset.modes.set_shapes(shapes);
    return asset;
}

const std::vector<std::byte>& small_stacked_bars() {
    static const std::vector<std::byte> bytes = must(encode_for(springgen::Use::sound, stacked_bars()));
    return bytes;
}

TEST_CASE("triangles come back whatever their topology, in little more than a byte each") {
    TriangleMesh mesh = sphere_surface(1, 3);
    const auto count = static_cast<Index>(mesh.vertices.size());
    CHECK(pack_triangles(mesh.triangles, count, 0).bytes.size() < 1.2 * mesh.triangles.size());
    // A hole, a twin, a fin, a loose triangle and a loose vertex.
    const Triangle some = mesh.triangles.front();
    mesh.triangles.pop_back();
    mesh.triangles.insert(mesh.triangles.end(),
                          {some, {some[0], some[1], count}, {count + 1, count + 2, count + 3}});
    const auto [bytes, order] = pack_triangles(mesh.triangles, count + 5, 77);
    REQUIRE(order.size() == count + 5);
    CHECK(order.front() == 77);
    std::vector<Triangle> back;
    REQUIRE(unpack_triangles(bytes, order.size(), back) == nullptr);
    for (Triangle& t : back) t = {order[t[0]], order[t[1]], order[t[2]]};
    CHECK((in_standard_order(back) == in_standard_order(mesh.triangles)));
    CHECK(unpack_triangles(bytes, count, back) != nullptr);
    CHECK(unpack_triangles(std::span(bytes).first(bytes.size() / 2), order.size(), back) != nullptr);
}

TEST_CASE("the grid finds the nearest point near a surface, and a near one from anywhere") {
    const Surface surface = stacked_bars().surface;
    const sound::SurfaceGrid grid(surface);
    Random random(3);
    for (int trial = 0; trial < 300; ++trial) {
        const Vec3 point = Vec3{0.2F * random.uniform(-1, 1), 0, 0} +
                           (trial % 2 == 0 ? 0.03F : 1) *
                               Vec3{random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)};
        const auto apart = [&](const sound::SurfacePoint& at) {
            const auto [a, b, c] = at.corners;
            return distance(
                point, Mat3(surface.positions[a], surface.positions[b], surface.positions[c]) * at.weights);
        };
        const float least = apart(grid.nearest_of_all(point, Vec3(0)));
        CHECK(apart(grid.nearest(point)) == Approx(least).margin(least < 0.012F ? 1e-6 : 0.02));
    }
}

TEST_CASE("where parts touch, a blow rings the one that faces it, whole or small") {
    const Asset whole = stacked_bars();
    const Asset small = must(decode_asset(small_stacked_bars()));
    for (const Asset* asset : {&whole, &small}) {
        const auto model = must(sound::Model::create(std::make_shared<const Asset>(*asset)));
        for (const std::size_t struck : {0, 1}) {
            const Vec3 push(0, struck == 0 ? -1 : 1, 0);
            std::array<float, 2> inputs{};
            model->excitation(model->locate({-0.187F, 0.01F, 0.003F}, push), push, inputs);
            CHECK(std::abs(inputs[struck]) == Approx(std::sqrt(2 / whole.mass())).epsilon(0.1));
            CHECK(std::abs(inputs[1 - struck]) < 0.01 * std::abs(inputs[struck]));
        }
    }
    const Difference difference = strike_difference(whole, small, 16);
    CHECK(difference.worst < 1);
    CHECK(difference.audition < 1);
    CHECK(must(decode_asset(must(encode_asset(small)))).modes.shape(1, 5) == small.modes.shape(1, 5));
}

TEST_CASE("a damaged surface or blend is refused, or else can be struck") {
    const std::vector<Chunk> chunks = must(unpack_chunks(small_stacked_bars(), format_version));
    const std::string tag = GENERATE("PSRF", "BLND");
    const auto place = std::ranges::find(chunks, tag, &Chunk::tag) - chunks.begin();
    REQUIRE(chunks.at(place).required);
    Random random(5);
    int refused = 0;
    for (int trial = 0; trial < 200; ++trial) {
        std::vector<Chunk> changed = chunks;
        std::vector<std::byte> bytes(chunks[place].payload.begin(), chunks[place].payload.end());
        bytes[random.next() % bytes.size()] = static_cast<std::byte>(random.next());
        changed[place].payload = bytes;
        const Result<Asset> asset = decode_asset(pack_chunks(changed, format_version));
        refused += asset ? 0 : 1;
        if (!asset) continue;
        const auto model = must(sound::Model::create(std::make_shared<const Asset>(*asset)));
        CHECK(std::isfinite(sound::strike(*model, {}, {0.1F, 0.1F, 0}, {.material = plain_steel()}).impulse));
    }
    CHECK(refused > 0);
}

TEST_CASE("a small asset with the coarse surface of cook version 3 still strikes as its whole one") {
    const Difference difference =
        strike_difference(must(load_asset(source_folder() / "tests/compatibility/assets/whole.tetc")),
                          must(load_asset(source_folder() / "tests/small/fixtures/bar_coarse.tetc")), 4);
    CHECK(difference.hosted < 1);
    CHECK(difference.audition < 1);
}

}  // namespace
}  // namespace tetrachord::test
