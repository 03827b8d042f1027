# What is installed besides the programs and the plugin, and the packages that `cpack` makes.

install(FILES LICENSE README.md DESTINATION share/doc/priormodel OPTIONAL)
install(DIRECTORY docs DESTINATION share/doc/priormodel)
install(DIRECTORY examples DESTINATION share/doc/priormodel
        PATTERN ".*" EXCLUDE PATTERN "quickstart.sh" EXCLUDE)

# The CMake package, usable from the build folder as well.
include(CMakePackageConfigHelpers)
set(package "${PROJECT_BINARY_DIR}/lib/cmake/PriorModel")
configure_file(cmake/PriorModelConfig.cmake.in "${package}/PriorModelConfig.cmake" @ONLY)
write_basic_package_version_file("${package}/PriorModelConfigVersion.cmake"
                                 COMPATIBILITY AnyNewerVersion)
install(FILES "${package}/PriorModelConfig.cmake" "${package}/PriorModelConfigVersion.cmake"
        DESTINATION lib/cmake/PriorModel)
if(PM_BUILD_MODELER)
  export(EXPORT PriorModelTargets NAMESPACE PriorModel:: FILE "${package}/PriorModelTargets.cmake")
  install(EXPORT PriorModelTargets NAMESPACE PriorModel:: DESTINATION lib/cmake/PriorModel)
endif()

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_NAME priormodel)
set(CPACK_PACKAGE_VENDOR "The PriorModel authors")
set(CPACK_PACKAGE_CONTACT "${CPACK_PACKAGE_VENDOR}")
set(CPACK_PACKAGE_FILE_NAME
    "priormodel-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "^${PROJECT_SOURCE_DIR}/build[^/]*/")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(PM_BUILD_PASS)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-${LLVM_VERSION_MAJOR}")
endif()

include(CPack)
