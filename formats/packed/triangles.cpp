#include "formats/packed/triangles.hpp"

#include <map>
#include <optional>

namespace tetrachord {
namespace {

// A triangle's byte. Its third corner is one of three bases less an offset, or else is spelt out.
constexpr unsigned offset_mask = 15;
constexpr unsigned base_shift = 4;
constexpr unsigned spelt_out = 3;
constexpr unsigned gate_shift = 6;

/// The next new vertex, and those a little above the ends of the edge that a triangle is entered by.
std::array<Index, 4> corner_bases(Index next, Edge gate) {
    return {next, gate[0] + 8, gate[1] + 8, 0};
}

/// A triangle's other two edges, as its neighbours run along them.
std::array<Edge, 2> gates_of(const Triangle& t) {
    return {Edge{t[2], t[1]}, Edge{t[0], t[2]}};
}

class TrianglePacker {
public:
    TrianglePacker(std::span<const Triangle> triangles, std::size_t vertices)
        : triangles_(triangles), numbers_(vertices), reached_(triangles.size()) {
        for (Index face = 0; face < triangles.size(); ++face) {
            for (std::size_t i = 0; i < 3; ++i)
                faces_.emplace(Edge{triangles[face][i], triangles[face][(i + 1) % 3]}, face);
        }
    }

    PackedTriangles pack(Index first) && {
        number_of(first);
        for (Index face = 0; face < triangles_.size(); ++face) {
            if (!reached_[face]) put_patch(face);
        }
        for (Index vertex = 0; vertex < numbers_.size(); ++vertex) number_of(vertex);
        return std::move(packed_);
    }

private:
    Index number_of(Index vertex) {
        if (!numbers_[vertex]) {
            numbers_[vertex] = static_cast<Index>(packed_.order.size());
            packed_.order.push_back(vertex);
        }
        return *numbers_[vertex];
    }

    void put_word(Index word) {
        packed_.bytes.push_back(static_cast<std::uint8_t>(word));
        packed_.bytes.push_back(static_cast<std::uint8_t>(word >> 8));
    }

    /// Queues the triangle that runs along this edge, if there is one still to be reached.
    bool pass(Edge gate) {
        const auto found = faces_.find(gate);
        if (found == faces_.end() || reached_[found->second]) return false;
        reached_[found->second] = true;
        Triangle t = triangles_[found->second];
        while (Edge{t[0], t[1]} != gate) std::ranges::rotate(t, t.begin() + 1);
        queue_.push_back(t);
        return true;
    }

    void put_patch(Index seed) {
        reached_[seed] = true;
        queue_ = {triangles_[seed]};
        put_word(number_of(triangles_[seed][0]));
        put_word(number_of(triangles_[seed][1]));
        for (std::size_t done = 0; done < queue_.size();) put_triangle(queue_[done++]);
    }

    void put_triangle(Triangle t) {
        const std::array bases =
            corner_bases(static_cast<Index>(packed_.order.size()), {number_of(t[0]), number_of(t[1])});
        const Index third = number_of(t[2]);
        unsigned base = 0;
        while (base < spelt_out && bases[base] - third > offset_mask) ++base;
        unsigned code = base << base_shift | (base < spelt_out ? bases[base] - third : 0);
        for (unsigned i = 0; i < 2; ++i) code |= unsigned{pass(gates_of(t)[i])} << (gate_shift + i);
        packed_.bytes.push_back(static_cast<std::uint8_t>(code));
        if (base == spelt_out) put_word(third);
    }

    std::span<const Triangle> triangles_;
    std::map<Edge, Index> faces_;  // one that runs along each edge
    std::vector<std::optional<Index>> numbers_;
    std::vector<bool> reached_;
    std::vector<Triangle> queue_;  // each starts with the edge that it was entered by
    PackedTriangles packed_;
};

}  // namespace

PackedTriangles pack_triangles(std::span<const Triangle> triangles, std::size_t vertices, Index first) {
    return TrianglePacker(triangles, vertices).pack(first);
}

Fault unpack_triangles(std::span<const std::uint8_t> bytes, std::size_t vertices,
                       std::vector<Triangle>& triangles) {
    constexpr Fault cut_short = "the triangles are cut short";
    const auto word_at = [&](std::size_t at) { return bytes[at] | Index{bytes[at + 1]} << 8; };
    triangles.resize(bytes.size() + 2);  // those past `done` have only the edge that they are entered by
    std::size_t queued = 0;
    std::size_t done = 0;
    Index next = 1;
    for (std::size_t at = 0; at < bytes.size();) {
        if (done == queued) {
            if (bytes.size() - at < 5) return cut_short;
            triangles[queued++] = {word_at(at), word_at(at + 2)};
            next = std::max(next, std::ranges::max(triangles[done]) + 1);
            at += 4;
        }
        Triangle& t = triangles[done++];
        const unsigned code = bytes[at++];
        const unsigned base = code >> base_shift & 3;
        t[2] = corner_bases(next, {t[0], t[1]})[base] - (code & offset_mask);
        if (base == spelt_out) {
            if (bytes.size() - at < 2) return cut_short;
            t[2] = word_at(at);
            at += 2;
        }
        if (std::ranges::max(t) >= vertices) return "a triangle names a vertex that does not exist";
        if (queued > bytes.size()) return cut_short;
        next = std::max(next, t[2] + 1);
        for (unsigned i = 0; const auto& [from, to] : gates_of(t)) {
            triangles[queued] = {from, to};
            queued += code >> (gate_shift + i++) & 1;
        }
    }
    triangles.resize(done);
    return done == queued ? nullptr : cut_short;
}

}  // namespace tetrachord
