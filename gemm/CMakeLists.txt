find_package(fmt REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_library(cltour_gemm STATIC ${sources})
cltour_target(cltour_gemm)
target_include_directories(cltour_gemm PUBLIC include)
target_link_libraries(cltour_gemm PUBLIC cltour::common PRIVATE fmt::fmt)
