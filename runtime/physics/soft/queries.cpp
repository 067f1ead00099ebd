// What a World tells of its bodies.
#include <algorithm>
#include <cmath>

#include "runtime/physics/soft/impacts.hpp"
#include "runtime/physics/soft/model/lattice.hpp"
#include "runtime/physics/soft/world_state.hpp"

namespace tetrachord::physics::soft {
namespace {

/// Each node's deformation, as the matrix that carries a normal: the cofactors of its cells, by volume.
std::vector<Mat3A> normal_matrices(const SoftBody& body) {
    const SoftNetwork& network = body.model->network;
    std::vector matrices(body.size(), Mat3A(0));
    for (std::size_t i = 0; i < network.cells.size(); ++i) {
        const Tet& tet = network.cells[i].nodes;
        Mat3A cofactors(0);
        for (int k = 0; k < 3; ++k) {
            const Vec3A area = Vec3(body.cell_states[i / pack_size].gradient(k, i % pack_size));
            cofactors =
                cofactors + outer_product(area, network.positions[tet[k + 1]] - network.positions[tet[0]]);
        }
        for (const Index node : tet) matrices[node] = matrices[node] + cofactors;
    }
    for (const Sheet::Facet& facet : body.model->sheet.facets) {
        const auto frame = [&](const auto& at) {
            const Vec3 first = at[facet.nodes[1]] - at[facet.nodes[0]];
            const Vec3 second = at[facet.nodes[2]] - at[facet.nodes[0]];
            return Mat3(first, second, cross(first, second) / body.model->shell.spacing);
        };
        const Mat3 deformation = frame(body.x) * inverse(frame(network.positions));
        for (const Index node : facet.nodes)
            matrices[node] = matrices[node] + deformation;  // it is nearly a rotation
    }
    for (Mat3A& matrix : matrices)
        matrix = matrix * (1 / (length(matrix[0]) + length(matrix[1]) + length(matrix[2]) + 1e-30F));
    return matrices;
}

/// Moeller and Trumbore's test, from either side.
std::optional<float> ray_and_triangle(Vec3 from, Vec3 direction, Vec3 a, Vec3 b, Vec3 c) {
    const Vec3 p = cross(direction, c - a);
    const Vec3 q = cross(from - a, b - a);
    const Vec3 found = Vec3(dot(from - a, p), dot(direction, q), dot(c - a, q)) / dot(b - a, p);
    if (found.x >= 0 && found.y >= 0 && found.x + found.y <= 1 && found.z >= 0) return found.z;
    return std::nullopt;
}

}  // namespace

void World::read_vertices(SoftId id, std::vector<Vec3>& positions, std::vector<Vec3>& normals) const {
    const SoftBody* body = state_->find(id);
    positions.resize(body != nullptr ? body->model->vertices.size() : 0);
    normals.resize(positions.size());
    if (positions.empty()) return;
    // A normal depends only on where its vertex is and on its normal at rest, so both sides of a seam agree.
    const std::vector<Mat3A> matrices = normal_matrices(*body);
    const std::vector<float>& offsets = body->model->sheet.offsets;
    std::vector<Vec3> outward;
    if (!offsets.empty()) vector_areas(body->points, body->model->shell.faces, outward);
    for (Vec3& normal : outward) normal /= length(normal) + 1e-30F;
    const Vec3A origin = Vec3(body->origin);
    for (std::size_t i = 0; i < positions.size(); ++i) {
        const Embedded& vertex = body->model->vertices[i];
        positions[i] = origin + vertex.of(NodeValues{body->x.data()});
        if (!offsets.empty()) positions[i] += offsets[i] * vertex.of(outward);
        const Vec3A normal =
            Embedded{vertex.nodes, max(vertex.weights, 0.0F)}.of(matrices) * Vec3A(body->model->normals[i]);
        normals[i] =
            dot(normal, normal) > 1e-12F ? Vec3(normalize(normal)) : body->rotation * body->model->normals[i];
    }
}

void World::read_nodes(SoftId id, std::vector<Vec3>& positions) const {
    const SoftBody* body = state_->find(id);
    positions.resize(body != nullptr ? body->size() : 0);
    for (std::size_t i = 0; i < positions.size(); ++i) positions[i] = body->world(body->x[i]);
}

Node World::node(SoftId id, Index node) const noexcept {
    const SoftBody* body = state_->find(id);
    return body != nullptr && node < body->size() ? Node{body->world(body->x[node]), body->v[node]} : Node{};
}

std::span<const Sample> World::samples(SoftId id) const noexcept {
    const SoftBody* body = state_->find(id);
    return body != nullptr ? body->samples : std::span<const Sample>();
}

ShellView World::shell(SoftId id) const noexcept {
    const SoftBody* body = state_->find(id);
    if (body == nullptr) return {};
    const Model& model = *body->model;
    return {body->points,      body->point_velocities,
            model.shell.faces, model.hollow ? 0 : model.shell.radius,
            body->bounds,      model.mass};
}

Measures World::measures(SoftId id) const noexcept {
    const SoftBody* body = state_->find(id);
    if (body == nullptr) return {};
    const Model& model = *body->model;
    Measures found{{body->origin, body->rotation}, body->motion.velocity, body->motion.angular_momentum};
    for (std::size_t i = 0; i < model.solid_volumes.size(); ++i) {
        const float ratio = body->cell_states[i / pack_size].volume.start[i % pack_size] /
                            model.cell_packs[i / pack_size].rest[i % pack_size];
        found.volume += ratio * model.solid_volumes[i];
        found.inverted_cells += ratio <= 0 ? 1 : 0;
    }
    found.volume += model.sheet.volume;
    if (model.hollow) found.volume += body->gas.volume - body->gas.rest_volume;
    if (model.is_explicit()) {
        for (const auto& [a, b, c] : model.walls)
            found.volume += determinant(Mat3(body->x[a], body->x[b], body->x[c])) / 6;
    }
    found.asleep = body->asleep;
    found.contact_loss = body->contact_loss;
    // Hertz's ball has a stiffness of 0.42 E R when it is flattened by a tenth of its radius.
    const float wall_young = wall_stiffness(*body, 0.1F / model.curvature) * model.curvature / 0.42F;
    found.contact_young =
        1 / (1 / (model.young * body->parameters.stiffness) + (wall_young > 0 ? 1 / wall_young : 0));
    return found;
}

double World::energy(SoftId id) const noexcept {
    const SoftBody* body = state_->find(id);
    if (body == nullptr) return 0;
    double total =
        body->elastic_energy() - body->model->mass * dot(DVec3(state_->settings.gravity), body->origin);
    for (std::size_t i = 0; i < body->size(); ++i)
        total += body->model->network.masses[i] * dot(body->v[i], body->v[i]) / 2;
    return total;
}

std::optional<float> World::cast_ray(SoftId id, Vec3 from, Vec3 direction) const noexcept {
    const ShellView view = shell(id);
    std::optional<float> nearest;
    const auto keep = [&](std::optional<float> along) {
        if (along && (!nearest || *along < *nearest)) nearest = along;
    };
    for (const auto& [a, b, c] : view.faces)
        keep(ray_and_triangle(from, direction, view.points[a], view.points[b], view.points[c]));
    for (const Vec3 point : view.radius > 0 ? view.points : std::span<const Vec3>()) {
        const float along = dot(point - from, direction);
        if (along > 0 && distance(from + along * direction, point) < view.radius) keep(along);
    }
    return nearest;
}

std::span<const float> World::tensions(SoftId id) const noexcept {
    const SoftBody* body = state_->find(id);
    return body != nullptr ? body->tensions : std::span<const float>();
}

std::span<const SoftImpact> World::impacts() const noexcept {
    return state_->stepper.impacts;
}

std::span<const SoftContact> World::contacts() const noexcept {
    return state_->stepper.contacts;
}

std::span<const Rub> World::rubs() const noexcept {
    return state_->stepper.rubs;
}

std::span<const Reaction> World::reactions() const noexcept {
    return state_->stepper.reactions;
}

Counts World::counts() const noexcept {
    return state_->stepper.counts;
}

}  // namespace tetrachord::physics::soft
