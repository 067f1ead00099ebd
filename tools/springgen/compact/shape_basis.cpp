// Sparse coding, as in Aharon, Elad and Bruckstein, "K-SVD" (2006). Blends come from orthogonal matching
// pursuit. The rows start as vertices' own, are added where the error is heard most, and are then refitted by
// least squares. Nothing here knows where a vertex lies: the two sides of a thin wall share their rows
// because they move alike, and parts that touch do not.
#include "tools/springgen/compact/shape_basis.hpp"

#include <algorithm>
#include <cmath>

#include "tools/parallel/parallel.hpp"

namespace tetrachord::springgen {
namespace {

constexpr std::size_t blend_terms = std::tuple_size_v<Blends::Blend>;
constexpr std::size_t candidate_rows = 24;  // the most alike, among which a blend's are chosen
constexpr std::size_t first_rows = 32;
constexpr int refitting_sweeps = 4;

Vec3 shape_in(std::span<const float> row, std::size_t mode) {
    const std::size_t modes = row.size() / 3;
    return {row[mode], row[modes + mode], row[2 * modes + mode]};
}

void add_shape(Vec3 shape, std::size_t mode, std::span<float> row) {
    for (int axis = 0; axis < 3; ++axis) row[axis * (row.size() / 3) + mode] += shape[axis];
}

/// Chooses vertices' blends, one at a time.
class Pursuit {
public:
    /// `squares` has the squared length of each row's shape in each mode.
    Pursuit(const WeighedShapes& wanted, const Rows& basis, const Rows& squares)
        : wanted_(wanted),
          basis_(basis),
          squares_(squares),
          candidates_{candidate_rows, basis.columns},
          roots_(wanted.modes()),
          target_(basis.columns),
          left_(basis.columns),
          term_(basis.columns) {}

    /// Returns the blend and its weighted error.
    std::pair<Blends::Blend, float> blend(std::size_t vertex) {
        const std::vector<Index> rows = most_alike(vertex);
        normal_ = wanted_.normals[vertex];
        std::ranges::transform(wanted_.weights[vertex], roots_.begin(), [](float w) { return std::sqrt(w); });
        weigh(wanted_.shapes[vertex], target_);
        for (std::size_t i = 0; i < rows.size(); ++i) weigh(basis_[rows[i]], candidates_[i]);

        // More terms can do worse, where their weights would have to pass the heaviest.
        std::pair<Blends::Blend, float> best{{}, row_dot(target_, target_)};
        for (std::vector<std::size_t> chosen = choose(rows.size()); !chosen.empty(); chosen.pop_back())
            best = std::min(best, rounded(chosen, rows),
                            [](const auto& a, const auto& b) { return a.second < b.second; });
        return best;
    }

private:
    /// The rows that would do best alone, by an error that takes no account of the normal.
    [[nodiscard]] std::vector<Index> most_alike(std::size_t vertex) {
        const std::span weights = wanted_.weights[vertex];
        for (std::size_t c = 0; c < left_.size(); ++c)
            left_[c] = wanted_.shapes[vertex][c] * weights[c % weights.size()];
        std::vector<std::pair<float, Index>> ranked;
        for (Index row = 0; row < basis_.count; ++row) {
            const float size = row_dot(weights, squares_[row]);
            if (!std::isnormal(size)) continue;
            const float along = row_dot(left_, basis_[row]);
            const float weight = std::clamp(along / size, -heaviest, heaviest);
            ranked.emplace_back(weight * (weight * size - 2 * along), row);
        }
        std::vector<Index> rows(std::min(ranked.size(), candidate_rows));
        std::ranges::partial_sort(ranked, ranked.begin() + std::ssize(rows));
        for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = ranked[i].second;
        return rows;
    }

    /// Stretches a row so that its squared length is its weighted one at the vertex in hand.
    void weigh(std::span<const float> row, std::span<float> out) const {
        const float sideways = std::sqrt(glancing_share);
        const std::size_t modes = roots_.size();
        const Vec3 normal = normal_;
        for (int axis = 0; axis < 3; ++axis) {
            Vec3 mix = (1 - sideways) * normal[axis] * normal;
            mix[axis] += sideways;
            for (std::size_t m = 0; m < modes; ++m)
                out[axis * modes + m] =
                    roots_[m] * (mix.x * row[m] + mix.y * row[modes + m] + mix.z * row[2 * modes + m]);
        }
    }

