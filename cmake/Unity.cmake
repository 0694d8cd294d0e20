# Most of a file's compile time goes into the headers and templates that it shares with its
# neighbors, so each directory is compiled as one translation unit.
#
# CMake's own unity builds include files by absolute path, which defeats ccache across checkouts,
# and drop the single files from compile_commands.json, which clangd and clang-tidy need.

# Usage: warplint_add_sources(TARGET SOURCE...), with absolute paths. A source that has its own
# COMPILE_OPTIONS or COMPILE_DEFINITIONS is compiled alone.
function(warplint_add_sources target)
  set(groups "")
  set(grouped_sources "")
  foreach(source IN LISTS ARGN)
    get_source_file_property(options "${source}" COMPILE_OPTIONS)
    get_source_file_property(definitions "${source}" COMPILE_DEFINITIONS)
    if(NOT WARPLINT_UNITY OR options OR definitions)
      target_sources(${target} PRIVATE "${source}")
      continue()
    endif()
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE path)
    string(REGEX MATCH "^[^/]+/[^/]+" group "${path}")
    string(MAKE_C_IDENTIFIER "${group}" group)
    list(APPEND groups ${group})
    list(APPEND grouped_sources "${source}")
    string(APPEND includes_${group} "#include \"${path}\"\n")
  endforeach()
  if(NOT groups)
    return()
  endif()

  list(REMOVE_DUPLICATES groups)
  foreach(group IN LISTS groups)
    file(CONFIGURE OUTPUT "unity/${group}.cpp" CONTENT "${includes_${group}}")
    target_sources(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/unity/${group}.cpp")
  endforeach()

  if(target MATCHES "_sanitized$")
    return()
  endif()
  # Never built: it gives each file an entry in compile_commands.json.
  add_library(${target}_files OBJECT EXCLUDE_FROM_ALL ${grouped_sources})
  target_compile_definitions(${target}_files PRIVATE "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  target_include_directories(${target}_files PRIVATE "$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>")
  target_link_libraries(${target}_files PRIVATE "$<TARGET_PROPERTY:${target},LINK_LIBRARIES>")
endfunction()
