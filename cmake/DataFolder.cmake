# A program finds its kernels at ../share/cltour/kernels. In a build tree that is a link to the
# source, so an edited kernel needs no rebuild.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/cltour")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/kernels" "${PROJECT_BINARY_DIR}/share/cltour/kernels" SYMBOLIC)
