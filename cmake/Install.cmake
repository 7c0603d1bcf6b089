# What `cmake --install` and CPack lay out. Programs find everything from bin/, so the tree can move.
include(CMakePackageConfigHelpers)

foreach(library common gemm)
  install(TARGETS cltour_${library} EXPORT cltour-${library}
    ARCHIVE DESTINATION lib INCLUDES DESTINATION include)
  install(DIRECTORY ${library}/include/cltour DESTINATION include)
  install(EXPORT cltour-${library} NAMESPACE cltour:: DESTINATION lib/cmake/cltour)
endforeach()
write_basic_package_version_file(cltour-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/cltour-config.cmake "${PROJECT_BINARY_DIR}/cltour-config-version.cmake"
  DESTINATION lib/cmake/cltour)

# The lessons link to the source that they explain, so that goes with them.
install(DIRECTORY common docs gemm kernels samples starter support tests tools
  DESTINATION share/cltour)
install(FILES CHANGELOG.md CONTRIBUTING.md LICENSE README.md README.zh-CN.md DESTINATION share/cltour)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The cltour project")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_PACKAGE_DESCRIPTION
  "Samples with lessons, exercises with a grader, a checker and a profiler for OpenCL programs.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "pocl-opencl-icd | opencl-icd, ocl-icd-opencl-dev, opencl-clhpp-headers, libfmt-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "oclgrind, g++, clang")
include(CPack)
