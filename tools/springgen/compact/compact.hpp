// An asset for one use: only the parts that the use needs, and those no finer than the ear can tell.
#pragma once

#include "formats/asset.hpp"
#include "formats/os/files.hpp"

namespace tetrachord::springgen {

/// A scene may take an asset as a rigid body or a soft one.
enum class Use { sound, rigid, soft, scene, all };

/// Whether the asset was cooked for a use other than `all`, and so cannot be cooked again.
[[nodiscard]] bool is_compact(const Asset& asset);

/// The bytes of the .tetc file. Fails if the asset lacks something that the use needs. The result depends on
/// nothing but the arguments. Any thread.
Result<std::vector<std::byte>> encode_for(Use use, const Asset& asset);

Status save_for(Use use, const Path& path, const Asset& asset);

}  // namespace tetrachord::springgen
