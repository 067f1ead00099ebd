// The elimination tree and its column counts are Liu's ("The Role of Elimination Trees in Sparse
// Factorization", 1990), and supernodes are relaxed as by Ashcraft and Grimes (1989). We depart in the
// ordering, which sees only a part of the graph.
#include "tools/springgen/solver/elimination.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "tools/springgen/solver/algebra.hpp"

namespace tetrachord::springgen {
namespace {

constexpr Index no_step = ~Index{0};

/// Below this many nodes, nested dissection takes longer to find than it saves.
constexpr std::size_t dissection_nodes = 2500;

/// A supernode may store this share of zeros, and this many blocks of them besides, to be wider.
constexpr double zero_share = 0.05;
constexpr double free_zeros = 12;

/// The most and the least of the factor that a branch holds.
constexpr double largest_branch = 0.3;
constexpr double smallest_branch = 0.01;

/// A factor with fewer entries is all trunk: waking a thread would take as long as a solve.
constexpr double fewest_shared_entries = 2e5;

/// The neighbours of each node.
class NodeGraph {
public:
    explicit NodeGraph(const BlockMatrix& matrix) : starts_(matrix.nodes() + 1) {
        const auto for_each_link = [&](auto visit) {
            for (Index row = 0; row < matrix.nodes(); ++row) {
                for (Index at = matrix.starts[row]; at < matrix.diagonal(row); ++at) {
                    visit(row, matrix.columns[at]);
                    visit(matrix.columns[at], row);
                }
            }
        };
        for_each_link([&](Index from, Index) { ++starts_[from + 1]; });
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        links_.resize(starts_.back());
        std::vector<Index> next = starts_;
        for_each_link([&](Index from, Index to) { links_[next[from]++] = to; });
    }

