#include "runtime/sound/soft_model.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "formats/asset.hpp"
#include "runtime/sound/soft/modes.hpp"
#include "runtime/sound/soft/radiation.hpp"

namespace tetrachord::sound {
namespace {

constexpr std::size_t most_soft_nodes = 4096;

bool can_sound(const SoftNetwork& network, std::span<const Index> held) {
    const std::size_t count = network.positions.size();
    const auto sane = [](float value) { return value >= 0 && value <= 1e18F; };
    const auto named = [&](const auto& nodes) {
        return std::ranges::all_of(nodes, [&](Index node) { return node < count; });
    };
    const auto placed = [&](Vec3 position) { return sane(length(position)); };
    return count > 0 && count <= most_soft_nodes && network.masses.size() == count && named(held) &&
           sane(network.alpha) && sane(network.loss) && sane(network.beta) &&
           std::ranges::all_of(network.positions, placed) &&
           std::ranges::all_of(network.masses, [&](float mass) { return mass > 0 && sane(mass); }) &&
           std::ranges::all_of(network.springs,
                               [&](const auto& each) { return named(each.ends) && sane(each.stiffness); }) &&
           std::ranges::all_of(network.cells,
                               [&](const auto& each) { return named(each.nodes) && sane(each.modulus); }) &&
           sane(network.cavity.volume) && sane(network.cavity.wall_density) &&
           sane(network.cavity.breathing_omega) &&
           std::ranges::all_of(network.linear_terms,
                               [&](const auto& each) {
                                   return named(each.nodes) && sane(each.stiffness) &&
                                          each.gradients.size() == each.nodes.size() &&
                                          std::ranges::all_of(each.gradients, placed);
                               }) &&
           std::ranges::all_of(network.patches, [&](const auto& each) {
               return named(each.at.nodes) && placed(each.position) && placed(each.area);
           });
}

/// Of springs that are stretched between held nodes as they were placed.
std::vector<float> placed_tensions(const SoftNetwork& network) {
    std::vector<float> tensions;
    for (const SoftNetwork::Spring& spring : network.springs) {
        const float now = distance(network.positions[spring.ends[0]], network.positions[spring.ends[1]]);
        tensions.push_back(
            now > 1.0001F * spring.rest_length ? spring.stiffness * (1 - spring.rest_length / now) : 0);
    }
    return tensions;
}

double product(const std::vector<float>& a, const std::vector<float>& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

}  // namespace

Result<std::shared_ptr<const SoftModel>> SoftModel::create(const SoftNetwork& network,
                                                           std::span<const Index> held, const Asset* cooked) {
    if (!can_sound(network, held)) {
        return Error::of("the soft network cannot sound",
                         "Give 1 to " + std::to_string(most_soft_nodes) +
                             " nodes with positive masses, and finite terms that name them");
    }
    const auto model = std::make_shared<SoftModel>();
    model->network = network;
    model->mass = std::accumulate(network.masses.begin(), network.masses.end(), 0.0F);
    Stiffness stiffness(network, held);
    model->lay_out(stiffness);

    const std::vector<float> tensions = held.empty() ? std::vector<float>() : placed_tensions(network);
    for (std::size_t i = 0; i < tensions.size(); ++i)
        stiffness.add_spring(network.springs[i].ends, Stiffness::taut_block(network, i, tensions[i]));
    const std::vector<Motion> rigid = held.empty() ? rigid_motions(network) : std::vector<Motion>();
    for (const Motion& motion : rigid) model->append_field(motion, model->rigid);
    const double top_omega = held.empty() ? model->slack_top_omega_ : stiffness.top_omega();
    for (const Motion& mode : lowest_modes(stiffness, top_omega, rigid, soft_mode_count))
        model->append_field(mode, model->modes);
    model->modes.resize(soft_mode_count * model->field_size());
    model->resting = model->tune(tensions);

    model->weigh_elements();
    model->cavity_modes = find_cavity_modes(network, cooked);
    const bool solved_alike = cooked != nullptr && cooked->can_sound() && cooked->modes.count() > 0 &&
                              cooked->modes.clamps.empty() && held.empty();
    if (solved_alike) (network.bonded ? borrow_cooked_efficiencies : borrow_cooked_surfaces)(*model, *cooked);
    if (network.cavity.volume > 0) {
        model->seal_cavity();  // only now, since the cooked modes are those of an empty body
        model->resting = model->tune(tensions);
    }
    return std::shared_ptr<const SoftModel>(model);
}

/// Adds to `rounding` the size of what single precision loses in each row.
void SoftModel::add_block(SpringMatrix& matrix, Index link, Index node, const DMat3& block,
                          DVec3& rounding) const {
    for (int i = 0; i < 9; ++i) {
        float& entry = matrix.links[link].block[i][places[node] % slice_nodes];
        const double exact = entry + block[i % 3][i / 3];
        entry = static_cast<float>(exact);
        rounding[i / 3] += std::abs(exact - entry);
    }
}

/// Rounding can give a negative stiffness to a motion that has next to none: a rigid one, a mechanism, or a
/// thin body's bending. Such a motion grows without end. With each row's error added to its diagonal, the
/// rounded matrix is no softer than the true one in any direction, by Gershgorin's theorem. That ties the
/// body to space at about 1e-4 of its top frequency.
void SoftModel::cover_rounding(SpringMatrix& matrix, std::span<const DVec3> roundings) const {
    for (Index node = 0; node < roundings.size(); ++node) {
        for (int axis = 0; axis < 3; ++axis) {
            if (roundings[node][axis] == 0) continue;
            float& entry = matrix.links[diagonal_links_[node]].block[4 * axis][places[node] % slice_nodes];
            const double least = entry + roundings[node][axis];
            entry = static_cast<float>(least);
            if (entry < least) entry = std::nextafter(entry, std::numeric_limits<float>::infinity());
        }
    }
}

/// Nodes with about as many neighbours share a slice, so that few lanes are padding.
void SoftModel::lay_out(const Stiffness& stiffness) {
    const std::size_t count = stiffness.rows.size();
    scales.assign(stiffness.scales.begin(), stiffness.scales.end());
    std::vector<Index> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](Index node) { return stiffness.rows[node].size(); });
    places.resize(count);
    for (Index i = 0; i < count; ++i) places[order[i]] = i;

