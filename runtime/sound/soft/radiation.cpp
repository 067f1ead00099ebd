#include "runtime/sound/soft/radiation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "formats/asset.hpp"
#include "runtime/sound/modal/surface_grid.hpp"

namespace tetrachord::sound {
namespace {

constexpr double frequency_window = 0.12;  // modes further apart than this are not compared
constexpr double frequency_doubt = 0.03;   // about the lattice's error just above the fitted modes
constexpr double least_likeness = 0.5;
constexpr double most_boost = 900;  // in power
constexpr int fitting_sweeps = 12;

/// A mode's motion at each element, times the root of the element's area.
using SurfaceMotion = std::vector<Vec3>;

class ElementSet {
public:
    explicit ElementSet(const SoftModel& model) : model_(model), elements_(model.network.patches) {
        for (const SoftNetwork::SurfaceElement& element : elements_) {
            roots_.push_back(std::sqrt(length(element.area)) + 1e-15F);
            normals_.push_back(element.area / square(roots_.back()));
            harmonics_.push_back(solid_harmonics(element.position / model.radius));
        }
    }

    [[nodiscard]] std::vector<SurfaceMotion> own_motions() const {
        std::vector<SurfaceMotion> motions;
        std::vector<Vec3> nodes(model_.scales.size());
        for (std::size_t mode = 0; mode < soft_mode_count && model_.resting.omegas[mode] > 0; ++mode) {
            const float* field = &model_.modes[mode * model_.field_size()];
            for (Index node = 0; node < nodes.size(); ++node) {
                for (int axis = 0; axis < 3; ++axis)
                    nodes[node][axis] = model_.scales[node] * field[model_.field_index(node, axis)];
            }
            SurfaceMotion& motion = motions.emplace_back(elements_.size());
            for (std::size_t i = 0; i < motion.size(); ++i) motion[i] = elements_[i].at.of(nodes) * roots_[i];
        }
        return motions;
    }

    [[nodiscard]] std::vector<SurfaceMotion> cooked_motions(const Asset& cooked) const {
        const SurfaceGrid grid(cooked.surface);
        std::vector motions(std::min(cooked.modes.count(), soft_mode_count),
                            SurfaceMotion(elements_.size(), Vec3(0)));
        for (std::size_t i = 0; i < elements_.size(); ++i) {
            const SurfacePoint at = grid.nearest(elements_[i].position);
            for (std::size_t mode = 0; mode < motions.size(); ++mode) {
                for (int k = 0; k < 3; ++k)
                    motions[mode][i] += roots_[i] * at.weights[k] * cooked.modes.shape(mode, at.corners[k]);
            }
        }
        return motions;
    }

    [[nodiscard]] SurfaceMotion normal_part(SurfaceMotion motion) const {
        for (std::size_t i = 0; i < motion.size(); ++i) motion[i] = normals_[i] * dot(normals_[i], motion[i]);
        return motion;
    }

    [[nodiscard]] Multipoles multipoles(const SurfaceMotion& motion) const {
        Multipoles sums{};
        for (std::size_t i = 0; i < motion.size(); ++i) {
            const float flux = dot(normals_[i], motion[i]) * roots_[i] / square(model_.radius);
            for (std::size_t pole = 0; pole < multipole_count; ++pole)
                sums[pole] += flux * harmonics_[i][pole];
        }
        return sums;
    }

