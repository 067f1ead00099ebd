#include "tools/tetconvert/import/child.hpp"

#include <fmt/core.h>

#include "formats/container.hpp"
#include "formats/os/depfile.hpp"
#include "formats/os/ledger.hpp"
#include "formats/os/system.hpp"
#include "formats/payload.hpp"
#include "tools/tetconvert/import/import.hpp"
#include "tools/tetconvert/import/tokens.hpp"

namespace tetrachord::convert {
namespace {

// The child's limits grow with the file, from floors that no sound file comes near.
constexpr unsigned import_seconds = 20;
constexpr std::uint64_t import_bytes_per_second = 1 << 20;
constexpr std::uint64_t import_memory = std::uint64_t{4} << 30;
constexpr std::uint64_t import_memory_per_byte = 30;

/// The child lists its inputs here. They stay out of the dump, which is hashed.
Path input_list(Path dump) {
    return dump += ".d";
}

Status write_dump(const Path& file, const Path& dump) try {
    const Result<Source> source = run_reader(file);
    TETRACHORD_TRY(source);
    return write_file(dump, payload::encode(*source));
} catch (const std::bad_alloc&) {
    return Error::of("it unpacks to more than its share of memory");
} catch (const std::exception& fault) {
    return Error::of(fmt::format("it cannot be imported: {:.300}", fault.what()));
}

}  // namespace

int import_for_parent(const Path& file, const Path& dump) {
    const InputLog log;
    Status status = write_dump(file, dump);
    if (const Status listed = write_file(input_list(dump), depfile_rule(dump, log.files)); status)
        status = listed;
    if (status) return 0;
    std::string fault = status.error().fault;
    std::ranges::replace(fault, '\n', ' ');
    fmt::print("{}\n{}", fault, status.error().remedy);
    return 1;
}

Result<Source> read_in_child(const Path& file, const std::atomic<bool>* cancel) {
    const Result<ScratchFolder> folder = ScratchFolder::create();
    TETRACHORD_TRY(folder);
    const Path dump = folder->path() / "mesh";
    std::error_code ignored;
    const std::uint64_t size = std::filesystem::file_size(file, ignored);
    const unsigned seconds = import_seconds + size / import_bytes_per_second;
    const Result<Outcome> outcome =
        run({.program = own_program(),
             .arguments = {std::string(import_flag), file.string(), dump.string()},
             .max_seconds = 30.0 * seconds,
             .max_cpu_seconds = seconds,
             .max_memory = import_memory + import_memory_per_byte * size,
             .cancel = cancel});
    TETRACHORD_TRY(outcome);
    if (const Result<std::string> list = read_file(input_list(dump), max_source_bytes))
        std::ranges::for_each(depfile_inputs(*list), note_input);
    const std::string remedy = "Check that the file is whole, or export it again as glTF, OBJ or PLY";
    if (!outcome->succeeded()) {
        std::string_view said = outcome->out;
        const std::string fault(take_line(said));
        if (outcome->end == Outcome::End::exited)
            return Error::of(fault, said.empty() ? remedy : std::string(said));
        return Error::of(outcome->end == Outcome::End::crashed ? "the importer crashed on it"
                                                               : "the importer did not finish",
                         remedy);
    }
    const Result<std::string> bytes = read_file(dump, 2 * max_source_bytes);
    TETRACHORD_TRY(bytes);
    Source source;
    source.looks.clear();
    source.names.clear();
    if (const Fault fault = payload::decode(as_bytes(*bytes), source)) return Error::of(fault, remedy);
    source.hash = hash_bytes(as_bytes(*bytes));
    return source;
}

}  // namespace tetrachord::convert
