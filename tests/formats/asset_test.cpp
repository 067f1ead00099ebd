#include "formats/container.hpp"
#include "runtime/base/random.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/ringing_asset.hpp"
#include "tests/support/workspace.hpp"

namespace tetrachord::test {
namespace {

using Catch::Contains;
using Bytes = std::vector<std::byte>;

Bytes small_file() {
    return must(encode_asset(mesh_only_asset(box_tets({1, 2, 3}))));
}

std::string refusal(std::span<const std::byte> file) {
    const Result<Asset> asset = decode_asset(file);
    return asset ? "accepted" : asset.error().message();
}

/// The file with one chunk's payload changed and every checksum made right again.
Bytes with_payload(const Bytes& file, std::size_t index, auto&& change) {
    std::vector<Chunk> chunks = must(unpack_chunks(file, format_version));
    Chunk& chunk = chunks[index % chunks.size()];
    Bytes payload(chunk.payload.begin(), chunk.payload.end());
    change(payload);
    chunk.payload = payload;
    return pack_chunks(chunks, format_version);
}

TEST_CASE("an asset comes back as it was written") {
    const Asset asset = ringing_asset({440, 1000});
    const Bytes file = must(encode_asset(asset));
    const Asset back = must(decode_asset(file));
    CHECK(back.material == asset.material);
    CHECK(back.modes.frequencies_hz == asset.modes.frequencies_hz);
    CHECK(back.solid.mesh.tets == asset.solid.mesh.tets);
    CHECK(must(encode_asset(back)) == file);
}

TEST_CASE("every truncation is refused as one") {
    const Bytes file = small_file();
    CHECK_THAT(refusal({}), Contains("empty"));
    for (std::size_t size = 1; size < file.size(); ++size) {
        REQUIRE_THAT(refusal(Bytes(file.begin(), file.begin() + size)), Contains("truncated"));
    }
}

TEST_CASE("every altered byte is noticed") {
    Bytes file = small_file();
    for (std::byte& byte : file) {
        byte ^= std::byte{0x10};
        REQUIRE(refusal(file) != "accepted");
        byte ^= std::byte{0x10};
    }
    file.emplace_back();
    CHECK_THAT(refusal(file), Contains("damaged"));
}

TEST_CASE("foreign and newer files are named for what they are") {
    CHECK_THAT(refusal(as_bytes("v 0 0 0\n")), Contains("not a cooked") && Contains("tetconvert"));
    CHECK_THAT(refusal(as_bytes("version https://git-lfs.github.com/spec/v1\n")), Contains("Git LFS"));

    const Bytes file = small_file();
    Bytes as_text = file;
    as_text.erase(as_text.begin() + 4);
    CHECK_THAT(refusal(as_text), Contains("as if it were text"));

    std::vector<Chunk> chunks = must(unpack_chunks(file, format_version));
    CHECK_THAT(refusal(pack_chunks(chunks, format_version + 1)), Contains("newer"));
    chunks.push_back({.tag = "NEXT", .payload = as_bytes("anything")});
    CHECK(refusal(pack_chunks(chunks, format_version)) == "accepted");
    chunks.back().required = true;
    CHECK_THAT(refusal(pack_chunks(chunks, format_version)), Contains("newer") && Contains("NEXT"));
    chunks.pop_back();
    chunks.front().version = 99;
    CHECK_THAT(refusal(pack_chunks(chunks, format_version)), Contains("newer"));
    chunks.erase(chunks.begin());
    CHECK_THAT(refusal(pack_chunks(chunks, format_version)), Contains("FACT"));
}

TEST_CASE("a count larger than its chunk allocates nothing") {
    const Bytes file = with_payload(small_file(), 0, [](Bytes& payload) { payload[7] = std::byte{0x7F}; });
    CHECK_THAT(refusal(file), Contains("longer than its chunk"));
}

TEST_CASE("damage behind correct checksums is refused or harmless") {
    const Bytes file = must(encode_asset(ringing_asset({440})));
    Random random(1);
    int refused = 0;
    for (int trial = 0; trial < 3000; ++trial) {
        const Result<Asset> asset = decode_asset(with_payload(file, random.next(), [&](Bytes& payload) {
            for (int i = 0; i < 3; ++i)
                payload[random.next() % payload.size()] = static_cast<std::byte>(random.next());
            if (trial % 10 == 0) payload.resize(random.next() % payload.size());
        }));
        if (asset) REQUIRE(encode_asset(*asset));
        refused += asset ? 0 : 1;
    }
    CHECK(refused > 1000);
}

TEST_CASE("an asset without meaning is not written") {
    Asset asset = ringing_asset({440, 1000});
    SECTION("an index") {
        asset.surface.triangles[0][0] = 1 << 20;
    }
    SECTION("a number") {
        asset.surface.positions[0].x = NAN;
    }
    SECTION("a mass") {
        asset.material.density = -1;
    }
    SECTION("a tet") {
        std::swap(asset.solid.mesh.tets[0][0], asset.solid.mesh.tets[0][1]);
    }
    SECTION("a length") {
        asset.acoustics.decay_rates.pop_back();
    }
    CHECK_FALSE(encode_asset(asset));
}

TEST_CASE("a box far from the origin has its textbook volume, area and inertia") {
    TetMesh box = box_tets({1, 2, 3}, {2, 1, 3});
    for (DVec3& node : box.nodes) node += 5e6;
    const Moments measured = moments(box);
    CHECK(measured.volume == Approx(6));
    CHECK(measured.centre.y == Approx(5e6).margin(1e-6).epsilon(0));
    CHECK(measured.inertia[0][0] == Approx(6 * (4 + 9) / 12.0));
    CHECK(measured.inertia[0][1] == Approx(0).margin(1e-6));
    CHECK(area(boundary_mesh(box)) == Approx(22));
    CHECK(min_dihedral_deg(box_tets({1, 1, 1})) == Approx(45));
}

TEST_CASE("a pattern's grid gives back the direction of each node") {
    const Acoustics acoustics{.pattern_side = 9, .pattern_axes = mat3_cast(normalize(Quat(1, 2, 3, 4)))};
    for (Index node = 0; node < 81; ++node) {
        const Vec3 direction = acoustics.node_direction(node);
        const auto [nodes, weights] = acoustics.blend(direction);
        Vec3 blended(0);
        for (int i = 0; i < 4; ++i) blended += weights[i] * acoustics.node_direction(nodes[i]);
        CHECK(distance(blended, direction) < 1e-4);
    }
}

}  // namespace
}  // namespace tetrachord::test