    /// The motion of the nodes whose blend at the elements is nearest to `motion`, by Landweber's iteration.
    [[nodiscard]] std::vector<Vec3> fitted_nodes(const SurfaceMotion& motion) const {
        std::vector<float> weights(model_.scales.size(), 1e-30F);
        for (std::size_t i = 0; i < elements_.size(); ++i) {
            const Vec4 sizes = abs(elements_[i].at.weights);
            for (int k = 0; k < 4; ++k)
                weights[elements_[i].at.nodes[k]] += square(roots_[i]) * sizes[k] * dot(sizes, Vec4(1));
        }
        std::vector nodes(weights.size(), Vec3(0));
        for (int sweep = 0; sweep < fitting_sweeps; ++sweep) {
            std::vector pulls(weights.size(), Vec3(0));
            for (std::size_t i = 0; i < elements_.size(); ++i) {
                const Embedded& at = elements_[i].at;
                const Vec3 miss = (motion[i] - at.of(nodes) * roots_[i]) * roots_[i];
                for (int k = 0; k < 4; ++k) pulls[at.nodes[k]] += at.weights[k] * miss;
            }
            for (std::size_t node = 0; node < nodes.size(); ++node)
                nodes[node] += pulls[node] / weights[node];
        }
        return nodes;
    }

private:
    const SoftModel& model_;
    std::span<const SoftNetwork::SurfaceElement> elements_;
    std::vector<float> roots_;
    std::vector<Vec3> normals_;
    std::vector<Multipoles> harmonics_;
};

double overlap(const SurfaceMotion& a, const SurfaceMotion& b) {
    return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0F, std::plus(),
                                 [](Vec3 p, Vec3 q) { return dot(p, q); });
}

std::vector<double> strengths_of(const std::vector<SurfaceMotion>& motions) {
    std::vector<double> strengths(motions.size());
    for (std::size_t i = 0; i < motions.size(); ++i) strengths[i] = overlap(motions[i], motions[i]) + 1e-100;
    return strengths;
}

/// Brings the multipoles' power at `omega` to `wanted`. What is too much is taken from the lowest orders
/// first, since it is they that make an error loud.
Multipoles with_power(Multipoles poles, double wanted, bool may_boost, double omega, double radius) {
    const auto order_of = [](std::size_t pole) { return static_cast<int>(std::sqrt(pole + 0.5)); };
    std::array<double, multipole_orders> powers{};
    for (std::size_t pole = 0; pole < multipole_count; ++pole)
        powers[order_of(pole)] += square(radius * poles[pole]);
    for (int order = 0; order < multipole_orders; ++order)
        powers[order] *= multipole_efficiency(order, omega * radius / sound_speed);
    const double total = std::accumulate(powers.begin(), powers.end(), 1e-300);
    std::array<double, multipole_orders> gains{};
    gains.fill(may_boost ? std::min(wanted / total, most_boost) : 1);
    for (int order = multipole_orders; total > wanted && order-- > 0;) {
        const double above = std::accumulate(powers.begin() + order + 1, powers.end(), 0.0);
        gains[order] = std::clamp((wanted - above) / (powers[order] + 1e-300), 0.0, 1.0);
    }
    for (std::size_t pole = 0; pole < multipole_count; ++pole)
        poles[pole] *= static_cast<float>(std::sqrt(gains[order_of(pole)]));
    return poles;
}

void set_multipoles(SoftModel& model, std::size_t mode, const Multipoles& poles) {
    const std::size_t size = model.field_size();
    for (std::size_t pole = 0; pole < multipole_count; ++pole) {
        const float change =
            poles[pole] - std::exchange(model.mode_multipoles[pole * soft_mode_count + mode], poles[pole]);
        for (std::size_t i = 0; i < size; ++i)
            model.multipoles[pole * size + i] += change * model.modes[mode * size + i];
    }
}

struct Likeness {
    double score = 0;
    std::size_t own = 0;
    std::size_t cooked = 0;
};

/// Every two modes that are near in frequency, the most alike first. The shapes of a repeated frequency may
/// be mixed in any way, so a mode's likeness to all of them counts.
std::vector<Likeness> likenesses(const SoftModes& omegas, const std::vector<SurfaceMotion>& own,
                                 std::span<const double> hz, const std::vector<SurfaceMotion>& cooked) {
    constexpr double repeated = 0.005;
    constexpr double stranger = 0.02;  // so that frequency decides among shapes that are all unlike
    const std::vector<double> own_strengths = strengths_of(own);
    const std::vector<double> strengths = strengths_of(cooked);
    std::vector<Likeness> all;
    for (std::size_t k = 0; k < own.size(); ++k) {
        const auto apart = [&](std::size_t c) { return std::abs(omegas[k] / (2 * pi * hz[c]) - 1); };
        std::vector<double> shares(cooked.size());
        for (std::size_t c = 0; c < cooked.size(); ++c) {
            if (apart(c) < frequency_window)
                shares[c] = square(overlap(own[k], cooked[c])) / (own_strengths[k] * strengths[c]);
        }
        for (std::size_t c = 0; c < cooked.size(); ++c) {
            if (apart(c) >= frequency_window) continue;
            double likeness = stranger + shares[c];
            for (std::size_t twin = 0; twin < cooked.size(); ++twin)
                likeness += std::abs(hz[twin] / hz[c] - 1) < repeated ? shares[twin] : 0;
            all.push_back({likeness / square(1 + square(apart(c) / frequency_doubt)), k, c});
        }
    }
    std::ranges::stable_sort(all, std::greater(), &Likeness::score);
    return all;
}

}  // namespace

