# Measurements: their file, their comparison with predictions, and why one is missing. No I/O.
file(GLOB sources CONFIGURE_DEPENDS measurement/*.cpp)
add_library(warplint_runtime STATIC)
warplint_add_sources(warplint_runtime ${sources})
target_link_libraries(warplint_runtime PUBLIC warplint_passes)
set_target_properties(warplint_runtime PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
warplint_add_sanitized(warplint_runtime -O0 ${sources})

if(WARPLINT_COLLECTOR)
  add_subdirectory(collector)
endif()
