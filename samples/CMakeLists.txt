find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)

# Reading CLHPP is most of the time that a lesson takes to compile, so it is read once.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
cltour_add_lesson_object(lessons_precompiled "${CMAKE_CURRENT_BINARY_DIR}/empty.cpp")
target_precompile_headers(lessons_precompiled PRIVATE <CL/opencl.hpp>)

cltour_add_sample(01_devices ${CMAKE_DL_LIBS})
cltour_add_sample(02_hello)
cltour_add_sample(03_ndrange)
cltour_add_sample(04_matmul cltour_matrix)
cltour_add_sample(05_profiling)
cltour_add_sample(06_build_log)
cltour_add_sample(07_queue_sync)
cltour_add_sample(08_dual_device)
cltour_add_sample(09_work_groups)
cltour_add_sample(10_debugging)
cltour_add_sample(11_memory cltour_roofs)
cltour_add_sample(12_atomics cltour_roofs)
cltour_add_sample(13_stencil cltour_picture cltour_roofs)
cltour_add_sample(14_scan)
cltour_add_sample(15_numbers cltour_roofs)
cltour_add_sample(16_images cltour_picture)
cltour_add_sample(17_fast_matmul cltour_tuning)
cltour_add_sample(18_overlap)
cltour_add_sample(19_binaries)
cltour_add_sample(20_svm)
cltour_add_sample(21_load_balance cltour_tuning)
cltour_add_sample(22_cluster)

# These choose their own version of OpenCL, which they must do before the headers are read.
set_target_properties(19_binaries 20_svm PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)

# The loops that OpenCL is timed or checked against get the compiler's best.
if(NOT CLTOUR_LESSONS_ONLY)
  set_source_files_properties(05_profiling/explore/plain_loop.cpp 13_stencil/lesson.cpp 14_scan/explore/main.cpp
    PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O3> SKIP_PRECOMPILE_HEADERS ON)
endif()

# The plain C twin of cltour-hello links the OpenCL loader and nothing else.
add_executable(cltour-hello-c 02_hello/hello.c)
target_link_libraries(cltour-hello-c PRIVATE OpenCL::OpenCL)
if(CLTOUR_LESSONS_ONLY)
  cltour_plain_program(cltour-hello-c)
else()
  cltour_target(cltour-hello-c)
  add_dependencies(programs cltour-hello-c)
  install(TARGETS cltour-hello-c)
endif()

# For ./tour, a target for each line of the reading order, named after its first sample.
if(NOT CLTOUR_LESSONS_ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS reading-order.txt)
  file(STRINGS reading-order.txt parts REGEX "^[a-z]")
  foreach(part ${parts})
    separate_arguments(names UNIX_COMMAND "${part}")
    list(GET names 0 first)
    list(TRANSFORM names PREPEND cltour-)
    add_custom_target(part-${first})
    add_dependencies(part-${first} ${names})
  endforeach()
endif()
