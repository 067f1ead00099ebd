// OpenBLAS does the dense algebra, and CHOLMOD orders a graph by METIS or AMD.
#include <cblas.h>
#include <cholmod.h>

#include <mutex>
#include <new>
#include <stdexcept>

#include "tools/springgen/solver/algebra.hpp"

// NOLINTBEGIN(readability-identifier-naming): LAPACK's names
extern "C" {
void dsyevd_(const char* job, const char* triangle, const int* n, double* a, const int* stride,
             double* values, double* work, const int* work_size, int* integers, const int* integer_count,
             int* info, std::size_t job_length, std::size_t triangle_length);
void dpotrf_(const char* triangle, const int* n, double* a, const int* stride, int* info,
             std::size_t triangle_length);
void dposv_(const char* triangle, const int* n, const int* sides, double* a, const int* a_stride, double* b,
            const int* b_stride, int* info, std::size_t triangle_length);
}
// NOLINTEND(readability-identifier-naming)

namespace tetrachord::springgen {

void use_one_thread() {
    static std::once_flag once;
    std::call_once(once, [] { openblas_set_num_threads(1); });
}

void add_product(Matrix& sum, double scale, const MatrixView& a, const MatrixView& b) {
    if (sum.values.empty() || a.cols() == 0) return;
    const auto flag = [](const MatrixView& view) { return view.transposed ? CblasTrans : CblasNoTrans; };
    cblas_dgemm(CblasColMajor, flag(a), flag(b), sum.rows, sum.cols, a.cols(), scale, a.data, a.stored_rows,
                b.data, b.stored_rows, 1, sum.values.data(), sum.rows);
}

std::vector<double> diagonalise(Matrix& symmetric) {
    const int n = static_cast<int>(symmetric.rows);
    const int work_size = 1 + 6 * n + 2 * n * n;
    const int integer_count = 3 + 5 * n;
    std::vector<double> values(n);
    std::vector<double> work(work_size);
    std::vector<int> integers(integer_count);
    int info = 0;
    dsyevd_("V", "L", &n, symmetric.values.data(), &n, values.data(), work.data(), &work_size,
            integers.data(), &integer_count, &info, 1, 1);
    if (info != 0) throw std::runtime_error("a dense eigensolve did not converge");
    return values;
}

bool solve_positive(Matrix a, std::vector<double>& x) {
    const int n = static_cast<int>(a.rows);
    const int sides = 1;
    int info = 0;
    dposv_("L", &n, &sides, a.values.data(), &n, x.data(), &n, &info, 1);
    return info == 0;
}

bool factorise_dense(const Submatrix& symmetric) {
    const int n = static_cast<int>(symmetric.rows);
    const int stride = static_cast<int>(symmetric.stride);
    int info = 0;
    dpotrf_("L", &n, symmetric.data, &stride, &info, 1);
    return info == 0;
}

void divide_by_factor(const Submatrix& x, const Submatrix& lower) {
    cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, x.rows, x.cols, 1,
                lower.data, lower.stride, x.data, x.stride);
}

void set_negated_square(const Submatrix& first_columns, const Submatrix& a) {
    const Submatrix& c = first_columns;
    cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, c.cols, a.cols, -1, a.data, a.stride, 0, c.data,
                c.stride);
    if (c.rows == c.cols) return;
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, c.rows - c.cols, c.cols, a.cols, -1, &a(c.cols, 0),
                a.stride, a.data, a.stride, 0, &c(c.cols, 0), c.stride);
}

std::vector<Index> order_graph(const BlockMatrix& pattern, bool dissect) {
    std::vector<SuiteSparse_long> starts(pattern.starts.begin(), pattern.starts.end());
    std::vector<SuiteSparse_long> rows(pattern.columns.begin(), pattern.columns.end());
    std::vector<SuiteSparse_long> order(pattern.nodes());
    if (order.empty()) return {};
    cholmod_sparse upper{.nrow = order.size(),
                         .ncol = order.size(),
                         .nzmax = rows.size(),
                         .p = starts.data(),
                         .i = rows.data(),
                         .stype = 1,
                         .itype = CHOLMOD_LONG,
                         .xtype = CHOLMOD_PATTERN,
                         .dtype = CHOLMOD_DOUBLE,
                         .sorted = 1,
                         .packed = 1};
    cholmod_common common{};
    cholmod_l_start(&common);
    common.print = 0;
    bool ordered = false;
    if (dissect) {
        static std::mutex metis;  // it draws from one global random sequence
        const std::scoped_lock lock(metis);
        ordered = cholmod_l_metis(&upper, nullptr, 0, 0, order.data(), &common) != 0;
    }
    ordered = ordered || cholmod_l_amd(&upper, nullptr, 0, order.data(), &common) != 0;
    cholmod_l_finish(&common);
    if (!ordered) throw std::bad_alloc();
    return {order.begin(), order.end()};
}

}  // namespace tetrachord::springgen
