# Bytes in and values out: no files, processes or environment. It uses LLVM Support, and leaves the
# linking of that to the final target.

# The GPU's rounding modes are emulated with the host's.
set_source_files_properties(interpreter/floating.cpp PROPERTIES
  COMPILE_OPTIONS "-frounding-math;-ffp-contract=off")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(warplint_passes STATIC)
warplint_add_sources(warplint_passes ${sources})
set_target_properties(warplint_passes PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_link_libraries(warplint_passes PUBLIC warplint_options)
warplint_add_sanitized(warplint_passes -O1 ${sources})
