pkg_check_modules(Cmocka REQUIRED IMPORTED_TARGET cmocka)
find_package(Threads REQUIRED)
set(CMAKE_C_STANDARD 23)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET default)
add_compile_options(${ACEBOUND_WARNINGS})
add_compile_definitions(_GNU_SOURCE)

add_library(capi_fixtures SHARED fixtures.c)
target_link_libraries(capi_fixtures PUBLIC acebound PkgConfig::Cmocka Threads::Threads m)

set(names allocation arguments cancellation host input lifetime results threads)
if(NOT ACEBOUND_SANITIZE)
  list(APPEND names memory)  # a sanitizer holds freed memory back, and checks for leaks itself
endif()
foreach(name IN LISTS names)
  add_executable(capi_${name} ${name}_test.c)
  target_link_libraries(capi_${name} PRIVATE capi_fixtures)
  add_test(NAME capi_${name} COMMAND capi_${name})
endforeach()

target_compile_definitions(capi_input PRIVATE INPUT_CASES="${PROJECT_SOURCE_DIR}/tests/input_cases.txt")

# These two replace functions of the C and C++ runtimes for the whole process.
target_sources(capi_allocation PRIVATE failing_new.cpp)
target_compile_options(capi_allocation PRIVATE -fno-omit-frame-pointer)  # to trace leaks
set_target_properties(capi_allocation capi_cancellation PROPERTIES ENABLE_EXPORTS ON)

add_executable(capi_loading loading_test.c)
target_include_directories(capi_loading PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(capi_loading PRIVATE FIXTURES_MODULE="$<TARGET_FILE:capi_fixtures>")
target_link_libraries(capi_loading PRIVATE PkgConfig::Cmocka Threads::Threads ${CMAKE_DL_LIBS})
add_dependencies(capi_loading capi_fixtures)
add_test(NAME capi_loading COMMAND capi_loading)

# A locale with a decimal comma. localedef warns of the categories that it lacks, and makes it.
execute_process(COMMAND localedef --force --charmap ${CMAKE_CURRENT_SOURCE_DIR}/comma.charmap
  --inputfile ${CMAKE_CURRENT_SOURCE_DIR}/comma.locale ${CMAKE_CURRENT_BINARY_DIR}/comma ERROR_QUIET)
set_tests_properties(capi_host PROPERTIES ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR})

# The example in the manual, with the output that the manual shows.
set(manual ${PROJECT_SOURCE_DIR}/docs/c-api.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${manual})
file(READ ${manual} page)
string(REGEX MATCH "```c\n([^`]*)```" _ "${page}")
set(example "${CMAKE_MATCH_1}")
string(REGEX MATCH "```text\n([^`]*)```" _ "${page}")
string(REGEX REPLACE "[][.()]" "\\\\\\0" example_output "${CMAKE_MATCH_1}")
file(CONFIGURE OUTPUT example.c CONTENT "@example@" @ONLY)
add_executable(capi_example ${CMAKE_CURRENT_BINARY_DIR}/example.c)
target_link_libraries(capi_example PRIVATE acebound)
add_test(NAME capi_example COMMAND capi_example)
set_tests_properties(capi_example PROPERTIES PASS_REGULAR_EXPRESSION "^${example_output}$")
