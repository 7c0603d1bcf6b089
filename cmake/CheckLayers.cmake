# Fails if a file includes what its folder may not use; docs/architecture.md has the table.
# Run as: cmake -D ROOT=<the checkout> -P CheckLayers.cmake
cmake_minimum_required(VERSION 3.25)

set(standard "<[a-z_]+>|<CL/[a-z_.]+>|[<\"]cltour/[a-z_]+\\.hpp[>\"]")
set(beside "\"[a-z_]+\\.(hpp|def)\"")
set(packaged "<((CL|CLI|clang-c|elfutils|fmt|gtest|net|nlohmann|sys)/)?[A-Za-z0-9_]+\\.h(pp)?>")
set(support "${standard}|${packaged}|\"support/[a-z_/]+\\.hpp\"")
set(commands "${support}|${beside}")

file(GLOB_RECURSE sources RELATIVE "${ROOT}" "${ROOT}/common/*pp" "${ROOT}/gemm/*pp"
  "${ROOT}/support/*pp" "${ROOT}/samples/*pp" "${ROOT}/tools/*pp" "${ROOT}/tests/*pp")

function(allow path allowed)
  list(FILTER sources INCLUDE REGEX "^${path}")
  foreach(file ${sources})
    file(STRINGS "${ROOT}/${file}" lines REGEX "^[ \t]*#[ \t]*include")
    list(FILTER lines EXCLUDE REGEX "include[ \t]*(${allowed})")
    foreach(line ${lines})
      message(SEND_ERROR " ${file} may not use this (see docs/architecture.md): ${line}")
    endforeach()
  endforeach()
endfunction()

allow(common/ "${standard}|${beside}|<fmt/[a-z]+\\.h>")
allow(gemm/ "${standard}|${beside}|<fmt/[a-z]+\\.h>")
allow(support/ "${support}")
allow("samples/[^/]+/[^/]+$" "${standard}|\"lesson\\.hpp\"")
allow(samples/ "${commands}")
set(device_log "\"kernels/check/(log|tally)\\.h\"")
allow(tools/ "${commands}|${device_log}|\"(intercept|\\.\\./model|tools/intercept/[a-z]+)/[a-z_]+\\.hpp\"")
allow("tools/([a-z]+/intercept|check/model|intercept/inside)/"
  "<[a-z_]+>|${packaged}|${beside}|${device_log}|\"(\\.\\./model|tools/intercept/inside)/[a-z_]+\\.hpp\"")
allow(tests/ "${commands}|<boost/|\"(tools|samples|gemm/internal)/")