    [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }
    [[nodiscard]] std::span<const Index> operator[](Index node) const {
        return {links_.data() + starts_[node], links_.data() + starts_[node + 1]};
    }

private:
    std::vector<Index> starts_;
    std::vector<Index> links_;
};

/// For each node, the neighbours that it covers, least linked first: those that are linked to no node that it
/// is not. A corner of elements covers the nodes on its edges and faces. A node that is covered covers none.
std::vector<std::vector<Index>> covered_nodes(const NodeGraph& graph, std::vector<Index>& uncovered) {
    std::vector<Index> by_degree(graph.size());
    std::iota(by_degree.begin(), by_degree.end(), 0);
    std::ranges::stable_sort(by_degree, std::greater<>(), [&](Index node) { return graph[node].size(); });
    std::vector<std::vector<Index>> covers(graph.size());
    std::vector<bool> covered(graph.size());
    std::vector<Index> seen_by(graph.size(), no_step);
    for (const Index node : by_degree) {
        if (covered[node]) continue;
        uncovered.push_back(node);
        seen_by[node] = node;
        for (const Index other : graph[node]) seen_by[other] = node;
        for (const Index other : graph[node]) {
            if (!std::ranges::all_of(graph[other], [&](Index far) { return seen_by[far] == node; })) continue;
            covers[node].push_back(other);
            covered[other] = true;
        }
        std::ranges::stable_sort(covers[node], {}, [&](Index other) { return graph[other].size(); });
    }
    std::ranges::sort(uncovered);
    return covers;
}

/// Orders the uncovered nodes, a sixth of a quadratic mesh's. Each other one goes just before the first that
/// covers it, where it adds no fill of its own.
std::vector<Index> fill_reducing_order(const NodeGraph& graph) {
    std::vector<Index> corners;
    const std::vector<std::vector<Index>> covers = covered_nodes(graph, corners);
    std::vector<Index> numbers(graph.size(), no_step);
    BlockMatrix pattern;
    for (const Index corner : corners) {
        numbers[corner] = pattern.nodes();
        for (const Index other : graph[corner]) {
            if (numbers[other] != no_step) pattern.columns.push_back(numbers[other]);
        }
        pattern.columns.push_back(numbers[corner]);
        pattern.starts.push_back(pattern.columns.size());
    }
    std::vector<Index> order;
    std::vector<bool> placed(graph.size());
    for (const Index number : order_graph(pattern, graph.size() >= dissection_nodes)) {
        for (const Index node : covers[corners[number]]) {
            if (!placed[node]) order.push_back(node);
            placed[node] = true;
        }
        order.push_back(corners[number]);
    }
    return order;
}

std::vector<Index> inverse_order(const std::vector<Index>& order) {
    std::vector<Index> places(order.size());
    for (Index place = 0; place < order.size(); ++place) places[order[place]] = place;
    return places;
}

/// A step of the elimination tree.
struct TreeStep {
    Index parent = no_step;
    Index below = 0;  // the blocks of its column, under the diagonal
};

/// A row of the factor is the paths from the matrix's entries up to the row itself.
std::vector<TreeStep> elimination_tree(const NodeGraph& graph, const std::vector<Index>& nodes) {
    const std::vector<Index> steps = inverse_order(nodes);
    std::vector<TreeStep> tree(nodes.size());
    std::vector<Index> last_row(nodes.size(), no_step);
    for (Index row = 0; row < nodes.size(); ++row) {
        for (const Index other : graph[nodes[row]]) {
            for (Index step = steps[other]; step < row && last_row[step] != row; step = tree[step].parent) {
                last_row[step] = row;
                ++tree[step].below;
                tree[step].parent = std::min(tree[step].parent, row);
            }
        }
    }
    return tree;
}

/// The steps with every subtree in one run, and the child with the longest column next to its parent.
std::vector<Index> postorder(const std::vector<TreeStep>& tree) {
    std::vector<std::vector<Index>> children(tree.size());
    std::vector<Index> waiting;
    for (Index step = 0; step < tree.size(); ++step)
        (tree[step].parent == no_step ? waiting : children[tree[step].parent]).push_back(step);
    std::vector<Index> order;
    while (!waiting.empty()) {
        std::vector<Index>& own = children[order.emplace_back(waiting.back())];
        waiting.pop_back();
        std::ranges::sort(own, {}, [&](Index step) { return std::pair(tree[step].below, step); });
        waiting.insert(waiting.end(), own.begin(), own.end());
    }
    std::ranges::reverse(order);
    return order;
}

/// Joins each step to the one before it, if that is its child and few zeros come of it.
std::vector<Supernode> join_steps(const std::vector<TreeStep>& tree, const std::vector<Index>& order) {
    std::vector<Supernode> supernodes;
    double needed = 0;  // blocks of the last supernode that are not zero
    for (Index step = 0; step < order.size(); ++step) {
        const double below = tree[order[step]].below;
        needed += below + 1;
        if (step > 0 && tree[order[step - 1]].parent == order[step]) {
            const double width = step + 1 - supernodes.back().first;
            if (width * ((width + 1) / 2 + below) <= needed * (1 + zero_share) + free_zeros) {
                ++supernodes.back().end;
                continue;
            }
        }
        supernodes.push_back({step, step + 1});
        needed = below + 1;
    }
    return supernodes;
}

void find_panels(const NodeGraph& graph, Elimination& plan) {
    std::vector<Index> owners;  // of each step
    for (Index index = 0; index < plan.supernodes.size(); ++index)
        owners.resize(plan.supernodes[index].end, index);
    std::vector<Index> last_panel(owners.size(), no_step);
    for (Index index = 0; index < plan.supernodes.size(); ++index) {
        Supernode& node = plan.supernodes[index];
        const auto include = [&](Index step) {
            if (step >= node.end && std::exchange(last_panel[step], index) != index)
                node.below.push_back(step);
        };
        for (Index step = node.first; step < node.end; ++step) {
            for (const Index other : graph[plan.nodes[step]]) include(plan.steps[other]);
        }
        for (const Index child : node.children) std::ranges::for_each(plan.supernodes[child].below, include);
        std::ranges::sort(node.below);
        if (!node.below.empty()) plan.supernodes[owners[node.below.front()]].children.push_back(index);
    }
}

void find_branches(Elimination& plan) {
    const auto whole = static_cast<double>(plan.entries());
    std::vector<double> shares(plan.supernodes.size());  // of each subtree
    std::vector<Index> firsts(plan.supernodes.size());
    for (Index index = 0; index < shares.size(); ++index) {
        const Supernode& node = plan.supernodes[index];
        shares[index] = static_cast<double>(node.entries()) / whole;
        for (const Index child : node.children) shares[index] += shares[child];
        firsts[index] = node.children.empty() ? index : firsts[node.children.front()];
    }
    for (Index index = shares.size(); index-- > 0;) {
        if (whole < fewest_shared_entries || shares[index] > largest_branch ||
            shares[index] < smallest_branch) {
            plan.trunk.push_back(index);
        } else {
            plan.branches.push_back({firsts[index], index});
            index = firsts[index];
        }
    }
    std::ranges::reverse(plan.trunk);
    std::ranges::stable_sort(plan.branches, std::greater<>(),
                             [&](const Branch& branch) { return shares[branch.root]; });
}

}  // namespace

Elimination::Elimination(const BlockMatrix& matrix) {
    const NodeGraph graph(matrix);
    const std::vector<Index> ordered = fill_reducing_order(graph);
    const std::vector<TreeStep> tree = elimination_tree(graph, ordered);
    const std::vector<Index> order = postorder(tree);
    for (const Index step : order) nodes.push_back(ordered[step]);
    steps = inverse_order(nodes);
    supernodes = join_steps(tree, order);
    find_panels(graph, *this);
    for (std::size_t i = 1; i < supernodes.size(); ++i)
        supernodes[i].first_entry = supernodes[i - 1].first_entry + supernodes[i - 1].entries();
    find_branches(*this);
}

std::size_t Elimination::entries() const {
    return supernodes.empty() ? 0 : supernodes.back().first_entry + supernodes.back().entries();
}

double Elimination::flops() const {
    double sum = 0;
    for (const Supernode& node : supernodes) {
        const auto width = static_cast<double>(node.width());
        const auto below = static_cast<double>(3 * node.below.size());
        sum += width * (width * width / 3 + below * (width + below));
    }
    return sum;
}

}  // namespace tetrachord::springgen