    diagonal_links_.resize(count);
    std::vector roundings(count, DVec3(0));
    for (std::size_t i = 0; i < count; ++i) {
        if (i % slice_nodes == 0) {
            slack_.slice_starts.push_back(slack_.links.size());
            slack_.links.resize(slack_.links.size() + stiffness.rows[order[i]].size());
        }
        Index link = slack_.slice_starts.back();
        for (const auto& [column, block] : stiffness.rows[order[i]]) {
            slack_.links[link].neighbours[i % slice_nodes] = 4 * places[column];
            if (column == order[i]) diagonal_links_[column] = link;
            add_block(slack_, link++, order[i], block, roundings[order[i]]);
            pair_count += column < order[i] ? 1 : 0;
        }
    }
    slack_.slice_starts.push_back(slack_.links.size());
    cover_rounding(slack_, roundings);
    slack_top_omega_ = stiffness.top_omega();

    for (const SoftNetwork::Spring& spring : network.springs) {
        std::array<Index, 4>& links = spring_links_.emplace_back();
        for (int i = 0; i < 4; ++i) {
            const std::map<Index, DMat3>& row = stiffness.rows[spring.ends[i / 2]];
            links[i] = slack_.slice_starts[places[spring.ends[i / 2]] / slice_nodes] +
                       std::distance(row.begin(), row.find(spring.ends[i % 2]));
        }
    }
}

void SoftModel::append_field(const std::vector<double>& motion, std::vector<float>& fields) const {
    const std::size_t first = fields.size();
    fields.resize(first + field_size());
    for (std::size_t i = 0; i < motion.size(); ++i)
        fields[first + field_index(i / 3, static_cast<int>(i % 3))] = motion[i];
}

