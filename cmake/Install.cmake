# What `cmake --install` and the packages hold. Every path in it is relative, so the tree can be moved whole.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS tetrachord EXPORT TetrachordTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES runtime/sound/c/tetrachord.h TYPE INCLUDE)
install(FILES LICENSE README.md DESTINATION share/doc/tetrachord)
install(DIRECTORY docs DESTINATION share/doc/tetrachord)
install(FILES runtime/examples/knock.c runtime/examples/bullet_host.cpp DESTINATION share/doc/tetrachord/examples)

if(NOT TETRACHORD_SOUND_ONLY)
    install(TARGETS tetconvert EXPORT TetrachordTargets)
    install(TARGETS springgen tetplay tetview)
    # Shaders and material presets are built into the programs.
    install(DIRECTORY assets/source/ DESTINATION share/tetrachord PATTERN shaders EXCLUDE)
    install(DIRECTORY assets/cooked DESTINATION share/tetrachord FILES_MATCHING PATTERN *.tetc PATTERN *.d)
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Tetrachord)
install(EXPORT TetrachordTargets NAMESPACE Tetrachord:: DESTINATION ${package_folder})
write_basic_package_version_file(TetrachordConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/TetrachordConfig.cmake cmake/TetrachordCook.cmake ${PROJECT_BINARY_DIR}/TetrachordConfigVersion.cmake
        DESTINATION ${package_folder})

file(RELATIVE_PATH pkgconfig_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
configure_file(cmake/tetrachord.pc.in tetrachord.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/tetrachord.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

include(${CMAKE_CURRENT_LIST_DIR}/Notices.cmake)

set(CPACK_PACKAGE_NAME tetrachord)
set(CPACK_PACKAGE_CONTACT "The Tetrachord contributors")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_PACKAGE_DESCRIPTION "Cooks meshes into assets with springs and vibration modes, and plays them.")
set(CPACK_STRIP_FILES ON)
if(WIN32)
    set(CPACK_GENERATOR ZIP)
else()
    set(CPACK_GENERATOR DEB TGZ)
endif()
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION sound)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
if(NOT TETRACHORD_SOUND_ONLY)
    set(CPACK_DEBIAN_PACKAGE_DEPENDS tetgen)
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ffmpeg, fonts-roboto-unhinted, libgl1-mesa-dri")
endif()
include(CPack)
