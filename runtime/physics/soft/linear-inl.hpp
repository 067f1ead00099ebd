// The linear solver's kernels: sums over nodes, the steps of conjugate gradients, and a band matrix's tiles.

constexpr std::size_t nodes_at_once = lanes / node_floats;

HWY_INLINE V load(const Vec4& nodes) {
    return hn::LoadU(d, &nodes.x);
}
HWY_INLINE void store(V value, Vec4& nodes) {
    hn::StoreU(value, d, &nodes.x);
}

float inner(std::span<const Vec4> a, const Vec4* b) noexcept {
    // Two sums, so that neither waits for its last addition.
    V even = hn::Zero(d);
    V odd = even;
    std::size_t i = 0;
    for (; i + nodes_at_once < a.size(); i += 2 * nodes_at_once) {
        even = even + load(a[i]) * load(b[i]);
        odd = odd + load(a[i + nodes_at_once]) * load(b[i + nodes_at_once]);
    }
    if (i < a.size()) even = even + load(a[i]) * load(b[i]);
    return hn::GetLane(hn::SumOfLanes(d, even + odd));
}

HWY_INLINE Vec4 sum_of_nodes(V nodes) {
    std::array<Vec4, nodes_at_once> each;
    store(nodes, each[0]);
    return std::reduce(each.begin() + 1, each.end(), each[0]);
}

Mat4 outer(std::span<const Vec4> a, const Vec4* b) noexcept {
    Rows sums{hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
    for (std::size_t i = 0; i < a.size(); i += nodes_at_once) {
        const V column = load(a[i]);
        const V row = load(b[i]);
        sums = {hn::MulAdd(column, hn::Broadcast<0>(row), sums.r0),
                hn::MulAdd(column, hn::Broadcast<1>(row), sums.r1),
                hn::MulAdd(column, hn::Broadcast<2>(row), sums.r2),
                hn::MulAdd(column, hn::Broadcast<3>(row), sums.r3)};
    }
    return {sum_of_nodes(sums.r0), sum_of_nodes(sums.r1), sum_of_nodes(sums.r2), sum_of_nodes(sums.r3)};
}

void add_transformed(const Mat4& matrix, std::span<const Vec4> x, Vec4* out) noexcept {
    const Rows columns{hn::LoadDup128(d, &matrix[0].x), hn::LoadDup128(d, &matrix[1].x),
                       hn::LoadDup128(d, &matrix[2].x), hn::LoadDup128(d, &matrix[3].x)};
    for (std::size_t i = 0; i < x.size(); i += nodes_at_once) {
        const V at = load(x[i]);
        V sum = hn::MulAdd(columns.r0, hn::Broadcast<0>(at), load(out[i]));
        sum = hn::MulAdd(columns.r1, hn::Broadcast<1>(at), sum);
        sum = hn::MulAdd(columns.r2, hn::Broadcast<2>(at), sum);
        store(hn::MulAdd(columns.r3, hn::Broadcast<3>(at), sum), out[i]);
    }
}

Vec2 update_solution(const CgVectors& given, float alpha) noexcept {
    const CgVectors cg = given;
    V scaled_sum = hn::Zero(d);
    V mobile_sum = hn::Zero(d);
    for (std::size_t i = 0; i < cg.count; i += nodes_at_once) {
        const V residual = hn::NegMulAdd(all(alpha), load(cg.product[i]), load(cg.residual[i]));
        store(hn::MulAdd(all(alpha), load(cg.direction[i]), load(cg.change[i])), cg.change[i]);
        store(residual, cg.residual[i]);
        scaled_sum = hn::MulAdd(residual * residual, load(cg.preconditioner[i]), scaled_sum);
        mobile_sum = hn::MulAdd(residual * residual, load(cg.inverse_inertias[i]), mobile_sum);
    }
    return {hn::GetLane(hn::SumOfLanes(d, scaled_sum)), hn::GetLane(hn::SumOfLanes(d, mobile_sum))};
}

void update_direction(const CgVectors& given, float beta) noexcept {
    const CgVectors cg = given;
    for (std::size_t i = 0; i < cg.count; i += nodes_at_once) {
        const V direction = hn::MulAdd(load(cg.residual[i]), load(cg.preconditioner[i]),
                                       hn::MulAdd(all(beta), load(cg.direction[i]), load(cg.correction[i])));
        store(direction, cg.direction[i]);
        store(direction * load(cg.inertias[i]), cg.product[i]);
    }
}

HWY_INLINE V3 broadcast(const Vec3& value) {
    return {all(value.x), all(value.y), all(value.z)};
}

void subtract_product(std::span<const Tile> tiles, const Mat3& factor, Tile* out) noexcept {
    const Sides by{broadcast(factor[0]), broadcast(factor[1]), broadcast(factor[2])};
    for (const Tile& tile : tiles) {
        for (std::size_t i = 0; i < pack_size; i += lanes) {
            const V3 rows = load(tile.columns, i);
            const V3 old = load(out->columns, i);
            store(V3{old.x - dot3(rows, by.a), old.y - dot3(rows, by.b), old.z - dot3(rows, by.c)},
                  out->columns, i);
        }
        ++out;
    }
}

void subtract_columns(std::span<const Tile> tiles, const Vec3& amounts, float* x) noexcept {
    const V3 by = broadcast(amounts);
    for (const Tile& tile : tiles) {
        for (std::size_t i = 0; i < pack_size; i += lanes, x += lanes)
            hn::StoreU(hn::LoadU(d, x) - dot3(load(tile.columns, i), by), d, x);
    }
}

// From the far end, since the nearest values have only just been stored.
Vec3 dot_columns(std::span<const Tile> tiles, const float* x) noexcept {
    V3 sums = broadcast(Vec3(0));
    for (std::size_t tile = tiles.size(); tile-- > 0;) {
        for (std::size_t i = 0; i < pack_size; i += lanes)
            sums = add(sums, scaled(load(tiles[tile].columns, i), hn::LoadU(d, x + tile * pack_size + i)));
    }
    return {hn::GetLane(hn::SumOfLanes(d, sums.x)), hn::GetLane(hn::SumOfLanes(d, sums.y)),
            hn::GetLane(hn::SumOfLanes(d, sums.z))};
}
