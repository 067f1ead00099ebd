#include "tools/springgen/solver/cholesky.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "tools/parallel/parallel.hpp"
#include "tools/springgen/solver/algebra.hpp"
#include "tools/springgen/solver/kernels.hpp"

namespace tetrachord::springgen {
namespace {

/// The nodes' worth of a front's rows or columns that makes one task.
constexpr std::size_t task_nodes = 64;

Uncleared uncleared(std::size_t count) {
    return Uncleared(new double[count]);
}

/// Where each of some ascending steps lies among the rows of a supernode.
std::vector<Index> rows_in(const Supernode& node, const std::vector<Index>& steps) {
    std::vector<Index> rows(steps.size());
    Index at = 0;
    std::ranges::transform(steps, rows.begin(), [&](Index step) {
        if (step < node.end) return step - node.first;
        while (node.below[at] < step) ++at;
        return node.end - node.first + at;
    });
    return rows;
}

class Fronts {
public:
    Fronts(const BlockMatrix& matrix, const Elimination& plan)
        : matrix_(matrix),
          plan_(plan),
          starts_(matrix.nodes() + 1),
          links_(matrix.columns.size()),
          updates_(plan.supernodes.size()) {
        const auto for_each_link = [&](auto visit) {
            for (Index row = 0; row < matrix.nodes(); ++row) {
                for (Index at = matrix.starts[row]; at < matrix.starts[row + 1]; ++at) {
                    const auto [column, lower] = std::minmax(plan.steps[row], plan.steps[matrix.columns[at]]);
                    visit(column, Link{lower, at, lower != plan.steps[row]});
                }
            }
        };
        for_each_link([&](Index column, const Link&) { ++starts_[column + 1]; });
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        std::vector<Index> next = starts_;
        for_each_link([&](Index column, const Link& link) { links_[next[column]++] = link; });
    }

    /// Writes a supernode's part of the factor. False if it is not positive definite. Its children must be
    /// done.
    bool eliminate(Index index, double* factor) {
        const Supernode& node = plan_.supernodes[index];
        const std::size_t width = node.width();
        const std::size_t below = 3 * node.below.size();
        Matrix columns = own_columns(node);
        const Submatrix front = columns.whole();
        std::vector<std::vector<Index>> rows;
        for (const Index child : node.children) {
            rows.push_back(rows_in(node, plan_.supernodes[child].below));
            add_update(updates_[child], rows.back(), front, 0);
        }

        const Submatrix triangle = front.part(0, 0, width, width);
        if (!factorise_dense(triangle)) return false;
        parallel::for_ranges(below, 3 * task_nodes, [&](std::size_t first, std::size_t end) {
            divide_by_factor(front.part(width + first, 0, end - first, width), triangle);
        });
        updates_[index] = uncleared(below * below);
        const Submatrix update{updates_[index].get(), below, below, below};
        parallel::for_ranges(below, 3 * task_nodes, [&](std::size_t first, std::size_t end) {
            set_negated_square(update.part(first, first, below - first, end - first),
                               front.part(width + first, 0, below - first, width));
        });
        for (std::size_t i = 0; i < rows.size(); ++i) {
            add_update(updates_[node.children[i]], rows[i], update, width / 3);
            updates_[node.children[i]].reset();
        }
        store_by_nodes(columns, factor + node.first_entry);
        return true;
    }

private:
    /// A block of the matrix, in the lower triangle as the steps order it.
    struct Link {
        Index step;  // of its row
        Index block;
        bool transposed;
    };

