# Runs the RUN lines of one test file, without a shell. docs/debugging.md describes their syntax.
#
# Usage: cmake -DWARPLINT=PATH -DFILECHECK=PATH -DTEST_FILE=PATH -DOUTPUT_DIRECTORY=PATH -P run.cmake
cmake_minimum_required(VERSION 3.20)

if(NOT FILECHECK)
  message(FATAL_ERROR "FileCheck was not found. Install llvm-22-tools and run cmake again.")
endif()
file(STRINGS "${TEST_FILE}" run_lines REGEX "RUN:")
if(NOT run_lines)
  message(FATAL_ERROR "${TEST_FILE} has no RUN line")
endif()
cmake_path(GET TEST_FILE PARENT_PATH test_directory)
cmake_path(GET TEST_FILE FILENAME test_name)
file(MAKE_DIRECTORY "${OUTPUT_DIRECTORY}")

set(run_index 0)
foreach(line IN LISTS run_lines)
  if(NOT line MATCHES "RUN: (not )?warplint (.*) \\| FileCheck (.*)$")
    message(FATAL_ERROR "expected 'RUN: [not] warplint ARGUMENTS | FileCheck ARGUMENTS': ${line}")
  endif()
  set(expects_failure "${CMAKE_MATCH_1}")
  separate_arguments(warplint_arguments UNIX_COMMAND "${CMAKE_MATCH_2}")
  separate_arguments(filecheck_arguments UNIX_COMMAND "${CMAKE_MATCH_3}")
  foreach(arguments IN ITEMS warplint_arguments filecheck_arguments)
    list(TRANSFORM ${arguments} REPLACE "%s" "${test_name}")
  endforeach()

  execute_process(COMMAND "${WARPLINT}" ${warplint_arguments} WORKING_DIRECTORY "${test_directory}"
    RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE errors)
  set(expected_status 0)
  if(expects_failure)
    set(expected_status 2)
    set(output "${errors}")
  endif()
  if(NOT status STREQUAL expected_status)
    message(FATAL_ERROR "${line}\nexpected exit status ${expected_status}, but got ${status}:\n${errors}")
  endif()

  math(EXPR run_index "${run_index} + 1")
  set(output_path "${OUTPUT_DIRECTORY}/${test_name}.${run_index}.txt")
  file(WRITE "${output_path}" "${output}")
  execute_process(COMMAND "${FILECHECK}" ${filecheck_arguments} "--input-file=${output_path}"
    WORKING_DIRECTORY "${test_directory}" RESULT_VARIABLE status)
  if(NOT status STREQUAL 0)
    message(FATAL_ERROR "${line}\nFileCheck rejected ${output_path}")
  endif()
endforeach()
