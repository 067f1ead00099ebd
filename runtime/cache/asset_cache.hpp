// The mesh cache: hands out one shared asset for each recipe, cooking it on first use on threads of its own.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <thread>

#include "runtime/base/stopwatch.hpp"
#include "runtime/cache/recipe.hpp"
#include "runtime/cache/watch.hpp"

namespace tetrachord {

/// One request for an asset. Only the recipe may be read until it is done.
struct Order {
    Recipe recipe;
    std::atomic<bool> done{false};
    std::shared_ptr<const Asset> asset;  // null if it failed
    Error error;
    std::string key;  // the asset's name in the cache
    FileWatch sources;
};

struct CacheOptions {
    Path folder;                 // where cooked assets are kept; empty to keep none
    std::vector<Path> supplied;  // read-only folders, searched first
    Path tools;          // where tetconvert and springgen are; empty for beside this program, or on PATH
    unsigned cooks = 1;  // how many run at once
    std::uint64_t max_bytes = std::uint64_t{2} << 30;  // beyond it, the assets longest unused are removed
    std::function<void(const std::string&)> report;    // progress and warnings; called from any thread
};

/// Use it from one thread. Only `wait` blocks.
class AssetCache {
public:
    explicit AssetCache(CacheOptions options);
    AssetCache(const AssetCache&) = delete;
    AssetCache& operator=(const AssetCache&) = delete;
    ~AssetCache();

    [[nodiscard]] std::shared_ptr<const Order> order(Recipe recipe);
    void wait(const Order& order);

    /// "cooking bowl.obj in ceramic (2 of 5), 3 s", or nothing.
    [[nodiscard]] std::string progress() const;

    /// Forgets the orders that failed, that no one holds, or whose files have changed.
    void forget_stale();

private:
    using Queue = std::deque<std::shared_ptr<Order>>;

    void serve(Queue& queue, void (AssetCache::*work)(const std::shared_ptr<Order>&));
    void look_up(const std::shared_ptr<Order>& order);
    Result<std::shared_ptr<const Asset>> identify(Order& order);
    void cook(const std::shared_ptr<Order>& order);
    [[nodiscard]] std::vector<Path> folders() const;
    [[nodiscard]] std::shared_ptr<const Asset> find_cooked(const std::string& key);
    [[nodiscard]] Result<std::shared_ptr<const Asset>> cook_and_keep(const Order& order);
    void finish(Order& order, Result<std::shared_ptr<const Asset>> result);
    void report(const std::string& line) const;

    CacheOptions options_;
    std::map<std::string, std::shared_ptr<Order>> orders_;  // by source and settings

    mutable std::mutex mutex_;  // guards all below
    std::condition_variable changed_;
    Queue to_look_up_;  // apart from the cooks, so that a cached asset never waits behind one
    Queue to_cook_;
    std::map<std::string, Queue> cooking_;  // by key: the orders that one cook will fill
    std::map<std::string, std::weak_ptr<const Asset>> loaded_;
    std::string latest_title_;
    Stopwatch latest_cook_;
    int cooks_begun_ = 0;  // since the cache was last idle
    int cooks_ended_ = 0;
    std::atomic<bool> closing_{false};
    std::vector<std::thread> threads_;
};

}  // namespace tetrachord
