// 128 modes, tuned as in resonators.cpp.
import("stdfaust.lib");
process = _ <: par(i, 128, pm.modeFilter(100 + 120 * i, 20 - 0.1 * i, 1 / (1 + i))) :> _;
