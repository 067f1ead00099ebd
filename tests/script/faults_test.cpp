#include "tests/script/rehearsal.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/meshes.hpp"

using namespace tetrachord;
using namespace tetrachord::test;
using Catch::Contains;

namespace {

std::string fault_of(const std::string& script) {
    Rehearsal rehearsal;
    Status status = rehearsal.open(script);
    if (status) status = rehearsal.run(10);
    return status ? "no fault" : status.error().message();
}

}  // namespace

TEST_CASE("a mistake gives the file, the line, the cause and a remedy") {
    const auto [script, line, cause, remedy] = GENERATE(table<std::string, int, std::string, std::string>({
        {"\nbody { shape = 'box', positon = { 0, 1, 0 } }", 2, "no key 'positon'", "Did you mean 'position'"},
        {"body {\n shape = 'box',\n materal = 'wood',\n}", 3, "no key 'materal'", "Did you mean 'material'"},
        {"body { shap = 'box' }", 1, "no key 'shap'", "Did you mean 'shape'"},
        {"body { shape = 'spere' }", 1, "cannot be \"spere\"", "Did you mean 'sphere'"},
        {"body { shape = 'box',\n material = 'stel' }", 2, "no material 'stel'", "Did you mean 'steel'"},
        {"body { shape = 'box', material = { base = 'wood', yong = 1 } }", 1, "no key 'yong'", "'young'"},
        {"body { shape = 'box', material = { base = 'wood', poisson = 0.7 } }", 1, "poisson cannot", "0.499"},
        {"body { shape = 'box', material = { young = 1e9 } }", 1, "has no base", "density"},
        {"body { shape = 'box',\n material = wood }", 2, "'wood' has no value", "write \"wood\""},
        {"body { shape = 'box', fixed = 'yes' }", 1, "fixed cannot be the text", "true or false"},
        {"body { shape = 'box', position = { 0, 0,5, 1 } }", 1, "4 values", "points in decimals"},
        {"body { shape = 'box', size = 0,5 }", 1, "value with no key: 5", "key = value"},
        {"body { shape = 'box', size = -1 }", 1, "size cannot be -1", "from 0.0001"},
        {"body { shape = 'box', velocity = { 0, 0/0, 0 } }", 1, "y of velocity", "m/s"},
        {"body { shape = 'box', sound = 'springs' }", 1, "too stiff", "kind = \"soft\""},
        {"body { size = 1 }", 1, "a mesh or a shape", "shape ="},
        {"\n\nbody { mesh = 'absent.obj' }", 3, "absent.obj", "relative to the script"},
        {"body { mesh = 'art\\tree.obj' }", 1, "control character", "write /"},
        {"body 'box'", 1, "needs a table", "body {"},
        {"\nbdy { shape = 'box' }", 2, "'bdy' is not defined", "Did you mean 'body'"},
        {"body { shape = 'box'\n size = 1 }", 2, "'}' expected", "missing comma"},
        {"caption(\u201Chello\u201D)", 1, "unexpected symbol", "plain quotes"},
        {"gain { -6 }", 1, "value with no key", "key = value"},
        {"player { file = 'scene.lua' }", 1, "scene.lua: ", "WAV"},
        {"on_key('spcae', print)", 1, "no key 'spcae'", "Did you mean 'space'"},
        {"at(1, 2)", 1, "needs a function", "function()"},
        {"at(0.05, function()\n oscillator { frequncy = 1 }\nend)", 2, "no key 'frequncy'", "'frequency'"},
        {"local g = group {}\ng.postion = { 0, 0, 0 }", 2, "no key 'postion'", "'position'"},
        {"local g = group {}\nprint(g.velocty)", 2, "no 'velocty'", "'velocity'"},
        {"local g = group {}\ng:remove()\nprint(g.name)", 3, "has been removed", "exists"},
        {"group { name = 'cart' }\ngroup { parent = 'crat' }", 2, "named 'crat'", "'cart'"},
        {"\ngroup { move = function() return 1 end }", 2, "position from `move`", "three numbers"},
        {"ground { sound = 'none' }\nground {}", 2, "already", "one ground"},
        {"local function f() return 1 + f() end f()", 1, "stack overflow", "calls itself"},
    }));
    INFO(script);
    CHECK_THAT(fault_of(script),
               Contains("scene.lua:" + std::to_string(line) + ": ") && Contains(cause) && Contains(remedy));
}

