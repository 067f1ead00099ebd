#include "runtime/render/renderer.hpp"
#include "runtime/render/scene_painter.hpp"
#include "tests/render/pixels.hpp"
#include "tests/script/rehearsal.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/meshes.hpp"

using namespace tetrachord;
using namespace tetrachord::render;
using test::blob_of;
using test::Hue;
using test::must;

namespace {

constexpr Size picture_size{160, 120};
constexpr Area whole_picture{Size(0), picture_size};
constexpr Finish red_paint{.colour = {0.9F, 0.1F, 0.1F}, .shine = 0};

struct Easel {
    std::unique_ptr<Offscreen> screen = must(Offscreen::open(picture_size));
    Renderer renderer{*screen, Quality::quick};
    Renderer fine{*screen, Quality::fine};

    Image draw(const Drawing& drawing) {
        renderer.draw(drawing, whole_picture);
        return screen->read();
    }
};

/// Shared, because a software driver takes a while over each new context's shaders.
Easel& easel() {
    static Easel& one = *new Easel;
    return one;
}

/// From 2 m along +z, with a picture that is 2 m high at the origin.
Drawing facing_origin() {
    easel();
    Drawing drawing;
    drawing.camera.aim({0, 0, 2}, Vec3(0));
    drawing.camera.field_of_view = glm::degrees(2 * std::atan(0.5F));
    return drawing;
}

/// Facing +z.
Appearance card(float side) {
    const float h = side / 2;
    return {.positions = {{-h, -h, 0}, {h, -h, 0}, {h, h, 0}, {-h, h, 0}},
            .uvs = {{0, 0}, {1, 0}, {1, 1}, {0, 1}},
            .triangles = {{0, 1, 2}, {0, 2, 3}}};
}

int brightness_at(const Image& image, const Camera& camera, Vec3 point) {
    const Size pixel(Lens(camera, whole_picture).pixel(point).value());
    return image.at(pixel.x, pixel.y)[1];
}

/// Red above green, with its rows stored from the bottom as TGA's usually are.
std::string two_tone_tga() {
    std::string file{0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 16, 0, 24, 0};
    for (int row = 0; row < 16; ++row)
        file += row < 8 ? std::string{0, '\xFF', 0} : std::string{0, 0, '\xFF'};
    return file;
}

}  // namespace

TEST_CASE("the ray through a point's pixel leads back to the point") {
    Camera camera;
    camera.aim({1, 2, 3}, {0, 0.5F, -1});
    const Lens lens(camera, {{200, 30}, {640, 400}});
    const Vec3 point(0.4F, 0.9F, -0.2F);
    CHECK(distance(lens.ray(lens.pixel(point).value()), normalize(point - camera.pose.position)) < 1e-5F);
    CHECK_FALSE(lens.pixel({2, 3.5F, 7}));
    CHECK(lens.may_see({point, point}));
    CHECK_FALSE(lens.may_see({{20, 0, 0}, {21, 1, 1}}));
}

TEST_CASE("a mesh covers the pixels that perspective gives it, at any scale and from either side") {
    const float scale = GENERATE(1e-3F, 1.0F, 300.0F);
    const float turn = GENERATE(0.0F, static_cast<float>(pi));
    Drawing drawing = facing_origin();
    drawing.camera.aim({0, 0, 2 * scale}, Vec3(0));
    const Mesh mesh(card(scale));
    drawing.objects.push_back(
        {&mesh, {Vec3(0.5F, 0.25F, 0) * scale, upright_rotation(turn, 0)}, 1, red_paint});
    const test::Blob blob = blob_of(easel().draw(drawing), Hue::red);
    CHECK(blob.pixels == 60 * 60);
    CHECK(blob.centre.x == Approx(0.5 + 30.0 / 160).margin(1e-3));
    CHECK(blob.centre.y == Approx(0.5 - 15.0 / 120).margin(1e-3));
}

