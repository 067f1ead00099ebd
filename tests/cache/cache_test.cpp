#include <map>

#include "formats/cook_version.hpp"
#include "runtime/cache/asset_cache.hpp"
#include "runtime/cache/manifest.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/workspace.hpp"

using namespace tetrachord;
using namespace tetrachord::test;
using Catch::Contains;

namespace {

/// A cache that counts its cooks.
struct Kitchen {
    explicit Kitchen(const Path& folder, std::uint64_t max_bytes = 1 << 30)
        : cache(
              {.folder = folder,
               .tools = build_folder() / "bin",
               .max_bytes = max_bytes,
               .report = [this](const std::string& line) { cooks += line.starts_with("cooking") ? 1 : 0; }}) {
    }

    std::shared_ptr<const Order> get(const Recipe& recipe) {
        std::shared_ptr<const Order> order = cache.order(recipe);
        cache.wait(*order);
        INFO(order->error.message());
        REQUIRE(order->asset);
        return order;
    }

    std::atomic<int> cooks = 0;
    AssetCache cache;
};

Recipe quick_recipe(std::variant<Primitive, Path> source) {
    return {std::move(source), plain_steel(), {"--modes=1", "--tolerance=0.3"}};
}

std::string key_of(const Recipe& recipe) {
    const std::atomic<bool> cancel = false;
    std::vector<Path> companions;
    must(CookTools{build_folder() / "bin", cancel}.scan(recipe, companions));
    return must(Fingerprint::of(recipe)).key(companions);
}

}  // namespace

TEST_CASE("a primitive's surface is closed, faces outward and holds the exact volume") {
    using enum Primitive::Form;
    const auto [primitive, volume] = GENERATE(table<Primitive, double>({
        {{sphere, Vec3(2)}, 4 * pi / 3},
        {{sphere, {2, 4, 6}}, 8 * pi},
        {{box, {1, 2, 3}}, 6},
        {{cylinder, {2, 5, 2}}, 5 * pi},
        {{cylinder, {2, 0.01F, 2}}, 0.01 * pi},
        {{capsule, {2, 5, 2}}, 3 * pi + 4 * pi / 3},
        {{capsule, Vec3(2)}, 4 * pi / 3},
    }));
    INFO(primitive.description());
    const Appearance surface = primitive_surface(primitive);
    CHECK(surface.fault() == nullptr);

    const auto corner = [&](Index i) {
        return std::array{surface.positions[i].x, surface.positions[i].y, surface.positions[i].z};
    };
    std::map<std::array<std::array<float, 3>, 2>, int> edges;
    double enclosed = 0;
    float least_agreement = 1;
    for (const auto& [a, b, c] : surface.triangles) {
        const std::array<Vec3, 3> p{surface.positions[a], surface.positions[b], surface.positions[c]};
        enclosed += signed_volume({DVec3(0), p[0], p[1], p[2]});
        least_agreement =
            std::min(least_agreement, dot(normalize(cross(p[1] - p[0], p[2] - p[0])), surface.normals[a]));
        for (const auto& [from, to] : {Edge{a, b}, Edge{b, c}, Edge{c, a}})
            ++edges[{corner(from), corner(to)}];
    }
    CHECK(std::ranges::all_of(edges, [&](const auto& edge) {
        return edge.second == 1 && edges.contains({edge.first[1], edge.first[0]});
    }));
    CHECK(least_agreement > 0.9F);
    CHECK(enclosed == Approx(volume).epsilon(1e-5));
    CHECK(primitive.volume() == Approx(volume).epsilon(1e-6));
}

TEST_CASE("the key follows content and options, and not names or looks") {
    const Workspace work;
    const std::string obj = "mtllib my box.mtl\nusemtl paint\n" + to_obj(box_surface({0.2, 0.02, 0.01}));
    work.write("a.obj", obj);
    work.write("b.obj", obj);
    work.write("my box.mtl", "newmtl paint\nmap_Kd -s 1 1 1 paint.png\n");
    work.write("paint.png", "red");
    const Recipe recipe = quick_recipe(work / "a.obj");
    const std::string key = key_of(recipe);
    CHECK(key_of(quick_recipe(work / "b.obj")) == key);

    Recipe changed = recipe;
    changed.material->friction = 0.1;
    changed.material->colour = Vec3(1, 0, 0);
    CHECK(key_of(changed) == key);
    changed.material->young *= 1.001;
    CHECK(key_of(changed) != key);
    changed = recipe;
    changed.flags.emplace_back("--size=1");
    CHECK(key_of(changed) != key);

    work.write("paint.png", "blue");
    const std::string repainted = key_of(recipe);
    CHECK(repainted != key);
    work.write("tetconvert.toml", "units = \"cm\"");
    CHECK(key_of(recipe) != repainted);
}

