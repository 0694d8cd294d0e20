# The flags that all of our targets share, as the interface library warplint_options.

# The interpreter's loops over 32 lanes are several times faster with AVX2.
if(NOT CMAKE_CROSSCOMPILING)
  include(CheckCXXSourceRuns)
  check_cxx_source_runs([[
    int main() {
      return !(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
               __builtin_cpu_supports("bmi2"));
    }]] WARPLINT_HOST_HAS_AVX2)
endif()
option(WARPLINT_AVX2 "Build for x86-64-v3 processors" ${WARPLINT_HOST_HAS_AVX2})

add_library(warplint_options INTERFACE)
target_include_directories(warplint_options INTERFACE "${PROJECT_SOURCE_DIR}")
target_include_directories(warplint_options SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(warplint_options INTERFACE
  "-ffile-prefix-map=${PROJECT_SOURCE_DIR}/="
  -Wall -Wextra -Wpedantic -ffunction-sections -fdata-sections
  $<$<BOOL:${WARPLINT_WERROR}>:-Werror>
  $<$<BOOL:${WARPLINT_AVX2}>:-march=x86-64-v3>
  # GCC 12 reports overlaps and bounds that are not there in its own std::string (bug 105329).
  $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
  # The request to vectorize a loop over lanes is only a hint, and some loops call the math library.
  $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
# Linking the C++ library statically shortens the start, and lets the program move between machines.
target_link_options(warplint_options INTERFACE
  "$<$<NOT:$<BOOL:$<TARGET_PROPERTY:HOSTED>>>:-static-libstdc++;-static-libgcc>"
  LINKER:--gc-sections LINKER:--as-needed)

# LLVM's own code has no type information for the check of virtual calls.
add_library(warplint_sanitizers INTERFACE)
set(sanitizers -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
target_compile_options(warplint_sanitizers INTERFACE ${sanitizers} -gline-tables-only -D_GLIBCXX_ASSERTIONS)
target_link_options(warplint_sanitizers INTERFACE ${sanitizers})

if(WARPLINT_SANITIZE)
  target_link_libraries(warplint_options INTERFACE warplint_sanitizers)
  target_compile_options(warplint_options INTERFACE
    -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp,indirect-calls,stack-depth)
endif()

# Usage: warplint_add_sanitized(TARGET OPTIMIZATION_FLAG SOURCE...)
# Defines TARGET_sanitized: those sources of TARGET under ASan and UBSan, for `make sanitize`.
function(warplint_add_sanitized target optimization)
  add_library(${target}_sanitized OBJECT EXCLUDE_FROM_ALL)
  warplint_add_sources(${target}_sanitized ${ARGN})
  target_link_libraries(${target}_sanitized PRIVATE warplint_options PUBLIC warplint_sanitizers)
  target_include_directories(${target}_sanitized PRIVATE "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  target_compile_options(${target}_sanitized PRIVATE ${optimization})
endfunction()

# Our libraries leave LLVM to the final target. The programs carry their own.
add_library(warplint_llvm_static INTERFACE)
target_link_libraries(warplint_llvm_static INTERFACE LLVMObject LLVMDemangle LLVMSupport)