TEST_CASE("a shadow falls where the sun's ray meets the ground, near and far, and glass casts a paler one") {
    const float away = GENERATE(0.0F, 2.6F);
    Drawing drawing = facing_origin();
    drawing.camera.aim({0, 1, 1.2F}, {0, 0.2F, 0});
    drawing.ground = {0, 50, {.colour = Vec3(0.9F)}};
    drawing.lights = {{.direction = {-1, -1, 0}}};
    const Mesh mesh(card(0.5F));
    const Pose lying{{0.3F, 0.6F, -away}, upright_rotation(0, static_cast<float>(-pi / 2))};
    const auto floor_brightness = [&](float opacity) {
        drawing.objects = {{&mesh, lying, 1, {.opacity = opacity}}};
        easel().fine.draw(drawing, whole_picture);
        return brightness_at(easel().screen->read(), drawing.camera, {-0.3F, 0, -away});
    };
    CHECK(floor_brightness(1) + 8 < floor_brightness(0.1F));
    CHECK(floor_brightness(0.1F) + 8 < floor_brightness(0));
}

TEST_CASE("only a closed mesh that is wound outward has its back faces left out") {
    easel();
    Appearance box = test::mesh_only_asset(test::box_tets(DVec3(1))).appearance;
    CHECK(Mesh(box).closed());
    std::swap(box.triangles[0][0], box.triangles[0][1]);
    CHECK_FALSE(Mesh(box).closed());
    for (Triangle& triangle : std::span(box.triangles).subspan(1)) std::swap(triangle[0], triangle[1]);
    CHECK_FALSE(Mesh(box).closed());
}

TEST_CASE("a crowd of one mesh is one batch, and each of it keeps its own colour") {
    Drawing drawing = facing_origin();
    const Mesh mesh(card(0.05F));
    for (int row = 0; row < 20; ++row) {
        for (int column = 0; column < 20; ++column) {
            const Finish finish{.colour = column < 10 ? Vec3(1, 0, 0) : Vec3(0, 1, 0), .glow = 1};
            drawing.objects.push_back({&mesh, {Vec3(column - 9.5F, row - 9.5F, 0) * 0.05F}, 1, finish});
        }
    }
    const Image image = easel().draw(drawing);
    CHECK(easel().renderer.batch_count() == 1);
    CHECK(blob_of(image, Hue::red).pixels == 30 * 60);
    CHECK(blob_of(image, Hue::green).pixels == 30 * 60);
}

TEST_CASE("a deformed copy is drawn at its own vertices, and leaves the mesh as it was") {
    Drawing drawing = facing_origin();
    const Mesh mesh(card(0.5F));
    std::vector<Vec3> stretched = card(0.5F).positions;
    for (Vec3& position : stretched) position = position * Vec3(1, 3, 1) - Vec3(1, 0, 0);
    drawing.objects = {{.mesh = &mesh, .finish = red_paint, .positions = stretched},
                       {.mesh = &mesh, .finish = {.colour = {0, 1, 0}}}};
    const Image image = easel().draw(drawing);
    CHECK(blob_of(image, Hue::red).pixels == 30 * 90);
    CHECK(blob_of(image, Hue::green).pixels == 30 * 30);
}

TEST_CASE("TGA and PNG textures are drawn the right way up, and a broken one is left off") {
    const test::Workspace work;
    const std::string tga = two_tone_tga();
    must(save_png(work / "same.png", must(decode_image(as_bytes(tga)))));
    const auto textured_with = [](const std::string& file) {
        Drawing drawing = facing_origin();
        Appearance appearance = card(1);
        appearance.textures.emplace_back(file.begin(), file.end());
        appearance.patches = {{2, Vec4(0), 0}};
        const Mesh mesh(appearance);
        drawing.objects.push_back({.mesh = &mesh, .finish = {.colour = {0, 0, 1}}});
        return easel().draw(drawing);
    };
    for (const std::string& file : {tga, work.read("same.png")}) {
        const Image image = textured_with(file);
        CHECK(blob_of(image, Hue::red).centre.y == Approx(0.375).margin(0.02));
        CHECK(blob_of(image, Hue::green).centre.y == Approx(0.625).margin(0.02));
    }
    CHECK(blob_of(textured_with(work.read("same.png").substr(0, 40)), Hue::blue).pixels == 60 * 60);
}

