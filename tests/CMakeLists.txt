find_package(GTest REQUIRED)

# One program for each folder of unit tests.
file(GLOB unit_folders CONFIGURE_DEPENDS LIST_DIRECTORIES true unit/*)
foreach(folder IN LISTS unit_folders)
  if(IS_DIRECTORY ${folder})
    get_filename_component(name ${folder} NAME)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    add_executable(test_${name} ${sources})
    target_include_directories(test_${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_compile_options(test_${name} PRIVATE -O1)
    target_link_libraries(test_${name} PRIVATE acebound_core GTest::gtest_main)
    if(first_unit_test)
      target_precompile_headers(test_${name} REUSE_FROM ${first_unit_test})
    else()
      target_precompile_headers(test_${name} PRIVATE ${ACEBOUND_COMMON_HEADERS} <gtest/gtest.h>)
      set(first_unit_test test_${name})
    endif()
    add_test(NAME unit_${name} COMMAND test_${name})
  endif()
endforeach()

add_subdirectory(capi)
add_test(NAME exports
  COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/package/exports.sh $<TARGET_FILE:acebound>)
if(ACEBOUND_BUILD_CLI)
  add_test(NAME command
    COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/cli/command_test.sh $<TARGET_FILE:acebound_cli>)
  # A sanitizer reserves more address space than ulimit would allow.
  string(COMPARE NOTEQUAL "${ACEBOUND_SANITIZE}" "" sanitized)
  add_test(NAME command_input COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/cli/input_test.sh
    $<TARGET_FILE:acebound_cli> $<${sanitized}:--no-ulimit>)
endif()
if(ACEBOUND_BUILD_CLI AND NOT ACEBOUND_SANITIZE AND NOT CMAKE_SKIP_INSTALL_RPATH)
  add_test(NAME installed COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/package/installed.sh
    ${PROJECT_BINARY_DIR} ${CMAKE_INSTALL_LIBDIR})
endif()

# Benchmarks and studies, which only `./dev bench` builds.
add_custom_target(benchmarks)
file(GLOB bench_sources CONFIGURE_DEPENDS bench/*.cpp)
foreach(source IN LISTS bench_sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(bench_${name} EXCLUDE_FROM_ALL ${source})
  target_include_directories(bench_${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(bench_${name} PRIVATE acebound_core)
  add_dependencies(benchmarks bench_${name})
endforeach()
