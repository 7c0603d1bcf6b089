cltour_add_program(bench bench cltour_gemm ${CMAKE_DL_LIBS})
add_subdirectory(check)