TEST_CASE("a script cannot reach files or programs") {
    for (const std::string call :
         {"io.open('x', 'w')", "os.execute('true')", "require('io')", "dofile('x')", "loadfile('x')",
          "load('return 1')", "debug.sethook()", "package.loadlib()"}) {
        CHECK_THAT(fault_of(call), Contains("cannot reach files or programs"));
    }
    CHECK_THAT(fault_of("\x1BLuaT"), Contains("not text"));
    CHECK_THAT(fault_of("\r\n"), Contains("is empty"));
}

TEST_CASE("an endless loop is stopped, however it is wrapped") {
    const std::string spin = "while true do string.rep('', 1e9) end";  // uses up the allowance quickly
    const std::string script = GENERATE_COPY(
        as<std::string>(), "while true do end", "while true do pcall(function() " + spin + " end) end",
        "xpcall(function() " + spin + " end, function() while true do end end)",
        "while true do coroutine.resume(coroutine.create(function() " + spin + " end)) end",
        "table.move({}, 1, math.maxinteger - 1, 1)", "while true do print('x') end",
        "at(0.1, function() " + spin + " end)", "local function again() at(0, again) end again()");
    INFO(script);
    CHECK_THAT(fault_of(script), Contains("scene.lua:1: the script was stopped"));
}

TEST_CASE("a script cannot take memory or entities without end") {
    CHECK_THAT(fault_of("local s = 'x' while true do s = s .. s end"), Contains("MiB of memory"));
    CHECK_THAT(fault_of("local t = {} while true do t[#t + 1] = ('x'):rep(1e6) end"),
               Contains("MiB of memory"));
    CHECK_THAT(fault_of("while true do group {} end"), Contains("more than 16000 entities"));
    CHECK_THAT(fault_of("setmetatable({}, { __gc = print })"), Contains("__gc"));
}

TEST_CASE("a script means the same however it was saved") {
    const std::string script = "print('d\u00E9', [[a\nb]])\n\nbdy {}\n";
    std::string windows;
    std::string wide = "\xFF\xFE";
    for (const char letter : script) windows += letter == '\n' ? "\r\n" : std::string(1, letter);
    for (const char16_t unit : std::u16string(u"print('d\u00E9', [[a\r\nb]])\r\n\r\nbdy {}\r\n")) {
        wide += {static_cast<char>(unit), static_cast<char>(unit >> 8)};
    }
    for (const std::string& saved : {script, windows, "\xEF\xBB\xBF" + windows, wide}) {
        Rehearsal rehearsal;
        CHECK_THAT(rehearsal.open(saved).error().place, Catch::EndsWith("scene.lua:4"));
        CHECK(rehearsal.printed == "d\u00E9\ta\nb\n");
    }
}

TEST_CASE("a soft body with too many nodes is refused before the work") {
    Rehearsal rehearsal;
    const Status opened = rehearsal.open("\nbody { kind = 'soft', shape = 'box', tets = 200000 }");
    REQUIRE(!opened);
    CHECK_THAT(opened.error().message(), Contains("scene.lua:2: ") && Contains("more than 4096 nodes"));

    // Where only the lattice can tell, the cook stops there, and an asset is not cooked again.
    const Workspace work;
    work.write("bar.obj", to_obj(box_surface({0.2, 0.02, 0.01})));
    work.run_ok({"tetconvert", "bar.obj", "--mesh-only", "--tets=100", "--max-nodes=400"});
    AssetCache cache({.tools = build_folder() / "bin"});
    for (const char* file : {"bar.obj", "bar.tetc"}) {
        const auto order = cache.order({.source = work / file, .max_nodes = 7});
        cache.wait(*order);
        CHECK_THAT(order->error.message(), Contains("nodes, and cannot have more than 7"));
    }
}
