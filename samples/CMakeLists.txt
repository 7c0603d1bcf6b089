# Line numbers, for the call sites that cltour-check reports.
add_compile_options($<$<CONFIG:Release>:-g1>)

cltour_add_program(devices 01_devices ${CMAKE_DL_LIBS})
cltour_add_program(hello 02_hello)
cltour_add_program(ndrange 03_ndrange)
cltour_add_program(matmul 04_matmul)
cltour_add_program(profiling 05_profiling)
cltour_add_program(build-log 06_build_log)
cltour_add_program(queue-sync 07_queue_sync)
cltour_add_program(dual-device 08_dual_device)
cltour_add_program(work-groups 09_work_groups)
cltour_add_program(debugging 10_debugging)
cltour_add_program(fast-matmul 11_fast_matmul cltour_gemm)
cltour_add_program(overlap 12_overlap)
cltour_add_program(load-balance 13_load_balance cltour_gemm)

# The plain C twin of cltour-hello links the OpenCL loader and nothing else.
find_package(OpenCL REQUIRED)
add_executable(cltour-hello-c 02_hello/hello.c)
target_link_libraries(cltour-hello-c PRIVATE OpenCL::OpenCL)
cltour_target(cltour-hello-c)
add_dependencies(programs cltour-hello-c)
install(TARGETS cltour-hello-c)
