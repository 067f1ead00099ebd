// The events of runtime/base, with the handles, vectors and errors that all the offered headers bring in.
#include "runtime/base/events.hpp"

#include "formats/result.hpp"
#include "runtime/base/bubble.hpp"
#include "runtime/base/mode_load.hpp"
#include "runtime/base/soft_events.hpp"
#include "tests/compatibility/clients/client.hpp"

using namespace client;
using namespace tetrachord;

namespace {

static_assert(std::is_same_v<Vec2, glm::vec2> && std::is_same_v<Vec3, glm::vec3> &&
              std::is_same_v<Vec4, glm::vec4>);
static_assert(std::is_same_v<Mat3, glm::mat3> && std::is_same_v<Mat4, glm::mat4> &&
              std::is_same_v<Quat, glm::quat>);
static_assert(std::is_same_v<DVec3, glm::dvec3> && std::is_same_v<DMat3, glm::dmat3>);
static_assert(std::is_same_v<Index, std::uint32_t> && std::is_same_v<Frame, std::int64_t>);
static_assert(std::is_same_v<Edge, std::array<Index, 2>> && std::is_same_v<Triangle, std::array<Index, 3>> &&
              std::is_same_v<Tet, std::array<Index, 4>>);
static_assert(ticks_per_second == 60 && default_sample_rate == 48000 && square(3) == 9);
static_assert(NodeForce::max_nodes == 8 && ModeLoad::size == 8);

void names() {
    are<double>(pi, air_density, sound_speed, lowest_audible_hz, highest_audible_hz, t60_times_decay);
    are<Quat>(no_rotation);
    AGGREGATE(Error, FIELD(place, std::string), FIELD(fault, std::string), FIELD(remedy, std::string));
    AGGREGATE(BodyId, FIELD(slot, std::uint32_t), FIELD(generation, std::uint32_t));
    AGGREGATE(Touch, FIELD(body, BodyId), FIELD(point_local, Vec3), FIELD(push_local, Vec3),
              FIELD(drag_local, Vec3), FIELD(curvature, float));
    AGGREGATE(Impact, FIELD(start, Frame), FIELD(a, Touch), FIELD(b, Touch), FIELD(impulse, float),
              FIELD(speed, float), FIELD(restitution, float), FIELD(rebound_seconds, float));
    AGGREGATE(Contact, FIELD(start, Frame), FIELD(a, Touch), FIELD(b, Touch), FIELD(load, float),
              FIELD(slip_speed, float), FIELD(travel_speed_a, float), FIELD(travel_speed_b, float));
    AGGREGATE(Pose, FIELD(position, Vec3), FIELD(rotation, Quat));
    are<int>(ticks_per_second, default_sample_rate);
    AGGREGATE(Embedded, FIELD(nodes, Tet), FIELD(weights, Vec4));
    AGGREGATE(SoftNetwork::Spring, FIELD(ends, Edge), FIELD(rest_length, float), FIELD(stiffness, float),
              FIELD(damper, float));
    AGGREGATE(SoftNetwork::Cell, FIELD(nodes, Tet), FIELD(modulus, float));
    AGGREGATE(SoftNetwork::Patch, FIELD(at, Embedded), FIELD(position, Vec3), FIELD(area, Vec3));
    AGGREGATE(SoftNetwork, FIELD(positions, std::vector<Vec3>), FIELD(masses, std::vector<float>),
              FIELD(springs, std::vector<SoftNetwork::Spring>), FIELD(cells, std::vector<SoftNetwork::Cell>),
              FIELD(patches, std::vector<SoftNetwork::Patch>), FIELD(bonded, bool), FIELD(alpha, float),
              FIELD(loss, float), FIELD(beta, float));
    AGGREGATE(NodeForce, FIELD(body, BodyId), FIELD(start, Frame), FIELD(duration, float),
              FIELD(energy, float), FIELD(impulse_local, Vec3), FIELD(nodes, std::array<Index, 8>),
              FIELD(shares, std::array<float, 8>), FIELD(grain, float));
    AGGREGATE(Retune, FIELD(body, BodyId), FIELD(start, Frame), FIELD(stiffness, float),
              FIELD(damping, float), FIELD(tensions, std::span<const float>));
    AGGREGATE(Bubble, FIELD(start, Frame), FIELD(position, Vec3), FIELD(radius, float), FIELD(depth, float),
              FIELD(wall_speed, float), FIELD(voice, BodyId));
    are<float>(min_bubble_radius, max_bubble_radius);
    AGGREGATE(ModeLoad::Factors, FIELD(pitch, float), FIELD(decay, float));
    AGGREGATE(ModeLoad, FIELD(start, Frame), FIELD(body, BodyId), FIELD(first, Index),
              FIELD(factors, std::array<ModeLoad::Factors, 8>));
}

Status refuse() {
    const Result<int> refused = Error{"", "it is wrong", "Mend it"};
    TETRACHORD_TRY(refused);
    return {};
}

void errors() {
    const Error named{.place = "a.obj", .fault = "it is wrong", .remedy = "Mend it"};
    EXPECT(named.message() == "a.obj: it is wrong. Mend it.");
    const Status status = refuse();
    EXPECT(!status && status.error().in("a.obj").message() == named.message());
    EXPECT(Status{} && !Status(named));

    Result<std::string> text = std::string("four");
    EXPECT(text && text->size() == 4 && *text == "four" && *std::as_const(text) == "four");
    EXPECT(Result<int>(named).error().fault == "it is wrong");
}

void handles() {
    HandlePool<Handle<struct OwnTag>> pool(1);
    const auto first = pool.acquire();
    EXPECT(first && pool.contains(first) && !pool.acquire());
    pool.release(first);
    const auto second = pool.acquire();
    EXPECT(!pool.contains(first) && first != second && (first < second || second < first));
    pool.expire(second);
    pool.recycle(second.slot);
    EXPECT(pool.acquire() && !BodyId{});
}

void places() {
    const Pose pose{{1, 2, 3}, no_rotation};
    EXPECT(pose.to_world({1, 0, 0}) == Vec3(2, 2, 3) && pose.to_local({1, 2, 3}) == Vec3(0) &&
           pose != Pose{});
    const Embedded middle{{0, 1, 0, 0}, {0.5F, 0.5F, 0, 0}};
    EXPECT(middle.of(std::vector<float>{2, 4}) == 3);
}

}  // namespace

int main() {
    names();
    errors();
    handles();
    places();
}