TEST_CASE("the key follows the cook's version, and every file that the cook reads, however it is named") {
    const Workspace work;
    const Recipe recipe = quick_recipe(work / "a.obj");
    CHECK_THAT(recipe.settings().substr(0, recipe.settings().find('\n')),
               Catch::EndsWith(" " + std::to_string(cook_version)));

    work.write("a.obj", "mtllib first.mtl second.mtl\nusemtl a\nusemtl b\n" + to_obj(box_surface(DVec3(1))));
    work.write("a.toml", "materials = [\n  'one.toml',\n  \"it's two.toml\",\n]\n");
    work.write("second.mtl", "newmtl a\nMAP_KD -s 1 1 1 my paint.png\nnewmtl b\nmap_Kd \"quoted.png\"\n");
    for (const char* name : {"one.toml", "it's two.toml"}) work.write(name, "");
    for (const char* name : {"first.mtl", "one.toml", "it's two.toml", "my paint.png", "quoted.png"}) {
        INFO(name);
        work.write(name, "# before");
        const std::string before = key_of(recipe);
        work.write(name, "# after");
        CHECK(key_of(recipe) != before);
    }
}

TEST_CASE("a mesh is cooked once, shared, kept on disk, and cooked again when it must be") {
    const Workspace work;
    for (const char* name : {"a.obj", "copy.obj"}) work.write(name, to_obj(box_surface({0.2, 0.02, 0.01})));
    const Recipe recipe = quick_recipe(work / "a.obj");

    Kitchen first(work / "cache");
    const std::shared_ptr<const Order> twin = first.cache.order(quick_recipe(work / "copy.obj"));
    const std::shared_ptr<const Order> order = first.get(recipe);
    first.cache.wait(*twin);
    CHECK(first.cooks == 1);
    CHECK(twin->asset == order->asset);
    CHECK(order->asset->mass() == Approx(4e-5 * plain_steel().density));
    CHECK(first.cache.progress().empty());

    Kitchen second(work / "cache");
    CHECK(second.get(recipe)->asset->modes.frequencies_hz == order->asset->modes.frequencies_hz);
    CHECK(second.cooks == 0);

    const Path entry = work / "cache" / (order->key + ".tetc");
    must(write_file(entry, "damaged"));
    work.write("cache/notes.tetc", "the user's own");
    Kitchen small(work / "cache", 1);
    const std::shared_ptr<const Order> mended = small.get(recipe);
    CHECK(load_asset(entry));

    work.write("a.obj", to_obj(box_surface({0.1, 0.02, 0.01})) + "\n");
    small.cache.forget_stale();
    CHECK(small.get(recipe)->asset->facts.volume == Approx(2e-5));
    CHECK(small.cooks == 2);
    CHECK_FALSE(std::filesystem::exists(entry));
    CHECK(work.read("cache/notes.tetc") == "the user's own");
}

TEST_CASE("a moved tree finds its supplied assets with no tools, and notices settings that are new") {
    const Workspace work;
    work.write("old/art/a.obj", "mtllib ../a.mtl\nusemtl paint\n" + to_obj(box_surface({0.2, 0.02, 0.01})));
    work.write("old/a.mtl", "newmtl paint\nmap_Kd missing.png\n");
    work.write("old/tetconvert.toml", "tets = 24");
    Kitchen(work / "old/cooked").get(quick_recipe(work / "old/art/a.obj"));
    const Path moved = work / "1/2/3/4/5/new";
    std::filesystem::create_directories(moved.parent_path());
    std::filesystem::rename(work / "old", moved);
    const auto look_up = [&] {
        AssetCache cache({.supplied = {moved / "cooked"}, .tools = work / "no tools"});
        std::shared_ptr<const Order> order = cache.order(quick_recipe(moved / "art/a.obj"));
        cache.wait(*order);
        return order;
    };
    for (const Path& file : {moved / "art/a.toml", moved / "missing.png", work / "1/tetconvert.toml"}) {
        INFO(file);
        const std::shared_ptr<const Order> found = look_up();
        REQUIRE(found->asset);
        must(write_file(file, "size = 1"));
        CHECK(found->sources.changed());
        CHECK_FALSE(look_up()->asset);
        std::filesystem::remove(file);
    }
}

TEST_CASE("a cooked asset is used as it is, or given another material without its source") {
    const Workspace work;
    Kitchen kitchen({});
    const auto bar = kitchen.get(quick_recipe(Primitive{Primitive::Form::box, {0.2F, 0.02F, 0.01F}}))->asset;
    must(save_asset(work / "bar.tetc", *bar));
    CHECK(kitchen.get({work / "bar.tetc"})->asset->material.young == bar->material.young);
    CHECK(kitchen.cooks == 1);

    Recipe softer = quick_recipe(work / "bar.tetc");
    softer.material->young /= 4;
    CHECK(kitchen.get(softer)->asset->modes.frequencies_hz[0] ==
          Approx(bar->modes.frequencies_hz[0] / 2).epsilon(0.01));
}

TEST_CASE("a mesh that cannot be cooked is named with the cause, and nothing is kept") {
    const Workspace work;
    work.write("empty.obj", "# nothing\n");
    Kitchen kitchen(work / "cache");
    const std::shared_ptr<const Order> order = kitchen.cache.order(quick_recipe(work / "empty.obj"));
    kitchen.cache.wait(*order);
    CHECK_FALSE(order->asset);
    CHECK_THAT(order->error.message(), Contains("empty.obj") && Contains("cannot be cooked: "));
    CHECK_FALSE(std::filesystem::exists(work / "cache"));
}
