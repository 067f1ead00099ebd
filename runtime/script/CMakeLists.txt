# Lua as compiled for C++, whose errors are exceptions: a longjmp would skip destructors.
find_path(LUA_INCLUDE_DIR lua.hpp PATH_SUFFIXES lua5.4 lua-5.4 lua54 REQUIRED)
find_library(LUA_CXX_LIBRARY NAMES lua5.4-c++ lua++5.4 lua++ lua-c++ REQUIRED)

tetrachord_library(script
    SOURCES body_bindings.cpp callbacks.cpp cook_keys.cpp entity_bindings.cpp fields.cpp interpreter.cpp repeatable.cpp script.cpp
            session.cpp soft_bindings.cpp source_bindings.cpp world_bindings.cpp water_bindings.cpp
    PUBLIC tetrachord_scene
    PRIVATE tetrachord_materials ${LUA_CXX_LIBRARY})
target_include_directories(tetrachord_script SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
tetrachord_embed(tetrachord_script ${CMAKE_CURRENT_SOURCE_DIR}/prelude.lua script_prelude)