    [[nodiscard]] Matrix own_columns(const Supernode& node) const {
        Matrix columns(node.width() + 3 * node.below.size(), node.width());
        for (Index step = node.first; step < node.end; ++step) {
            for (Index at = starts_[step]; at < starts_[step + 1]; ++at) {
                const Link& link = links_[at];
                const std::size_t row =
                    std::min(link.step, node.end) - node.first +
                    (std::ranges::lower_bound(node.below, link.step) - node.below.begin());
                const DMat3& stored = matrix_.blocks[link.block];
                const DMat3 block = link.transposed ? transpose(stored) : stored;
                for (int axis = 0; axis < 3; ++axis)
                    std::copy_n(&block[axis].x, 3, &columns(3 * row, 3 * (step - node.first) + axis));
            }
        }
        return columns;
    }

    /// Adds those columns of a child's update that fall in `target`, which begins at the front's node
    /// `corner`.
    static void add_update(const Uncleared& update, const std::vector<Index>& rows, const Submatrix& target,
                           std::size_t corner) {
        const auto count_below = [&](std::size_t row) -> std::size_t {
            return std::ranges::lower_bound(rows, row) - rows.begin();
        };
        const std::size_t skipped = count_below(corner);
        const std::size_t count = count_below(corner + target.cols / 3) - skipped;
        parallel::for_ranges(3 * count, 3 * task_nodes, [&](std::size_t first, std::size_t end) {
            for (std::size_t col = 3 * skipped + first; col < 3 * skipped + end; ++col) {
                const double* from = &update[3 * rows.size() * col];
                double* to = &target(0, 3 * (rows[col / 3] - corner) + col % 3);
                for (std::size_t axis = col % 3; axis < 3; ++axis)
                    to[3 * (rows[col / 3] - corner) + axis] += from[col / 3 * 3 + axis];
                for (std::size_t i = col / 3 + 1; i < rows.size(); ++i) {
                    for (std::size_t axis = 0; axis < 3; ++axis)
                        to[3 * (rows[i] - corner) + axis] += from[3 * i + axis];
                }
            }
        });
    }

    static void store_by_nodes(const Matrix& columns, double* out) {
        for (std::size_t row = 0; row < columns.rows; row += 3) {
            for (std::size_t col = 0; col < std::min(row, columns.cols); ++col) {
                for (std::size_t axis = 0; axis < 3; ++axis) *out++ = columns(row + axis, col);
            }
            if (row >= columns.cols) continue;
            const auto at = [&](std::size_t i, std::size_t j) { return columns(row + i, row + j); };
            const DMat3 inverted =
                inverse(DMat3(at(0, 0), at(1, 0), at(2, 0), 0, at(1, 1), at(2, 1), 0, 0, at(2, 2)));
            for (int col = 0; col < 3; ++col) out = std::copy_n(&inverted[col].x, 3, out);
        }
    }

    const BlockMatrix& matrix_;
    const Elimination& plan_;
    std::vector<Index> starts_;  // of each step's links
    std::vector<Link> links_;
    // What each supernode leaves for its parent to add: the lower triangle of a square on its panel's rows.
    std::vector<Uncleared> updates_;
};

/// Makes the Substitutions of supernodes on one block.
class Sweep {
public:
    explicit Sweep(Block& x) : x_(x) {}

    /// Rows below the branch of `root` are shared with other branches, so they are taken from `spill`.
    Sweep(Block& x, const Supernode& root, Block& spill) : x_(x), root_(&root), spill_(spill.data()) {}

