// Vectors, matrices and boxes that each fill whole 128-bit registers. They convert to and from the packed
// types of formats/math.hpp, round as those do, and take about half the instructions.
#pragma once

#include <bit>
#include <cmath>

#include "runtime/physics/shapes.hpp"

namespace tetrachord::physics {

class Vec3A {
public:
    Vec3A() = default;
    explicit Vec3A(float all) noexcept : lanes_{all, all, all, all} {}
    Vec3A(float x, float y, float z) noexcept : lanes_{x, y, z, 0} {}
    Vec3A(const Vec3& v) noexcept : Vec3A(v.x, v.y, v.z) {}
    operator Vec3() const noexcept { return {lanes_[0], lanes_[1], lanes_[2]}; }

    /// Each is one move of all four floats. A fourth that came as 0 stays so, unless a constant is added.
    [[nodiscard]] static Vec3A load(const Vec4& v) noexcept { return Vec3A(std::bit_cast<Lanes>(v)); }
    [[nodiscard]] Vec4 padded() const noexcept { return std::bit_cast<Vec4>(lanes_); }

    [[nodiscard]] float operator[](int axis) const noexcept { return lanes_[axis]; }

    friend Vec3A operator-(Vec3A v) noexcept { return Vec3A(-v.lanes_); }
    friend Vec3A operator+(Vec3A a, Vec3A b) noexcept { return Vec3A(a.lanes_ + b.lanes_); }
    friend Vec3A operator-(Vec3A a, Vec3A b) noexcept { return Vec3A(a.lanes_ - b.lanes_); }
    friend Vec3A operator*(Vec3A a, Vec3A b) noexcept { return Vec3A(a.lanes_ * b.lanes_); }
    friend Vec3A operator*(Vec3A v, float k) noexcept { return Vec3A(v.lanes_ * k); }
    friend Vec3A operator*(float k, Vec3A v) noexcept { return v * k; }
    friend Vec3A operator/(Vec3A v, float k) noexcept { return Vec3A(v.lanes_ / k); }
    Vec3A& operator+=(Vec3A v) noexcept { return *this = *this + v; }
    Vec3A& operator-=(Vec3A v) noexcept { return *this = *this - v; }
    Vec3A& operator*=(float k) noexcept { return *this = *this * k; }

    friend float sum(Vec3A v) noexcept { return v[0] + v[1] + v[2]; }
    friend float dot(Vec3A a, Vec3A b) noexcept { return sum(a * b); }
    friend float length(Vec3A v) noexcept { return std::sqrt(dot(v, v)); }
    friend float distance(Vec3A a, Vec3A b) noexcept { return length(a - b); }
    friend Vec3A normalize(Vec3A v) noexcept { return v * (1 / length(v)); }
    friend Vec3A cross(Vec3A a, Vec3A b) noexcept { return (a * b.yzx() - a.yzx() * b).yzx(); }
    friend Vec3A mix(Vec3A a, Vec3A b, float share) noexcept { return a * (1 - share) + b * share; }
    friend Vec3A abs(Vec3A v) noexcept { return max(v, -v); }

#ifdef __GNUC__
    friend Vec3A min(Vec3A a, Vec3A b) noexcept { return Vec3A(b.lanes_ < a.lanes_ ? b.lanes_ : a.lanes_); }
    friend Vec3A max(Vec3A a, Vec3A b) noexcept { return Vec3A(a.lanes_ < b.lanes_ ? b.lanes_ : a.lanes_); }
    friend bool operator==(Vec3A a, Vec3A b) noexcept { return all_three(a.lanes_ == b.lanes_); }
    friend bool all_at_most(Vec3A a, Vec3A b) noexcept { return all_three(a.lanes_ <= b.lanes_); }

private:
    using Lanes [[gnu::vector_size(16)]] = float;
#else
    friend Vec3A min(Vec3A a, Vec3A b) noexcept { return Vec3A(glm::min(a.lanes_, b.lanes_)); }
    friend Vec3A max(Vec3A a, Vec3A b) noexcept { return Vec3A(glm::max(a.lanes_, b.lanes_)); }
    friend bool operator==(Vec3A a, Vec3A b) noexcept { return all_three(equal(a.lanes_, b.lanes_)); }
    friend bool all_at_most(Vec3A a, Vec3A b) noexcept {
        return all_three(lessThanEqual(a.lanes_, b.lanes_));
    }

private:
    using Lanes = Vec4;
#endif

