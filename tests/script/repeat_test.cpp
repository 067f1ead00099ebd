// Nothing that a script can see depends on an address, a hash seed or the clock.
#include "tests/script/rehearsal.hpp"
#include "tests/support/catch.hpp"

using namespace tetrachord;
using namespace tetrachord::test;

TEST_CASE("next goes through keys in the order of pairs, while they are cleared and in nested walks") {
    CHECK(output_of(R"(
        local t, out = { f = 1, e = 1, d = 1, c = 1, b = 1, a = 1, [true] = 1, [false] = 1, [-2.5] = 1, 7, 8 }, {}
        for k in next, t do out[#out + 1] = tostring(k) end
        print(table.concat(out, ' '))
        out = {}
        for k in next, t do
            t[k], t.d = nil, nil
            for _ in next, t do end
            out[#out + 1] = tostring(k)
        end
        print(table.concat(out, ' '), next(t))
        t.z = 1 print(next(t)) t.y = 2 print(next(t)) print(next(t, 'y')))") ==
          "-2.5 1 2 a b c d e f false true\n-2.5 1 2 a b c e f false true\tnil\nz\t1\ny\t2\nz\t1\n");
}

TEST_CASE("tables, functions, coroutines and entities are keys in the order in which they were made") {
    const std::string maker = GENERATE(as<std::string>(), "{}", "function() return i end",
                                       "coroutine.create(print)", "coroutine.wrap(print)", "group {}");
    CHECK(output_of("local set = {} for i = 1, 200 do set[" + maker + R"(] = i end
        local count = 0
        for _, i in pairs(set) do count = count + 1 assert(i == count) end
        for _, i in next, set do count = count + 1 assert(i == count - 200) end
        print(count))") == "400\n");
}

TEST_CASE("table.sort leaves ties as they were, and survives a comparison that is no order") {
    CHECK(output_of(R"(
        local list = {}
        for i = 1, 2000 do list[i] = { id = i, key = math.min(i, 2001 - i) // 4 } end
        table.sort(list, function(a, b) return a.key < b.key end)
        for i = 2, #list do
            local a, b = list[i - 1], list[i]
            assert(a.key < b.key or a.key == b.key and a.id < b.id)
        end
        local numbers = { 3, 1.5, 2, -1, 2 }
        table.sort(numbers, function() return true end)
        table.sort(numbers)
        print(#list, table.concat(numbers, ' '), (pcall(table.sort, { 1, 'a' }))))") ==
          "2000\t-1 1.5 2 2 3\tfalse\n");
}

TEST_CASE("the text of an object shows no address") {
    const std::string script = R"(
        local t, thread = {}, coroutine.create(print)
        print(t, print, math.sin, thread, tostring(next), ('%s %5.1f%% %p %p %p'):format(t, 2, t, 'text', group {}))
        assert(tostring(t) ~= tostring({}) and tostring(t) == ('table: %p'):format(t))
        assert(('%s|%3s|%d'):format(vec(1, 2, 3), 'a', 4) == '{ 1, 2, 3 }|  a|4'))";
    Rehearsal first;  // it stays, so that the second has other addresses
    must(first.open(script));
    Rehearsal second;
    must(second.open(script));
    CHECK(first.printed == second.printed);
    CHECK_THAT(first.printed, Catch::StartsWith("table: 0x0000"));
}

TEST_CASE("a weak table loses its entries between ticks, never when the collector chooses") {
    CHECK(output_of(R"(
        local cache, kept = setmetatable({}, { __mode = 'k' }), {}
        local function count() local n = 0 for _ in pairs(cache) do n = n + 1 end return n end
        cache[kept] = true
        for i = 1, 60000 do cache[{}] = true end
        print(count())
        at(0.05, function() print(count(), cache[kept]) end))",
                    6) == "60001\n1\ttrue\n");
}
