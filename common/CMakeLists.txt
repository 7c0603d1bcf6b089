# This folder stands alone: add_subdirectory() on a copy of it gives the target cltour::common.
find_package(OpenCL REQUIRED)
find_package(OpenCLHeaders REQUIRED)
find_package(OpenCLHeadersCpp REQUIRED)
find_package(fmt REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_library(cltour_common STATIC ${sources})
add_library(cltour::common ALIAS cltour_common)
set_target_properties(cltour_common PROPERTIES EXPORT_NAME common POSITION_INDEPENDENT_CODE ON)

target_include_directories(cltour_common PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(cltour_common PUBLIC cxx_std_20)
target_link_libraries(cltour_common PUBLIC OpenCL::OpenCL OpenCL::HeadersCpp PRIVATE fmt::fmt)
# OpenCL 1.2 is the version that every vendor's driver runs.
target_compile_definitions(cltour_common PUBLIC
  CL_TARGET_OPENCL_VERSION=120
  CL_HPP_TARGET_OPENCL_VERSION=120
  CL_HPP_MINIMUM_OPENCL_VERSION=120
  CL_HPP_ENABLE_EXCEPTIONS)

# Lessons 19 and 20 make calls of OpenCL 2.1 and 2.0, which Wine's loader and macOS lack.
include(CheckCXXSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES OpenCL::OpenCL OpenCL::Headers)
check_cxx_symbol_exists(clSVMAlloc CL/cl.h CLTOUR_LOADER_HAS_SVM)
check_cxx_symbol_exists(clCreateProgramWithIL CL/cl.h CLTOUR_LOADER_HAS_IL)
foreach(macro CLTOUR_LOADER_HAS_SVM CLTOUR_LOADER_HAS_IL)
  if(${macro})
    target_compile_definitions(cltour_common INTERFACE $<BUILD_INTERFACE:${macro}>)
  endif()
endforeach()