    explicit Vec3A(Lanes lanes) noexcept : lanes_(lanes) {}

    [[nodiscard]] static bool all_three(auto holds) noexcept { return (holds[0] & holds[1] & holds[2]) != 0; }
    [[nodiscard]] Vec3A yzx() const noexcept {
        return Vec3A(Lanes{lanes_[1], lanes_[2], lanes_[0], lanes_[3]});
    }

    Lanes lanes_;
};

/// By columns, like Mat3.
class Mat3A {
public:
    explicit Mat3A(float diagonal) noexcept : Mat3A(Mat3(diagonal)) {}
    Mat3A(Vec3A x, Vec3A y, Vec3A z) noexcept : columns_{x, y, z} {}
    Mat3A(const Mat3& m) noexcept : columns_{m[0], m[1], m[2]} {}
    operator Mat3() const noexcept { return {Vec3(columns_[0]), Vec3(columns_[1]), Vec3(columns_[2])}; }

    [[nodiscard]] Vec3A operator[](int column) const noexcept { return columns_[column]; }

    friend Mat3A transpose(const Mat3A& m) noexcept {
        return {{m[0][0], m[1][0], m[2][0]}, {m[0][1], m[1][1], m[2][1]}, {m[0][2], m[1][2], m[2][2]}};
    }
    friend Mat3A abs(const Mat3A& m) noexcept { return {abs(m[0]), abs(m[1]), abs(m[2])}; }
    friend Vec3A operator*(const Mat3A& m, Vec3A v) noexcept {
        return m[0] * v[0] + m[1] * v[1] + m[2] * v[2];
    }
    friend Vec3A operator*(Vec3A v, const Mat3A& m) noexcept {
        return {dot(m[0], v), dot(m[1], v), dot(m[2], v)};
    }
    friend Mat3A operator*(const Mat3A& a, const Mat3A& b) noexcept { return {a * b[0], a * b[1], a * b[2]}; }
    friend Mat3A operator*(const Mat3A& m, float k) noexcept { return {m[0] * k, m[1] * k, m[2] * k}; }
    friend Mat3A operator+(const Mat3A& a, const Mat3A& b) noexcept {
        return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
    }
    friend Mat3A operator-(const Mat3A& a, const Mat3A& b) noexcept {
        return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
    }

private:
    std::array<Vec3A, 3> columns_;
};

[[nodiscard]] inline Mat3A outer_product(Vec3A column, Vec3A row) noexcept {
    return {column * row[0], column * row[1], column * row[2]};
}

struct BoundsA {
    Vec3A lower{0};
    Vec3A upper{0};

    operator Bounds() const noexcept { return {lower, upper}; }

    void include(const BoundsA& other) noexcept {
        *this = {min(lower, other.lower), max(upper, other.upper)};
    }

    [[nodiscard]] Vec3A size() const noexcept { return upper - lower; }
    [[nodiscard]] BoundsA widened(float margin) const noexcept {
        return {lower - Vec3A(margin), upper + Vec3A(margin)};
    }
    [[nodiscard]] bool overlaps(const BoundsA& other) const noexcept {
        return all_at_most(max(lower, other.lower), min(upper, other.upper));
    }
    [[nodiscard]] bool contains(const BoundsA& other) const noexcept {
        return all_at_most(lower, other.lower) && all_at_most(other.upper, upper);
    }
};

}  // namespace tetrachord::physics
