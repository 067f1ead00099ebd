// The audible layer makes no energy: not by rounding, and not when its springs change.
#include <Eigen/Cholesky>

#include "runtime/base/random.hpp"
#include "runtime/sound/soft/spring_oscillator.hpp"
#include "tests/sound/soft/hearing.hpp"
#include "tests/support/catch.hpp"

namespace tetrachord::test {
namespace {

/// The matrix that is stepped, exactly.
Eigen::MatrixXd dense_springs(const sound::SpringMatrix& matrix, std::size_t nodes) {
    const auto size = static_cast<Eigen::Index>(3 * sound::slice_nodes * (matrix.slice_starts.size() - 1));
    Eigen::MatrixXd dense = Eigen::MatrixXd::Zero(size, size);
    for (Index node = 0; node < nodes; ++node) {
        const std::size_t slice = node / sound::slice_nodes;
        const std::size_t lane = node % sound::slice_nodes;
        for (Index link = matrix.slice_starts[slice]; link < matrix.slice_starts[slice + 1]; ++link) {
            const auto& [neighbours, block] = matrix.links[link];
            for (Index i = 0; i < 9; ++i)
                dense(3 * node + i / 3, neighbours[lane] / 4 * 3 + i % 3) += block[i][lane];
        }
    }
    return dense.topLeftCorner(static_cast<Eigen::Index>(3 * nodes), static_cast<Eigen::Index>(3 * nodes));
}

/// Nodes in a thin, slender box, each joined to the few before it: with fewer than three, a mechanism.
SoftNetwork random_strap(Random& random) {
    SoftNetwork network{.bonded = random.next() % 3 == 0};
    const Vec3 size(1, std::pow(10.0F, random.uniform(-3, 0)), std::pow(10.0F, random.uniform(-2, 0)));
    const Index reach = 1 + random.next() % 5;
    for (Index node = 0; node < 20; ++node) {
        network.positions.push_back(
            size * Vec3{0.05F * static_cast<float>(node), random.uniform(), random.uniform()});
        network.masses.push_back(std::pow(10.0F, random.uniform(-4, -2)));
        for (Index back = 1; back <= std::min(reach, node); ++back)
            network.springs.push_back({{node - back, node}, 10, std::pow(10.0F, random.uniform(2, 5))});
    }
    return network;
}

TEST_CASE("no motion of any network has a negative stiffness, slack or under tension") {
    Random random(GENERATE(range(1, 25)));
    const SoftNetwork network = random_strap(random);
    const std::shared_ptr<const sound::SoftModel> model = must(sound::SoftModel::create(network));
    std::vector<float> tensions;
    tensions.reserve(network.springs.size());
    for (const SoftNetwork::Spring& spring : network.springs)
        tensions.push_back(spring.stiffness * random.uniform(-0.1F, 0.1F));
    for (const sound::SoftTuning& tuning : {model->resting, model->tune(tensions)}) {
        const Eigen::MatrixXd springs = dense_springs(tuning.matrix, network.masses.size());
        const Eigen::MatrixXd unit = Eigen::MatrixXd::Identity(springs.rows(), springs.cols());
        const double top = square<double>(tuning.top_omega);
        CHECK((springs + 1e-14 * top * unit).llt().info() == Eigen::Success);
        CHECK((top * unit - springs).llt().info() == Eigen::Success);
    }
}

TEST_CASE("a loose part is not left displaced, where its rounding would hiss") {
    const SoftNetwork pairs = must(soft::make_model(soft::HandDef{
                                       .positions = {{0, 0, 0}, {0.1F, 0, 0}, {0, 0.1F, 0}, {0, 0.1F, 0.1F}},
                                       .masses = {1, 1, 1, 1},
                                       .springs = {{{0, 1}, 0.1F, 1e5F}, {{2, 3}, 0.1F, 1e5F}}}))
                                  ->network;
    const std::shared_ptr<const sound::SoftModel> model = must(sound::SoftModel::create(pairs));
    sound::SpringOscillator springs(*model);
    springs.set_step(1e-3, 20, 0);
    std::vector<float> sideways(model->field_size());
    sideways[model->field_index(0, 2)] = 1;
    springs.kick(1, sideways);
    // A slack spring does not feel that displacement, and a taut one does.
    const sound::SoftTuning taut = model->tune(std::array{1e3F, 1e3F});
    const auto energy_after = [&](int steps) {
        for (int i = 0; i < steps; ++i) springs.step(model->resting);
        return springs.energy(taut);
    };
    const double early = energy_after(100);
    CHECK(energy_after(2000) < 1e-12 * early);
}

TEST_CASE("a change of stiffness or damping never makes a ringing body louder") {
    const sound::SoftSound path = GENERATE(sound::SoftSound::automatic, sound::SoftSound::modes);
    const auto [stiffness, damping] =
        GENERATE(table<float, float>({{1.5F, 1}, {16, 1}, {3000, 1}, {1e6F, 1}, {1e-3F, 1}, {1, 100}}));
    Hearing hearing({.voice = {.controls = {.decay = 30}}, .sound = path});
    const double before = peak(between(hearing.strike().listen(0.3), 0.1, 0.3));
    hearing.engine.post(hearing.voice, Retune{.stiffness = stiffness, .damping = damping});
    const double after = peak(hearing.listen(0.4));
    CAPTURE(stiffness, damping);
    CHECK(to_db(after / before) < 3);  // the partials beat, and more of their phases meet
    CHECK(to_db(after / before) > -6);
    CHECK(hearing.engine.statistics().voices_reset == 0);
}

TEST_CASE("a tension that swings at twice a string's frequency, or leaps, does not pump it") {
    const sound::SoftSound path = GENERATE(sound::SoftSound::springs, sound::SoftSound::modes);
    const float swing = GENERATE(1.5F, 400.0F);
    Hearing hearing({.model = taut_string(), .sound = path});
    hearing.strike(
        {.duration = 0.01F, .energy = 1, .impulse_local = {0, 0.01F, 0}, .nodes = {10}, .shares = {1}});
    const double before = peak(hearing.listen(0.3));
    double after = 0;
    for (int i = 0; i < 200; ++i) {
        const std::vector<float> tensions(20, (i % 2 == 0 ? swing : 1) * 200 / 0.05F);
        hearing.engine.post(hearing.voice, Retune{.tensions = tensions});
        after = std::max(after, peak(hearing.listen(1.0 / 200)));
    }
    CAPTURE(swing);
    CHECK(to_db(after / before) < 3);
    CHECK(hearing.engine.statistics().voices_reset == 0);
}

TEST_CASE("a voice that grows with no input is faded and counted while it is still quiet") {
    const auto broken = std::make_shared<sound::SoftModel>(*sounding_ball().model);
    const float negative = GENERATE(1e2F, 1e5F, 1e7F);  // 1/s^2, taken from every omega^2
    for (Index node = 0; node < broken->places.size(); ++node) {
        sound::SpringMatrix& matrix = broken->resting.matrix;
        const std::size_t slice = node / sound::slice_nodes;
        auto link = matrix.links.begin() + matrix.slice_starts[slice];
        while (link->neighbours[node % sound::slice_nodes] != 4 * node) ++link;
        for (int axis = 0; axis < 3; ++axis) link->block[4 * axis][node % sound::slice_nodes] -= negative;
    }
    const double healthy = peak(Hearing().strike().listen(0.1));
    Hearing hearing({.model = broken});
    const std::vector<float> heard = hearing.strike().listen(4);
    CAPTURE(negative);
    CHECK(hearing.engine.statistics().voices_reset == 1);
    CHECK(to_db(peak(heard) / healthy) < 15);  // for one that blows up as it is struck
    CHECK(peak(between(heard, 3.5, 4)) == 0);
}

}  // namespace
}  // namespace tetrachord::test
