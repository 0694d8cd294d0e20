set(bundle "${CMAKE_CURRENT_BINARY_DIR}/page")
set_source_files_properties(report/bundle.cpp PROPERTIES
  OBJECT_DEPENDS "${bundle}/main.js;${bundle}/main.css" COMPILE_DEFINITIONS "WARPLINT_BUNDLE=\"${bundle}\"")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(cli|llvm)/[^/]*$")
add_library(warplint_analyzer STATIC)
warplint_add_sources(warplint_analyzer ${sources})
target_include_directories(warplint_analyzer SYSTEM PRIVATE "${TOML_INCLUDE_DIR}" "${LZ4_INCLUDE_DIR}")
target_compile_options(warplint_analyzer PRIVATE $<$<AND:$<CONFIG:Release>,$<NOT:$<BOOL:${WARPLINT_SANITIZE}>>>:-Os>)
target_link_libraries(warplint_analyzer PUBLIC warplint_runtime "${LZ4_LIBRARY}")
set_target_properties(warplint_analyzer PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)

# The directories that parse what users supply.
list(FILTER sources INCLUDE REGEX "/analyzer/(binary|toolchain|source|project|report)/")
list(FILTER sources EXCLUDE REGEX "/bundle.cpp$")
warplint_add_sanitized(warplint_analyzer -O0 ${sources})

file(GLOB commands CONFIGURE_DEPENDS cli/*.cpp)
add_executable(warplint)
warplint_add_sources(warplint ${commands})
if(WARPLINT_COLLECTOR)
  add_dependencies(warplint warplint-collector warplint-probe)
endif()
target_compile_definitions(warplint PRIVATE WARPLINT_VERSION="${PROJECT_VERSION}")
# Parsing the command line takes no time to run, and much to optimize. It cannot be -O0: the linker
# would use its unoptimized copies of inline functions for the whole program.
target_compile_options(warplint PRIVATE -O1)
target_link_libraries(warplint PRIVATE warplint_analyzer LLVMSupportLSP warplint_llvm_static CLI11::CLI11)
install(TARGETS warplint)

# It uses the LLVM and the C++ library of the clang that loads it.
if(WARPLINT_PLUGIN)
  add_library(warplint-llvm MODULE llvm/plugin.cpp)
  target_compile_definitions(warplint-llvm PRIVATE WARPLINT_VERSION="${PROJECT_VERSION}")
  target_compile_options(warplint-llvm PRIVATE -O1)
  target_link_libraries(warplint-llvm PRIVATE warplint_analyzer)
  set_target_properties(warplint-llvm PROPERTIES HOSTED ON CXX_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
  add_dependencies(warplint warplint-llvm)
  install(TARGETS warplint-llvm DESTINATION lib)
endif()

# The page of --format html is bundled, and built into the program.
file(GLOB page_sources CONFIGURE_DEPENDS page/*)
add_custom_command(OUTPUT "${bundle}/main.js" "${bundle}/main.css"
  COMMAND "${ESBUILD}" page/main.tsx --bundle --minify --log-level=warning "--outdir=${bundle}"
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  DEPENDS ${page_sources} "${PROJECT_SOURCE_DIR}/package-lock.json" VERBATIM)
target_sources(warplint_analyzer PRIVATE "${bundle}/main.js")

# `explain` prints the pages of docs/rules, which are built into the program. Editors link to copies.
file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/rules/*.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
set(entries "")
foreach(page IN LISTS pages)
  get_filename_component(rule "${page}" NAME_WE)
  configure_file("${page}" "${PROJECT_BINARY_DIR}/share/doc/warplint/rules/${rule}.md" COPYONLY)
  file(READ "${page}" text)
  string(APPEND entries "{\"${rule}\", R\"page(${text})page\"},\n")
endforeach()
file(CONFIGURE OUTPUT rule_pages.inc CONTENT "@entries@" @ONLY)
target_include_directories(warplint_analyzer PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

# `calibrate` builds these for the GPU at hand.
foreach(file IN ITEMS host.h calibration/microbenchmarks.cu)
  configure_file("${PROJECT_SOURCE_DIR}/kernels/${file}" "${PROJECT_BINARY_DIR}/share/warplint/kernels/${file}" COPYONLY)
endforeach()
install(DIRECTORY "${PROJECT_BINARY_DIR}/share/warplint" DESTINATION share)
