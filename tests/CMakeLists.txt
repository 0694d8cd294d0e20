set_source_files_properties(support/paths.cpp PROPERTIES COMPILE_DEFINITIONS
  "WARPLINT_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";WARPLINT_BUILD_DIR=\"${PROJECT_BINARY_DIR}\"")

# The tests that call the libraries directly. They are also linked with the sanitized libraries.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS analyzer/*.cpp fuzz/*.cpp passes/*.cpp runtime/*.cpp support/*.cpp)
list(FILTER sources EXCLUDE REGEX "/fuzzer.cpp$")
add_library(warplint_unit_tests OBJECT)
warplint_add_sources(warplint_unit_tests ${sources})
target_link_libraries(warplint_unit_tests PUBLIC warplint_analyzer warplint_llvm_static GTest::gmock_main)
target_compile_options(warplint_unit_tests PUBLIC -O0)

file(GLOB sources CONFIGURE_DEPENDS end_to_end/*.cpp gpu/*.cpp)
add_executable(warplint_tests)
warplint_add_sources(warplint_tests ${sources})
add_dependencies(warplint_tests warplint)
target_link_libraries(warplint_tests PRIVATE warplint_unit_tests)
target_compile_definitions(warplint_tests PRIVATE WARPLINT_CMAKE="${CMAKE_COMMAND}"
  $<$<BOOL:${WARPLINT_PLUGIN}>:WARPLINT_PLUGIN>)

# The sanitized objects come first, so the linker takes only the other directories from the archives.
add_executable(warplint_tests_sanitized EXCLUDE_FROM_ALL)
add_dependencies(warplint_tests_sanitized warplint)
target_link_libraries(warplint_tests_sanitized PRIVATE
  warplint_passes_sanitized warplint_runtime_sanitized warplint_analyzer_sanitized warplint_unit_tests)

# Other builds only compile it, for the linter's sake.
add_library(warplint_fuzz_entry OBJECT fuzz/fuzzer.cpp)
target_link_libraries(warplint_fuzz_entry PUBLIC warplint_analyzer)
if(WARPLINT_SANITIZE)
  add_executable(warplint_fuzzer fuzz/targets.cpp support/paths.cpp)
  target_link_libraries(warplint_fuzzer PRIVATE warplint_fuzz_entry warplint_llvm_static)
  target_link_options(warplint_fuzzer PRIVATE -fsanitize=fuzzer)
endif()

if(WARPLINT_COLLECTOR)
  add_subdirectory(fake_gpu)
  add_dependencies(warplint_tests fake_program)
endif()

# NVIDIA's own occupancy calculator, to check ours against.
find_path(CUDA_OCCUPANCY_DIR cuda_occupancy.h HINTS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES include)
if(CUDA_OCCUPANCY_DIR)
  target_include_directories(warplint_unit_tests SYSTEM PRIVATE "${CUDA_OCCUPANCY_DIR}")
endif()

# The page in Chromium, the language server through VS Code's own protocol library, and its extension.
find_program(NODE node REQUIRED)
file(GLOB scripts CONFIGURE_DEPENDS web/*.test.mjs)
foreach(script IN LISTS scripts)
  get_filename_component(name "${script}" NAME_WE)
  add_test(NAME web.${name} COMMAND "${NODE}" "${script}")
  set_tests_properties(web.${name} PROPERTIES TIMEOUT 600 COST 30
    ENVIRONMENT "WARPLINT=$<TARGET_FILE:warplint>;WARPLINT_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache")
endforeach()

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME layers COMMAND Python3::Interpreter "${CMAKE_CURRENT_SOURCE_DIR}/layers.py" "${PROJECT_SOURCE_DIR}")

# FileCheck tests over the output of `warplint dump`: one test per file.
find_program(FILECHECK NAMES FileCheck FileCheck-22 HINTS "${LLVM_TOOLS_BINARY_DIR}")
file(GLOB filecheck_tests CONFIGURE_DEPENDS filecheck/*.ptx filecheck/*.test)
foreach(test_file IN LISTS filecheck_tests)
  get_filename_component(name "${test_file}" NAME_WE)
  add_test(NAME filecheck.${name} COMMAND "${CMAKE_COMMAND}" "-DWARPLINT=$<TARGET_FILE:warplint>"
    "-DFILECHECK=${FILECHECK}" "-DTEST_FILE=${test_file}"
    "-DOUTPUT_DIRECTORY=${CMAKE_CURRENT_BINARY_DIR}/filecheck"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/filecheck/run.cmake")
  set_tests_properties(filecheck.${name} PROPERTIES TIMEOUT 600
    ENVIRONMENT "WARPLINT_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache")
endforeach()

include(GoogleTest)
gtest_discover_tests(warplint_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_FILTER "-Gpu*"
  PROPERTIES TIMEOUT 600)
# One process at a time can have the GPU's counters. COST starts these long serial tests first.
gtest_discover_tests(warplint_tests DISCOVERY_MODE PRE_TEST TEST_FILTER "Gpu*"
  PROPERTIES TIMEOUT 600 RESOURCE_LOCK gpu COST 60)
# LLVM gives a thread a signal stack of its own, which ASan would unmap as if it were ASan's.
gtest_discover_tests(warplint_tests_sanitized DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
  TEST_PREFIX sanitized. PROPERTIES TIMEOUT 600 ENVIRONMENT ASAN_OPTIONS=use_sigaltstack=0)
