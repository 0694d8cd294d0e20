# These run inside users' programs, or in place of one. They link neither LLVM nor CUDA's libraries.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(injection|probe)\\.cpp$")
add_library(warplint_collecting STATIC)
warplint_add_sources(warplint_collecting ${sources})
target_include_directories(warplint_collecting SYSTEM PUBLIC ${CUPTI_INCLUDE_DIR} ${CUDA_INCLUDE_DIR})
target_link_libraries(warplint_collecting PUBLIC warplint_options ${CMAKE_DL_LIBS})

add_library(warplint-collector MODULE injection.cpp)
target_link_options(warplint-collector PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map" LINKER:-z,nodelete LINKER:-z,defs)
add_executable(warplint-probe probe.cpp)
target_link_libraries(warplint-collector PRIVATE warplint_collecting)
target_link_libraries(warplint-probe PRIVATE warplint_collecting)

set_target_properties(warplint_collecting warplint-collector warplint-probe PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib"
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
# warplint looks for them in ../lib.
install(TARGETS warplint-collector warplint-probe DESTINATION lib)
