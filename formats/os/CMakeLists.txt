if(WIN32)
    set(system windows)
else()
    set(system posix)
endif()
tetrachord_library(os
    SOURCES asset_files.cpp depfile.cpp disk_${system}.cpp files.cpp ledger.cpp output_file.cpp settings_paths.cpp
            system_${system}.cpp text.cpp
    PUBLIC tetrachord_formats fmt::fmt)
if(MINGW)
    # std::codecvt<wchar_t, char>::do_in; system_windows.cpp gives the reason.
    target_link_options(tetrachord_os INTERFACE LINKER:--wrap=_ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_)
endif()

# For a main function: program.hpp.
find_package(CLI11 REQUIRED)
add_library(tetrachord_program INTERFACE)
target_link_libraries(tetrachord_program INTERFACE tetrachord_os CLI11::CLI11)
target_compile_definitions(tetrachord_program INTERFACE TETRACHORD_VERSION="${PROJECT_VERSION}")