    /// Takes candidates in turn, each the one that leaves least, and removes its part from the others.
    std::vector<std::size_t> choose(std::size_t count) {
        std::vector<std::size_t> open(count);
        std::iota(open.begin(), open.end(), 0);
        std::vector<std::size_t> chosen;
        while (chosen.size() < blend_terms) {
            std::pair<float, std::size_t> best{0, count};
            for (const std::size_t i : open) {
                const float size = row_dot(candidates_[i], candidates_[i]);
                if (!std::isnormal(size)) continue;
                const float along = row_dot(target_, candidates_[i]);
                const float weight = static_cast<float>(weight_code(along / size)) / Blends::weight_unit;
                best = std::min(best, {weight * (weight * size - 2 * along), i});
            }
            if (!(best.first < 0)) break;
            chosen.push_back(best.second);
            std::erase(open, best.second);
            if (chosen.size() == blend_terms) break;
            const std::span taken = candidates_[best.second];
            const float size = row_dot(taken, taken);
            for (const std::size_t i : open)
                add_row(-row_dot(candidates_[i], taken) / size, taken, candidates_[i]);
        }
        return chosen;
    }

    /// Each chosen candidate is square to those before it, so the last one's weight can be found and rounded
    /// first, and the others make up for its error.
    std::pair<Blends::Blend, float> rounded(std::span<const std::size_t> chosen,
                                            std::span<const Index> rows) {
        Blends::Blend blend{};
        left_ = target_;
        for (std::size_t k = chosen.size(); k-- > 0;) {
            const std::span across = candidates_[chosen[k]];
            blend[k] =
                Blends::term(rows[chosen[k]], weight_code(row_dot(left_, across) / row_dot(across, across)));
            weigh(basis_[rows[chosen[k]]], term_);
            add_row(-Blends::weight(blend[k]), term_, left_);
        }
        return {blend, row_dot(left_, left_)};
    }

    static int weight_code(float weight) {
        return static_cast<int>(std::lround(std::clamp(weight, -heaviest, heaviest) * Blends::weight_unit));
    }

    static constexpr float heaviest = Blends::max_weight / Blends::weight_unit;

