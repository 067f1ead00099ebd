#include "tools/tetconvert/mesh/tetgen.hpp"

#include <fmt/format.h>

#include <iterator>

#include "formats/os/output_file.hpp"
#include "formats/os/system.hpp"
#include "tools/tetconvert/import/tokens.hpp"

namespace tetrachord::convert {
namespace {

// It needs about half a second for the largest surface that it is given.
constexpr unsigned tetgen_cpu_seconds = 6;
constexpr double tetgen_clock_seconds = 30;
constexpr std::uint64_t tetgen_memory = std::uint64_t{1} << 30;
constexpr std::uint64_t max_tetgen_bytes = 256 << 20;

std::string to_smesh(const TriangleMesh& surface) {
    std::string text = fmt::format("{} 3 0 0\n", surface.vertices.size());
    Index number = 0;
    for (const DVec3& v : surface.vertices)
        fmt::format_to(std::back_inserter(text), "{} {} {} {}\n", number++, v.x, v.y, v.z);
    text += fmt::format("{} 0\n", surface.triangles.size());
    for (const auto& [a, b, c] : surface.triangles)
        fmt::format_to(std::back_inserter(text), "3 {} {} {}\n", a, b, c);
    return text + "0\n0\n";
}

/// Reads one of TetGen's tables: a count, then a row for each item that starts with its number.
template <class Row>
bool read_table(const Path& file, std::size_t columns, std::vector<Row>& rows) {
    const Result<std::string> text = read_file(file, max_tetgen_bytes);
    if (!text) return false;
    std::string_view rest = *text;
    std::string_view line = take_line(rest);
    for (std::int64_t left = to_integer(take_word(line)).value_or(0); left > 0; --left) {
        line = take_line(rest);
        take_word(line);
        Row& row = rows.emplace_back();
        for (std::size_t i = 0; i < columns; ++i) {
            const std::optional<double> number = to_number(take_word(line));
            if (!number || !(std::abs(*number) < 1e9)) return false;
            row[i] = static_cast<typename Row::value_type>(*number);
        }
    }
    return !rows.empty();
}

/// TetGen ignores a failed write. If one byte more than its longest table cannot be written, it had one.
Status check_room(const Path& folder) {
    std::uintmax_t longest = 0;
    for (const char* table : {"s.1.node", "s.1.ele"}) {
        std::error_code missing;
        const std::uintmax_t bytes = std::filesystem::file_size(folder / table, missing);
        if (!missing) longest = std::max(longest, bytes);
    }
    Result<OutputFile> probe = OutputFile::create(folder / "s.1.ele");
    TETRACHORD_TRY(probe);
    return probe->write(longest, "\n");
}

}  // namespace

Result<TetMesh> run_tetgen(const Path& program, const TriangleMesh& surface,
                           const std::atomic<bool>* cancel) {
    const Result<ScratchFolder> folder = ScratchFolder::create();
    TETRACHORD_TRY(folder);
    TETRACHORD_TRY(write_file(folder->path() / "s.smesh", to_smesh(surface)));
    // p: a surface; Y: keep its triangles; M: even coplanar ones; q2: add inner nodes, S: at most this many;
    // z: count from 0; F, Q: write nothing else.
    const std::string switches = fmt::format("-pYMzFQq2S{}", surface.vertices.size() + 100);
    const Result<Outcome> outcome = run({.program = program,
                                         .arguments = {switches, "s.smesh"},
                                         .folder = folder->path(),
                                         .max_seconds = tetgen_clock_seconds,
                                         .max_cpu_seconds = tetgen_cpu_seconds,
                                         .max_memory = tetgen_memory,
                                         .cancel = cancel});
    if (!outcome) return Error::of(outcome.error().fault);
    TETRACHORD_TRY(check_room(folder->path()));
    if (!outcome->succeeded())
        return Error::of(outcome->end == Outcome::End::overran ? "it overran" : "it crashed");
    TetMesh mesh;
    if (!read_table(folder->path() / "s.1.node", 3, mesh.nodes) ||
        !read_table(folder->path() / "s.1.ele", 4, mesh.tets) || mesh.fault() != nullptr) {
        return Error::of("it returned no valid mesh");
    }
    return mesh;
}

}  // namespace tetrachord::convert
