// Plain loops, which Highway has the compiler vectorise once for each instruction set.
#include "tools/springgen/acoustics/panel_pairs.hpp"

#include <algorithm>
#include <vector>

#include "tools/springgen/acoustics/phasor.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tools/springgen/acoustics/panel_pairs.cpp"
#include <hwy/foreach_target.h>  // before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tetrachord::springgen::HWY_NAMESPACE {
namespace {

struct alignas(64) ComplexLanes {
    TestLanes real;
    TestLanes imag;
};

/// Lanes past the last panel have no area.
struct Tests {
    std::array<TestLanes, 3> centres{};
    std::array<TestLanes, 3> normals{};
    TestLanes areas{};
    TestLanes exposed{};
    std::array<std::array<TestLanes, 4>, 3> hats{};

    explicit Tests(std::span<const PanelPoint> panels) {
        for (std::size_t i = 0; i < panels.size(); ++i) {
            areas[i] = panels[i].area;
            exposed[i] = panels[i].exposed;
            for (int k = 0; k < 3; ++k) {
                centres[k][i] = panels[i].centre[k];
                normals[k][i] = panels[i].normal[k];
                for (int part = 0; part < 4; ++part) hats[k][part][i] = panels[i].hats[k][part];
            }
        }
    }
};

/// What the hats' curls meet, and what their means meet.
struct Kernels {
    ComplexLanes curl;
    ComplexLanes mean;

    [[nodiscard]] const ComplexLanes& of(int part) const { return part < 3 ? curl : mean; }
};

HWY_INLINE Kernels kernels_between(const Tests& tests, const PanelPoint& trial, const TestLanes& laplace,
                                   float k) {
    Kernels out;
    for (std::size_t i = 0; i < tests_at_once; ++i) {
        const float x = trial.centre.x - tests.centres[0][i];
        const float y = trial.centre.y - tests.centres[1][i];
        const float z = trial.centre.z - tests.centres[2][i];
        const float r = std::sqrt(x * x + y * y + z * z + 1e-10F);
        const float inverse = 1 / r;
        const auto [cosine, sine] = Phasor(k * r);
        const float weight = trial.area * static_cast<float>(1 / (4 * pi)) * tests.areas[i] * inverse;
        const float facing = -k * k *
                             (trial.normal.x * tests.normals[0][i] + trial.normal.y * tests.normals[1][i] +
                              trial.normal.z * tests.normals[2][i]);
        const float slope = (x * trial.normal.x + y * trial.normal.y + z * trial.normal.z) * weight *
                            -tests.exposed[i] * inverse * inverse;
        const float dipole_real = slope * (1 - cosine - k * r * sine);
        const float dipole_imag = slope * (k * r * cosine - sine);
        out.curl.real[i] = laplace[i] + weight * (cosine - 1);
        out.curl.imag[i] = weight * sine;
        out.mean.real[i] = facing * out.curl.real[i] + dipole_real + k * dipole_imag;
        out.mean.imag[i] = facing * out.curl.imag[i] + dipole_imag - k * dipole_real;
    }
    return out;
}

/// A panel's corner at some vertex.
struct Corner {
    Index panel;
    Vec4 hat;
};

/// One vertex's hat against the hat at each corner of the tests.
HWY_INLINE std::array<ComplexLanes, 3> hat_products(const Tests& tests, std::span<const Corner> corners,
                                                    const std::vector<Kernels>& kernels) {
    std::array<ComplexLanes, 3> products{};
    for (int part = 0; part < 4; ++part) {
        ComplexLanes sum{};
        for (const Corner& corner : corners) {
            const ComplexLanes& kernel = kernels[corner.panel].of(part);
            const float hat = corner.hat[part];
#pragma GCC unroll 1  // unrolled first, it would be vectorised across the corners
            for (std::size_t i = 0; i < tests_at_once; ++i) {
                sum.real[i] += hat * kernel.real[i];
                sum.imag[i] += hat * kernel.imag[i];
            }
        }
        for (int corner = 0; corner < 3; ++corner) {
            for (std::size_t i = 0; i < tests_at_once; ++i) {
                products[corner].real[i] += tests.hats[corner][part][i] * sum.real[i];
                products[corner].imag[i] += tests.hats[corner][part][i] * sum.imag[i];
            }
        }
    }
    return products;
}

}  // namespace

void add_pairs(const PanelPairs& pairs, std::complex<float>* matrix) {
    const std::span<const PanelPoint> panels = pairs.panels;
    std::vector<std::vector<Corner>> corners(pairs.vertices);
    for (Index panel = 0; panel < panels.size(); ++panel) {
        for (int k = 0; k < 3; ++k)
            corners[panels[panel].vertices[k]].push_back({panel, panels[panel].hats[k]});
    }
    std::vector<Kernels> kernels(panels.size());
    std::vector<std::array<ComplexLanes, 3>> products;  // for a run of vertices
    constexpr std::size_t run = 32;
    for (std::size_t first = 0; first < panels.size(); first += tests_at_once) {
        const auto group = panels.subspan(first, std::min(tests_at_once, panels.size() - first));
        const Tests tests(group);
        const TestLanes* laplace = &pairs.single_layer[first / tests_at_once * panels.size()];
        for (std::size_t trial = 0; trial < panels.size(); ++trial)
            kernels[trial] = kernels_between(tests, panels[trial], laplace[trial], pairs.wavenumber);
        for (std::size_t row = 0; row < pairs.vertices; row += run) {
            products.resize(std::min(run, pairs.vertices - row));
            const auto column = [&](std::size_t at) {
                return matrix + pairs.vertices * group[at / 3].vertices[at % 3] + row;
            };
            for (std::size_t j = 0; j < products.size(); ++j) {
                // The columns lie far apart, so their lines are fetched meanwhile, a few at a time.
                for (std::size_t at = j % 8; at < 3 * group.size(); at += 8)
                    __builtin_prefetch(column(at) + j, 1);
                products[j] = hat_products(tests, corners[row + j], kernels);
            }
            for (std::size_t at = 0; at < 3 * group.size(); ++at) {
                std::complex<float>* out = column(at);
                for (const std::array<ComplexLanes, 3>& product : products)
                    *out++ += std::complex(product[at % 3].real[at / 3], product[at % 3].imag[at / 3]);
            }
        }
    }
}

}  // namespace tetrachord::springgen::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tetrachord::springgen {

HWY_EXPORT(add_pairs);  // NOLINT(readability-identifier-naming): Highway names its own table

void add_panel_pairs(const PanelPairs& pairs, std::complex<float>* matrix) {
    HWY_DYNAMIC_DISPATCH(add_pairs)(pairs, matrix);
}

}  // namespace tetrachord::springgen
#endif
