#include "runtime/cache/asset_cache.hpp"

#include <fmt/core.h>

#include "runtime/cache/manifest.hpp"

namespace tetrachord {
namespace {

using SharedAsset = std::shared_ptr<const Asset>;

/// Whether a file is named as the cache names its own, which are all that it may remove.
bool is_cache_entry(const Path& file) {
    const std::string stem = file.stem().string();
    return (file.extension() == ".tetc" || file.extension() == manifest_extension) && stem.size() > 17 &&
           stem.find_last_not_of("0123456789abcdef") == stem.size() - 17 && stem[stem.size() - 17] == '-';
}

std::string progress_line(const std::string& title, int number, std::size_t total) {
    return fmt::format("cooking {} ({} of {})", title, number, total);
}

void prune_folder(const Path& folder, std::uint64_t max_bytes) {
    std::error_code why;
    std::vector<std::pair<std::filesystem::file_time_type, Path>> files;
    for (std::filesystem::directory_iterator at(folder, why), end; at != end; at.increment(why)) {
        if (is_cache_entry(at->path())) files.emplace_back(at->last_write_time(why), at->path());
    }
    std::ranges::sort(files, std::greater());
    std::uint64_t total = 0;
    for (std::size_t i = 0; i < files.size(); ++i) {
        const std::uint64_t bytes = std::filesystem::file_size(files[i].second, why);
        total += why ? 0 : bytes;
        if (i > 0 && total > max_bytes) std::filesystem::remove(files[i].second, why);
    }
}

}  // namespace

AssetCache::AssetCache(CacheOptions options) : options_(std::move(options)) {
    threads_.emplace_back([this] { serve(to_look_up_, &AssetCache::look_up); });
    for (unsigned i = 0; i < std::max(1U, options_.cooks); ++i) {
        threads_.emplace_back([this] { serve(to_cook_, &AssetCache::cook); });
    }
}

AssetCache::~AssetCache() {
    {
        const std::scoped_lock lock(mutex_);
        closing_ = true;
    }
    changed_.notify_all();
    for (std::thread& thread : threads_) thread.join();
}

std::shared_ptr<const Order> AssetCache::order(Recipe recipe) {
    const Path* file = std::get_if<Path>(&recipe.source);
    recipe.silent = recipe.silent && file == nullptr && std::get<Primitive>(recipe.source).regular();
    const std::string name = (recipe.silent ? "silent" : file != nullptr ? file->string() : "") + '\0';
    std::shared_ptr<Order>& order = orders_[name + recipe.recording.string() + '\0' + recipe.settings()];
    if (order) return order;

    order = std::make_shared<Order>();
    order->recipe = std::move(recipe);
    if (order->recipe.silent) {
        const Recipe& kept = order->recipe;
        finish(*order, std::make_shared<const Asset>(silent_asset(std::get<Primitive>(kept.source),
                                                                  kept.material.value_or(Material{}))));
        return order;
    }
    const std::scoped_lock lock(mutex_);
    to_look_up_.push_back(order);
    changed_.notify_all();
    return order;
}

void AssetCache::wait(const Order& order) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return order.done.load(); });
}

std::string AssetCache::progress() const {
    const std::scoped_lock lock(mutex_);
    if (cooking_.empty() || cooks_begun_ == 0) return "";
    const auto seconds = static_cast<int>(latest_cook_.milliseconds() / 1000);
    return progress_line(latest_title_, cooks_begun_, cooks_ended_ + cooking_.size()) +
           (seconds > 0 ? fmt::format(", {} s", seconds) : "");
}

void AssetCache::forget_stale() {
    std::erase_if(orders_, [](const auto& entry) {
        const std::shared_ptr<Order>& order = entry.second;
        return order->done && (!order->asset || order.use_count() == 1 || order->sources.changed());
    });
}

void AssetCache::serve(Queue& queue, void (AssetCache::*work)(const std::shared_ptr<Order>&)) {
    while (true) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return closing_ || !queue.empty(); });
        if (closing_) return;
        const std::shared_ptr<Order> order = std::move(queue.front());
        queue.pop_front();
        lock.unlock();
        try {
            (this->*work)(order);
        } catch (const std::exception& fault) {
            finish(*order, Error::of(order->recipe.title() + " cannot be loaded: " + fault.what(),
                                     "Check the file, and that there is memory to spare"));
        }
    }
}

