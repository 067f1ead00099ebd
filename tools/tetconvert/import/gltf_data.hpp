// The bytes of a glTF 2.0 file: its container, buffers, views and accessors, however they are compressed.
#pragma once

#include <map>
#include <nlohmann/json.hpp>

#include "tools/tetconvert/import/source.hpp"

namespace tetrachord::convert::gltf {

using Json = nlohmann::json;

/// A member of an object, or an empty object if it has none.
[[nodiscard]] const Json& member(const Json& object, const char* key);

/// An accessor's elements, with integers scaled as the file asks.
struct Elements {
    std::size_t width = 1;
    std::vector<double> values;

    [[nodiscard]] std::size_t size() const { return values.size() / width; }

    /// Components that the accessor lacks are 1.
    [[nodiscard]] glm::dvec4 at(std::size_t index) const;
    [[nodiscard]] glm::dmat4 matrix(std::size_t index) const;
};

/// Whatever is malformed throws.
class Data {
public:
    Data(std::string bytes, Path folder);

    [[nodiscard]] const Json& root() const { return root_; }
    [[nodiscard]] const Path& folder() const { return folder_; }

    /// An entry of a top-level list, such as "nodes".
    [[nodiscard]] const Json& item(const char* list, const Json& index) const;

    [[nodiscard]] std::string_view view(const Json& index);
    [[nodiscard]] Elements accessor(const Json& index);

    /// A primitive's attributes by name, and its indices, if it has any, as "indices".
    [[nodiscard]] std::map<std::string, Elements> attributes(const Json& primitive);

private:
    [[nodiscard]] std::string_view slice(const Json& range);
    [[nodiscard]] std::string decode_meshopt(const Json& packed);
    void decode_draco(const Json& primitive, std::map<std::string, Elements>& all);
    [[nodiscard]] Elements read(const Json& place, const Json& accessor, std::size_t count,
                                std::size_t width);

    Path folder_;
    Json root_;
    std::map<std::size_t, std::string> buffers_;  // each is read when it is first needed
    std::map<std::size_t, std::string> decoded_views_;
};

/// The content of a "data:" URI; nothing for one that names a file.
[[nodiscard]] std::optional<std::string> embedded_bytes(const std::string& uri);

/// The name in a URI, with its percent signs decoded, unless only the name as written is a file.
[[nodiscard]] std::string file_name(const Path& folder, const std::string& uri);

}  // namespace tetrachord::convert::gltf