    Substitution of(const Supernode& node, const Uncleared& factor) {
        below_.clear();
        for (const Index step : node.below) {
            below_.push_back(
                root_ == nullptr || step < root_->end
                    ? &x_[3 * std::size_t{step}]
                    : spill_ + 3 * (std::ranges::lower_bound(root_->below, step) - root_->below.begin()));
        }
        return {&factor[node.first_entry], {&x_[3 * std::size_t{node.first}], node.width()}, below_};
    }

private:
    Block& x_;
    const Supernode* root_ = nullptr;
    Strip* spill_ = nullptr;
    std::vector<Strip*> below_;
};

std::size_t placed(std::size_t unknown, std::span<const Index> places) {
    return places.empty() ? unknown : 3 * std::size_t{places[unknown / 3]} + unknown % 3;
}

}  // namespace

Cholesky::Cholesky(const BlockMatrix& matrix) : Cholesky(matrix, std::make_shared<Elimination>(matrix)) {}

Cholesky::Cholesky(const BlockMatrix& matrix, std::shared_ptr<const Elimination> plan)
    : plan_(std::move(plan)), entries_(uncleared(plan_->entries())) {
    use_one_thread();
    Fronts fronts(matrix, *plan_);
    std::atomic<bool> positive = true;
    const auto eliminate = [&](Index index) {
        if (positive && !fronts.eliminate(index, entries_.get())) positive = false;
    };
    parallel::for_each(plan_->branches.size(), [&](std::size_t branch) {
        const auto [first, root] = plan_->branches[branch];
        for (Index index = first; index <= root; ++index) eliminate(index);
    });
    std::ranges::for_each(plan_->trunk, eliminate);
    succeeded_ = positive;
}

void Cholesky::forward(Block& x) const {
    if (!succeeded_) return;
    const std::vector<Supernode>& nodes = plan_->supernodes;
    std::vector<Block> spills(plan_->branches.size());
    parallel::for_each(spills.size(), [&](std::size_t branch) {
        const auto [first, root] = plan_->branches[branch];
        spills[branch].resize(3 * nodes[root].below.size());
        Sweep sweep(x, nodes[root], spills[branch]);
        for (Index index = first; index <= root; ++index)
            solver_kernels().forward(sweep.of(nodes[index], entries_));
    });
    for (std::size_t branch = 0; branch < spills.size(); ++branch) {
        for (std::size_t row = 0; row < spills[branch].size(); ++row) {
            Strip& sum = x[placed(row, nodes[plan_->branches[branch].root].below)];
            std::ranges::transform(sum, spills[branch][row], sum.begin(), std::plus<>());
        }
    }
    Sweep sweep(x);
    for (const Index index : plan_->trunk) solver_kernels().forward(sweep.of(nodes[index], entries_));
}

void Cholesky::backward(Block& x) const {
    if (!succeeded_) return;
    const std::vector<Supernode>& nodes = plan_->supernodes;
    Sweep along_trunk(x);
    std::for_each(plan_->trunk.rbegin(), plan_->trunk.rend(),
                  [&](Index index) { solver_kernels().backward(along_trunk.of(nodes[index], entries_)); });
    parallel::for_each(plan_->branches.size(), [&](std::size_t branch) {
        const auto [first, root] = plan_->branches[branch];
        Sweep sweep(x);
        for (Index index = root + 1; index-- > first;)
            solver_kernels().backward(sweep.of(nodes[index], entries_));
    });
}

void Cholesky::forward(Matrix& x) const {
    for (std::size_t first = 0; first < x.rows; first += block_width) {
        Block block = block_of_rows(x, first, plan_->steps);
        forward(block);
        store_rows(block, x, first);
    }
}

void Cholesky::backward(Matrix& x) const {
    for (std::size_t first = 0; first < x.rows; first += block_width) {
        Block block = block_of_rows(x, first);
        backward(block);
        store_rows(block, x, first, plan_->steps);
    }
}

Block block_of_rows(const Matrix& x, std::size_t first, std::span<const Index> places) {
    const std::size_t count = std::min(block_width, x.rows - first);
    Block block(x.cols);
    for (std::size_t i = 0; i < x.cols; ++i)
        std::copy_n(x.column(i) + first, count, block[placed(i, places)].begin());
    return block;
}

void store_rows(const Block& block, Matrix& x, std::size_t first, std::span<const Index> places) {
    const std::size_t count = std::min(block_width, x.rows - first);
    for (std::size_t i = 0; i < x.cols; ++i)
        std::copy_n(block[placed(i, places)].begin(), count, x.column(i) + first);
}

}  // namespace tetrachord::springgen