TEST_CASE("vertex colours show unless the object has been given a colour, and a plane cuts it") {
    Drawing drawing = facing_origin();
    Appearance appearance = card(1);
    appearance.colours.assign(4, {0, 255, 0, 255});
    const Mesh mesh(appearance);
    drawing.objects.push_back({.mesh = &mesh, .finish = red_paint});
    CHECK(blob_of(easel().draw(drawing), Hue::green).pixels == 60 * 60);
    drawing.objects[0].finish.own_colours = false;
    drawing.objects[0].cut = true;
    drawing.cut_plane = {1, 0, 0, 0};
    CHECK(blob_of(easel().draw(drawing), Hue::red).pixels == 30 * 60);
}

TEST_CASE("sprites are round, and lines are as wide as they ask") {
    Drawing drawing = facing_origin();
    drawing.sprites.push_back({{0, 0.5F, -0.15F}, 0.3F, {255, 0, 0, 255}});
    drawing.lines.push_back({{-1, -0.5F, 0}, {1, -0.5F, 0}, 50, {0, 255, 0, 255}});
    const Image image = easel().draw(drawing);
    CHECK(blob_of(image, Hue::red).pixels == Approx(pi * 18 * 18).epsilon(0.08));
    CHECK(blob_of(image, Hue::green).pixels == 120 * 6);
}

TEST_CASE("a liquid's particles merge into a surface with no gaps, behind what is nearer") {
    Drawing drawing = facing_origin();
    for (int x = -10; x < 10; ++x) {
        for (int y = -10; y < 10; ++y) {
            for (const float z : {0.0F, -0.05F, -0.1F}) {
                drawing.liquid.push_back(
                    {{0.05F * (x + 0.5F), 0.05F * (y + 0.5F), z}, 0.025F, {0, 0, 255, 255}});
            }
        }
    }
    CHECK(blob_of(easel().draw(drawing), Hue::blue).pixels == Approx(61 * 61).epsilon(0.06));
    const Mesh mesh(card(0.25F));
    drawing.objects.push_back({&mesh, {{0, 0, 1}}, 1, red_paint});
    CHECK(blob_of(easel().draw(drawing), Hue::red).pixels == 30 * 30);
}

TEST_CASE("a branch of the scene that is out of sight is passed over, unless its shadow is not") {
    easel();
    test::Rehearsal rehearsal;
    must(rehearsal.open(test::with_balls + R"(
        camera { position = { 0, 1, 2 }, look_at = { 0, 0, 0 } }
        light { direction = { 0, -1, 0 } }
        ball { position = { 0, 0.1, 0 }, fixed = true }
        ball { position = { 0, 5, 0 }, fixed = true }
        ball { position = { 0.2, 0.1, 0 }, fixed = true, visible = false }
        local behind = group { position = { 0, 0, 30 } }
        for i = 1, 20 do ball { parent = behind, position = { i, 0, 0 }, fixed = true } end
    )"));
    must(rehearsal.run(1));
    const Scene& scene = rehearsal.session->scene();
    ScenePainter painter;
    const Drawing& drawing = painter.paint(scene, scene.camera(), picture_size);
    REQUIRE(drawing.objects.size() == 2);
    CHECK(drawing.objects[0].seen);
    CHECK_FALSE(drawing.objects[1].seen);
    CHECK(drawing.objects[0].mesh == drawing.objects[1].mesh);
}

TEST_CASE("an antialiased picture lands in its part of the screen, and the rest is left alone") {
    Drawing drawing = facing_origin();
    const Mesh mesh(card(20));
    drawing.objects.push_back({.mesh = &mesh, .finish = {.colour = {0, 1, 0}}});
    easel().draw(drawing);
    drawing.objects[0].finish = red_paint;
    for (const Size size : {Size(40, 30), Size(80, 60)}) {
        easel().fine.draw(drawing, {{80, 0}, size});
        const test::Blob blob = blob_of(easel().screen->read(), Hue::red);
        CHECK(blob.pixels == size.x * size.y);
        CHECK(blob.centre.y == Approx(size.y / 240.0).margin(1e-3));
    }
}
