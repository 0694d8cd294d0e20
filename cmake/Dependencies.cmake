# Finds what the build needs, and says how to get what is missing. It installs nothing.

function(warplint_missing what package)
  message(FATAL_ERROR "${what} was not found. On Debian, install ${package}, or run 'make', "
                      "which installs all that warplint needs.")
endfunction()

find_package(LLVM 22.1 CONFIG QUIET HINTS /usr/lib/llvm-22)
if(NOT LLVM_FOUND)
  warplint_missing("LLVM 22" llvm-22-dev)
endif()

find_package(CLI11 2.1 CONFIG QUIET)
if(NOT CLI11_FOUND)
  warplint_missing(CLI11 libcli11-dev)
endif()

# Its headers alone are used, so that the program needs no library of it.
find_path(TOML_INCLUDE_DIR toml++/toml.h)
if(NOT TOML_INCLUDE_DIR)
  warplint_missing(toml++ libtomlplusplus-dev)
endif()

find_path(LZ4_INCLUDE_DIR lz4.h)
find_library(LZ4_LIBRARY lz4)
if(NOT LZ4_INCLUDE_DIR OR NOT LZ4_LIBRARY)
  warplint_missing(LZ4 liblz4-dev)
endif()

find_program(ESBUILD esbuild PATHS "${PROJECT_SOURCE_DIR}/node_modules/.bin" NO_DEFAULT_PATH)
if(NOT ESBUILD)
  message(FATAL_ERROR "The libraries of the HTML page were not found. Run 'npm ci' in "
                      "${PROJECT_SOURCE_DIR}, or 'make', which installs all that warplint needs.")
endif()

if(WARPLINT_COLLECTOR)
  set(toolkits ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda "${PROJECT_BINARY_DIR}/tools/cupti")
  set(suffixes include extras/CUPTI/include targets/x86_64-linux/include targets/sbsa-linux/include)
  find_path(CUPTI_INCLUDE_DIR cupti_range_profiler.h HINTS ${toolkits} PATH_SUFFIXES ${suffixes})
  find_path(CUDA_INCLUDE_DIR cuda.h HINTS ${toolkits} PATH_SUFFIXES ${suffixes})
  if(NOT CUPTI_INCLUDE_DIR OR NOT CUDA_INCLUDE_DIR)
    message(FATAL_ERROR "CUPTI's headers were not found. Set CUDA_HOME to a CUDA Toolkit 13, or run "
                        "'make', which installs them. -DWARPLINT_COLLECTOR=OFF does without them.")
  endif()
endif()

if(WARPLINT_TESTS)
  find_package(GTest CONFIG QUIET)
  if(NOT TARGET GTest::gmock)
    warplint_missing("GoogleTest (-DWARPLINT_TESTS=OFF does without it)" libgmock-dev)
  endif()
endif()