/// Gives the order its key and its files to watch. Returns its asset if a manifest leads to one.
Result<SharedAsset> AssetCache::identify(Order& order) {
    const Path* file = std::get_if<Path>(&order.recipe.source);
    if (file != nullptr) order.sources.add(*file);
    if (!order.recipe.recording.empty()) order.sources.add(order.recipe.recording);
    const Result<Fingerprint> print = Fingerprint::of(order.recipe);
    TETRACHORD_TRY(print);
    const auto key_with = [&](std::span<const Path> companions) {
        for (const Path& companion : companions) order.sources.add(companion);
        return print->key(companions);
    };
    if (file == nullptr || order.recipe.cooked_source() != nullptr) {
        order.key = print->key();
        return SharedAsset();
    }
    for (const Path& folder : folders()) {
        const std::optional<std::vector<Path>> listed = print->read_manifest(folder);
        const std::string key = listed ? key_with(*listed) : "";
        if (SharedAsset cooked = listed ? find_cooked(key) : nullptr) {
            order.key = key;
            return cooked;
        }
    }
    std::vector<Path> companions;
    const Status scanned = CookTools{options_.tools, closing_}.scan(order.recipe, companions);
    const std::string key = key_with(companions);
    TETRACHORD_TRY(scanned);
    order.key = key;
    // Without it the next run scans again. A cache that cannot be written is reported with the asset.
    if (!options_.folder.empty()) std::ignore = print->write_manifest(options_.folder, companions);
    return SharedAsset();
}

void AssetCache::look_up(const std::shared_ptr<Order>& order) {
    const Recipe& recipe = order->recipe;
    const Result<SharedAsset> known = identify(*order);
    if (!known) return finish(*order, known);

    std::unique_lock lock(mutex_);
    if (const auto twin = cooking_.find(order->key); twin != cooking_.end())
        return twin->second.push_back(order);
    lock.unlock();

    if (SharedAsset cooked = *known ? *known : find_cooked(order->key))
        return finish(*order, std::move(cooked));
    if (const Path* file = recipe.cooked_source()) {
        Result<Asset> asset = load_asset(*file);
        if (!asset) return finish(*order, asset.error());
        if (const Status fits = check_lattice(*asset, recipe); !fits) return finish(*order, fits.error());
        if (satisfies(*asset, recipe))
            return finish(*order, std::make_shared<const Asset>(*std::move(asset)));
    }
    lock.lock();
    cooking_[order->key].push_back(order);
    to_cook_.push_back(order);
    changed_.notify_all();
}

void AssetCache::cook(const std::shared_ptr<Order>& order) {
    {
        // The rest of a script's orders follow within moments, and should be in the count.
        std::unique_lock lock(mutex_);
        if (cooks_begun_ == 0)
            changed_.wait_for(lock, std::chrono::milliseconds(40), [&] { return closing_.load(); });
        latest_title_ = order->recipe.title();
        latest_cook_ = {};
        const std::string line = progress_line(latest_title_, ++cooks_begun_, cooks_ended_ + cooking_.size());
        lock.unlock();
        report(line);
    }
    finish(*order, cook_and_keep(*order));
}

std::vector<Path> AssetCache::folders() const {
    std::vector<Path> all = options_.supplied;
    if (!options_.folder.empty()) all.push_back(options_.folder);
    return all;
}

SharedAsset AssetCache::find_cooked(const std::string& key) {
    {
        const std::scoped_lock lock(mutex_);
        if (SharedAsset shared = loaded_[key].lock()) return shared;
    }
    for (const Path& folder : folders()) {
        const Path file = folder / (key + ".tetc");
        Result<Asset> asset = load_asset(file);
        if (!asset || !asset->can_sound()) continue;  // missing or damaged, and so to be cooked again
        std::error_code ignored;
        if (folder == options_.folder) {
            std::filesystem::last_write_time(file, std::filesystem::file_time_type::clock::now(), ignored);
        }
        return std::make_shared<const Asset>(*std::move(asset));
    }
    return nullptr;
}

Result<SharedAsset> AssetCache::cook_and_keep(const Order& order) {
    const Result<std::string> bytes = CookTools{options_.tools, closing_}.cook(order.recipe);
    TETRACHORD_TRY(bytes);
    Result<Asset> asset = decode_asset(as_bytes(*bytes));
    TETRACHORD_TRY(asset);

    if (std::holds_alternative<Path>(order.recipe.source)) {
        for (const auto* warnings : {&asset->facts.warnings, &asset->modes.warnings}) {
            for (const std::string& warning : *warnings) report(order.recipe.title() + ": " + warning);
        }
    }
    // A source that was saved during the cook no longer matches its key.
    if (!options_.folder.empty() && !order.sources.changed()) {
        const Status kept = write_file(options_.folder / (order.key + ".tetc"), *bytes);
        if (!kept) report("not cached: " + kept.error().message());
        prune_folder(options_.folder, options_.max_bytes);
    }
    return std::make_shared<const Asset>(*std::move(asset));
}

void AssetCache::finish(Order& order, Result<SharedAsset> result) {
    const auto fill = [&](Order& waiting) {
        if (result) waiting.asset = *result;
        if (!result) waiting.error = result.error();
        waiting.done = true;
    };
    const std::scoped_lock lock(mutex_);
    if (result && !order.key.empty()) loaded_[order.key] = *result;
    if (const auto cooked = cooking_.extract(order.key)) {
        for (const std::shared_ptr<Order>& waiting : cooked.mapped()) fill(*waiting);
        ++cooks_ended_;
    } else {
        fill(order);
    }
    if (cooking_.empty()) cooks_begun_ = cooks_ended_ = 0;
    changed_.notify_all();
}

void AssetCache::report(const std::string& line) const {
    if (options_.report) options_.report(line);
}

}  // namespace tetrachord