SoftTuning SoftModel::tune(std::span<const float> tensions) const {
    SoftTuning tuning{slack_};
    std::vector<float> pulls(places.size());  // bounds what the tensions add to any omega^2
    std::vector roundings(places.size(), DVec3(0));
    for (std::size_t spring = 0; spring < tensions.size(); ++spring) {
        if (!(tensions[spring] > 0))
            continue;  // a strut that is pressed would buckle, which no small motion can
        tuning.taut = true;
        const Edge& ends = network.springs[spring].ends;
        const DMat3 block = Stiffness::taut_block(network, spring, tensions[spring]);
        for (int i = 0; i < 4; ++i) {
            const double scale =
                double{scales[ends[i / 2]]} * scales[ends[i % 2]] * (i / 2 == i % 2 ? 1 : -1);
            add_block(tuning.matrix, spring_links_[spring][i], ends[i / 2], block * scale,
                      roundings[ends[i / 2]]);
        }
        for (const Index node : ends) pulls[node] += 2 * tensions[spring] * square(scales[node]);
    }
    cover_rounding(tuning.matrix, roundings);
    tuning.top_omega = std::sqrt(square(slack_top_omega_) + std::ranges::max(pulls) + product(gas, gas));

    // Each mode keeps its shape, and takes Rayleigh's quotient for its frequency.
    std::vector<Vec4> nodes(field_size() / 3, Vec4(0));
    for (std::size_t mode = 0; mode < soft_mode_count; ++mode) {
        std::vector<float> shape(&modes[mode * field_size()], &modes[mode * field_size()] + field_size());
        std::vector<float> force(field_size());
        kernels_.advance(shape, force.data(), 1, 0, 0, nodes.data());
        kernels_.accelerate(tuning.matrix, nodes.data(), -1, mode % 2 == 1, force.data());
        tuning.omegas[mode] = std::sqrt(std::max(0.0, product(shape, force)) + square(product(gas, shape)));
    }
    return tuning;
}

void SoftModel::remove_rigid(std::span<float> field, std::size_t first) const noexcept {
    const std::size_t count = rigid.size() / field.size();
    if (count <= first) return;
    std::array<float, 6> amounts{};
    kernels_.project(&rigid[first * field.size()], field, std::span(amounts).first(count - first));
    for (std::size_t i = first; i < count; ++i)
        add_scaled(field, -amounts[i - first], &rigid[i * field.size()]);
}

void SoftModel::weigh_elements() {
    float area = 0;
    float moment = 0;
    for (const SoftNetwork::SurfaceElement& element : network.patches) {
        area += length(element.area);
        moment += length(element.area) * dot(element.position, element.position);
    }
    radius = moment > 0 ? std::sqrt(moment / area) : 1;
    multipoles.resize(multipole_count * field_size());
    for (const SoftNetwork::SurfaceElement& element : network.patches) {
        const Multipoles harmonics = solid_harmonics(element.position / radius);
        const Vec3 share = element.area / square(radius);
        dipoles += outerProduct(Vec3(harmonics[1], harmonics[2], harmonics[3]), share);
        for (int i = 0; i < 12; ++i) {
            const Index node = element.at.nodes[i / 3];
            const float flux = element.at.weights[i / 3] * scales[node] * share[i % 3];
            for (std::size_t pole = 0; pole < multipole_count; ++pole)
                multipoles[pole * field_size() + field_index(node, i % 3)] += flux * harmonics[pole];
        }
    }
    mode_multipoles.resize(multipole_count * soft_mode_count);
    for (std::size_t pole = 0; pole < multipole_count; ++pole) {
        kernels_.project(modes.data(), {&multipoles[pole * field_size()], field_size()},
                         {&mode_multipoles[pole * soft_mode_count], soft_mode_count});
    }
}

/// The air is taken at one atmosphere, and the cavity to swell as the outside does. In a large thin ball it
/// is several times as stiff as the wall.
void SoftModel::seal_cavity() {
    const auto root = static_cast<float>(sound_speed * std::sqrt(air_density / network.cavity.volume));
    gas.resize(field_size());
    for (const SoftNetwork::SurfaceElement& element : network.patches) {
        for (int i = 0; i < 12; ++i) {
            const Index node = element.at.nodes[i / 3];
            gas[field_index(node, i % 3)] +=
                root * element.at.weights[i / 3] * scales[node] * element.area[i % 3];
        }
    }
}

}  // namespace tetrachord::sound