    const WeighedShapes& wanted_;
    const Rows& basis_;
    const Rows& squares_;
    Rows candidates_;
    Vec3 normal_{0};
    std::vector<float> roots_;   // of the weights
    std::vector<float> target_;  // the vertex's shapes
    std::vector<float> left_;
    std::vector<float> term_;
};

/// Also gives each vertex's weighted error.
Blends pursue_blends(const WeighedShapes& wanted, const Rows& basis, std::vector<float>& errors) {
    Rows squares{basis.count, wanted.modes()};
    for (std::size_t row = 0; row < basis.count; ++row) {
        for (std::size_t mode = 0; mode < squares.columns; ++mode)
            squares[row][mode] = dot(shape_in(basis[row], mode), shape_in(basis[row], mode));
    }
    Blends blends{std::vector<Blends::Blend>(wanted.shapes.count)};
    errors.resize(wanted.shapes.count);
    parallel::for_ranges(errors.size(), 128, [&](std::size_t first, std::size_t end) {
        Pursuit pursuit(wanted, basis, squares);
        for (std::size_t vertex = first; vertex < end; ++vertex)
            std::tie(blends.of_vertices[vertex], errors[vertex]) = pursuit.blend(vertex);
    });
    return blends;
}

void append_row(std::span<const float> row, Rows& rows) {
    rows.values.insert(rows.values.end(), row.begin(), row.end());
    ++rows.count;
}

/// Vertices that lead with the same row are alike. So each such cluster gives only its worst, and those with
/// the most error in all go first. Returns whether any was worth its price.
bool grow_basis(const WeighedShapes& wanted, std::size_t more, double row_price, Rows& basis) {
    std::vector<float> errors;
    const Blends blends = pursue_blends(wanted, basis, errors);
    struct Cluster {
        double error = 0;
        float most = 0;
        Index worst = 0;
    };
    std::vector<Cluster> clusters(basis.count);
    for (Index vertex = 0; vertex < errors.size(); ++vertex) {
        const Blends::Term lead = blends.of_vertices[vertex].front();
        Cluster& cluster = lead == 0 ? clusters.emplace_back() : clusters[Blends::row(lead)];
        cluster = {cluster.error + errors[vertex], std::max(cluster.most, errors[vertex]),
                   errors[vertex] > cluster.most ? vertex : cluster.worst};
    }
    std::erase_if(clusters, [&](const Cluster& cluster) { return cluster.error < 2 * row_price; });
    std::ranges::stable_sort(clusters, std::greater<>(), &Cluster::error);
    clusters.resize(std::min(clusters.size(), more));
    for (const Cluster& cluster : clusters) append_row(wanted.shapes[cluster.worst], basis);
    return clusters.size() == more;
}

/// Least squares, by Gauss and Seidel's method on each row's shape in each mode.
ShapeBasis refitted(const WeighedShapes& wanted, const Blends& blends, Rows rows) {
    std::vector<std::vector<std::pair<Index, float>>> users(rows.count);
    for (Index vertex = 0; vertex < wanted.shapes.count; ++vertex) {
        for (const Blends::Term term : blends.of_vertices[vertex]) {
            if (Blends::weight(term) != 0)
                users[Blends::row(term)].emplace_back(vertex, Blends::weight(term));
        }
    }
    Rows errors = blended(rows, blends);
    add_row(-1, wanted.shapes.values, errors.values);
    Rows weights{rows.count, rows.columns};
    for (int sweep = 0; sweep < refitting_sweeps; ++sweep) {
        for (std::size_t row = 0; row < rows.count; ++row) {
            std::vector<DMat3> curvatures(wanted.modes(), DMat3(0));
            std::vector<DVec3> slopes(wanted.modes(), DVec3(0));
            for (const auto& [vertex, share] : users[row]) {
                const DVec3 normal = wanted.normals[vertex];
                const DMat3 metric =
                    DMat3(glancing_share) + outerProduct(normal, (1.0 - glancing_share) * normal);
                for (std::size_t mode = 0; mode < wanted.modes(); ++mode) {
                    const double weight = share * wanted.weights[vertex][mode];
                    curvatures[mode] += weight * share * metric;
                    slopes[mode] += weight * (metric * DVec3(shape_in(errors[vertex], mode)));
                }
            }
            std::vector<float> change(rows.columns);
            std::ranges::fill(weights[row], 0);
            for (std::size_t mode = 0; mode < wanted.modes(); ++mode) {
                const DMat3& curvature = curvatures[mode];
                if (!std::isnormal(determinant(curvature))) continue;
                add_shape(-(inverse(curvature) * slopes[mode]), mode, change);
                add_shape({curvature[0][0], curvature[1][1], curvature[2][2]}, mode, weights[row]);
            }
            add_row(1, change, rows[row]);
            for (const auto& [vertex, share] : users[row]) add_row(share, change, errors[vertex]);
        }
    }
    return {std::move(rows), std::move(weights)};
}

}  // namespace

ShapeBasis fit_basis(const WeighedShapes& wanted, std::size_t most_rows, double row_price) {
    const Rows& shapes = wanted.shapes;
    Rows rows{0, shapes.columns};
    const std::size_t first = std::min({first_rows, most_rows, shapes.count});
    for (std::size_t row = 0; row < first; ++row) append_row(shapes[row * shapes.count / first], rows);
    while (rows.count < most_rows &&
           grow_basis(wanted, std::min(rows.count / 2 + 1, most_rows - rows.count), row_price, rows)) {
    }
    const Blends blends = fit_blends(wanted, rows);
    return refitted(wanted, blends, std::move(rows));
}

Blends fit_blends(const WeighedShapes& wanted, const Rows& basis) {
    std::vector<float> errors;
    return pursue_blends(wanted, basis, errors);
}

Rows blended(const Rows& basis, const Blends& blends) {
    Rows shapes{blends.of_vertices.size(), basis.columns};
    for (std::size_t vertex = 0; vertex < shapes.count; ++vertex) {
        for (const Blends::Term term : blends.of_vertices[vertex])
            add_row(Blends::weight(term), basis[Blends::row(term)], shapes[vertex]);
    }
    return shapes;
}

}  // namespace tetrachord::springgen