void borrow_cooked_surfaces(SoftModel& model, const Asset& cooked) {
    const ElementSet elements(model);
    const std::vector<SurfaceMotion> own = elements.own_motions();
    const std::vector<SurfaceMotion> theirs = elements.cooked_motions(cooked);
    const std::span<const double> hz = cooked.modes.frequencies_hz;
    std::vector<bool> dressed(own.size());
    std::vector<bool> lent(theirs.size());
    model.drives = model.modes;
    for (const auto& [score, mode, lender] : likenesses(model.resting.omegas, own, hz, theirs)) {
        if (dressed[mode] || lent[lender]) continue;
        dressed[mode] = lent[lender] = true;
        const SurfaceMotion normal = elements.normal_part(theirs[lender]);
        set_multipoles(model, mode,
                       with_power(elements.multipoles(normal),
                                  cooked.acoustics.efficiencies[lender] * overlap(normal, normal), true,
                                  2 * pi * hz[lender], model.radius));
        const std::vector<Vec3> nodes = elements.fitted_nodes(theirs[lender]);
        for (Index node = 0; node < nodes.size(); ++node) {
            for (int axis = 0; axis < 3; ++axis)
                model.drives[mode * model.field_size() + model.field_index(node, axis)] =
                    nodes[node][axis] / model.scales[node];
        }
    }
    for (std::size_t mode = 0; mode < own.size(); ++mode) {
        if (!dressed[mode] && model.resting.omegas[mode] < 2 * pi * hz[theirs.size() - 1])
            set_multipoles(model, mode, {});
    }
}

void borrow_cooked_efficiencies(SoftModel& model, const Asset& cooked) {
    const ElementSet elements(model);
    const std::vector<SurfaceMotion> own = elements.own_motions();
    std::vector<SurfaceMotion> theirs = elements.cooked_motions(cooked);
    for (SurfaceMotion& motion : theirs) motion = elements.normal_part(motion);
    const std::vector<double> strengths = strengths_of(theirs);
    for (std::size_t mode = 0; mode < own.size(); ++mode) {
        const SurfaceMotion normal = elements.normal_part(own[mode]);
        const double strength = overlap(normal, normal) + 1e-100;
        const double hz = model.resting.omegas[mode] / (2 * pi);
        double likeness = 0;
        double weights = 0;
        double weighted = 0;
        double strongest = 0;
        double loudest = 0;
        for (std::size_t c = 0; c < theirs.size(); ++c) {
            if (std::abs(cooked.modes.frequencies_hz[c] / hz - 1) > frequency_window) continue;
            const double shared = square(overlap(theirs[c], normal)) / (strengths[c] * strength);
            const double weight =
                square(shared) * strengths[c];  // a mode that barely moves the air has no say
            likeness += shared;
            weights += weight;
            weighted += weight * cooked.acoustics.efficiencies[c];
            strongest = std::max(strongest, strengths[c]);
            loudest = std::max(loudest, strengths[c] * cooked.acoustics.efficiencies[c]);
        }
        // A mode that is like none of its neighbours is at least no louder than they are.
        const bool alike = likeness > least_likeness;
        if (!alike && (loudest == 0 || hz >= cooked.modes.frequencies_hz[theirs.size() - 1])) continue;
        const double efficiency = alike ? weighted / weights : loudest / strongest;
        set_multipoles(
            model, mode,
            with_power(elements.multipoles(normal), efficiency * strength, alike, 2 * pi * hz, model.radius));
    }
}

}  // namespace tetrachord::sound
