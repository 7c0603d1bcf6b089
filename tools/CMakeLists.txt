cltour_add_command(bench bench/*.cpp cltour_gemm cltour_matrix ${CMAKE_DL_LIBS})
cltour_add_command(exercise exercise/*.cpp)
include(intercept/Intercept.cmake)
add_subdirectory(check)
add_subdirectory(instrument)
add_dependencies(cltour-exercise cltour-check)  # It grades host programs with that command.
add_subdirectory(trace)
