# The `lint` target runs clang-tidy over all code, and `lint_TARGET` over one target's.
#
# clang-tidy spends most of its time parsing library headers, so a target's sources are read as one translation
# unit. File-local names must therefore be unique within a target.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CROSSCOMPILING)
    find_program(TETRACHORD_CLANG_TIDY NAMES clang-tidy-22)  # the first that skips library headers
endif()
if(TETRACHORD_CLANG_TIDY)
    add_custom_target(lint)
endif()

function(tetrachord_lint target)
    if(NOT TETRACHORD_CLANG_TIDY)
        return()
    endif()
    cmake_parse_arguments(arg "" "" "TOGETHER;ALONE" ${ARGN})
    list(FILTER arg_TOGETHER EXCLUDE REGEX "^/")  # generated sources are named by absolute paths
    list(TRANSFORM arg_TOGETHER PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
    list(TRANSFORM arg_ALONE PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
    file(GLOB_RECURSE headers ${CMAKE_CURRENT_SOURCE_DIR}/*.hpp ${CMAKE_CURRENT_SOURCE_DIR}/*.h)

    set(units ${arg_ALONE})
    set(text "")
    foreach(source IN LISTS arg_TOGETHER)
        if(source MATCHES "\\.cpp$")
            string(APPEND text "#include \"${source}\"  // NOLINT(bugprone-suspicious-include)\n")
        elseif(source MATCHES "\\.c$")
            list(APPEND units ${source})
        endif()
    endforeach()
    if(text)
        file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/lint/${target}.cpp CONTENT "${text}")
        list(APPEND units ${PROJECT_BINARY_DIR}/lint/${target}.cpp)
    endif()

    set(folders "$<FILTER:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,EXCLUDE,^(${PROJECT_SOURCE_DIR}|/usr/include)$>")
    set(definitions "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
    set(stamps "")
    foreach(unit IN LISTS units)
        string(REGEX MATCH "[^/]*/[^/]*$" stem ${unit})  # with its folder, as several may have a kernels.cpp
        string(MAKE_C_IDENTIFIER ${stem} stem)
        set(stamp ${PROJECT_BINARY_DIR}/lint/${target}.${stem}.passed)
        set(standard -std=c++20)
        if(unit MATCHES "\\.c$")
            set(standard -std=c99)
        endif()
        add_custom_command(OUTPUT ${stamp}
            COMMAND ${TETRACHORD_CLANG_TIDY} --quiet --config-file=${PROJECT_SOURCE_DIR}/.clang-tidy
                    "--header-filter=^${PROJECT_SOURCE_DIR}/(formats|tools|runtime|tests)/" ${unit}
                    -- ${standard} -w -I${PROJECT_SOURCE_DIR}
                    "$<$<BOOL:${folders}>:-isystem$<JOIN:${folders},;-isystem>>"
                    "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},;-D>>"
            COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
            DEPENDS ${unit} ${arg_TOGETHER} ${headers} ${PROJECT_SOURCE_DIR}/.clang-tidy
            COMMENT "clang-tidy ${stem}"
            COMMAND_EXPAND_LISTS VERBATIM)
        list(APPEND stamps ${stamp})
    endforeach()
    add_custom_target(lint_${target} DEPENDS ${stamps})
    add_dependencies(lint lint_${target})
endfunction()
