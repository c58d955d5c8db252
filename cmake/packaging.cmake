# What `cmake --install` installs, and how CPack packs it.
include(GNUInstallDirs)

# The executable is copied to machines that have other versions of the C++ runtime, or none.
if(MINGW)
    target_link_options(slanglens PRIVATE -static)
elseif(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    target_link_options(slanglens PRIVATE -static-libstdc++ -static-libgcc)
endif()

install(TARGETS slanglens)
# A SPIRV-Tools that is newer than the linked one. `./dev` puts it there, and the executable looks in this very place.
install(DIRECTORY ${CMAKE_BINARY_DIR}/lib/ DESTINATION lib/slanglens OPTIONAL)
install(DIRECTORY ide/neovim ide/emacs DESTINATION ${CMAKE_INSTALL_DATADIR}/slanglens)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Compiler and language server for the Slang shading language")
set(CPACK_PACKAGE_DESCRIPTION "Checks Slang, differentiates it, and shows its IR and target code live in an editor.")
string(TOLOWER "slanglens-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}" CPACK_PACKAGE_FILE_NAME)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The slanglens project")
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
