cmake_minimum_required(VERSION 4.4)

# The public header is the one place that states the versions.
file(READ include/acebound.h header)
string(REGEX MATCH "#define ACEBOUND_ABI_VERSION ([0-9]+)" _ "${header}")
set(ACEBOUND_ABI_VERSION ${CMAKE_MATCH_1})
string(REGEX MATCH "#define ACEBOUND_VERSION \"([0-9.]+)\"" _ "${header}")
project(acebound VERSION ${CMAKE_MATCH_1} LANGUAGES C CXX
  DESCRIPTION "Bounds on confounded causal effects")

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "acebound needs GCC 16 or later, but ${CMAKE_CXX_COMPILER} is "
    "${CMAKE_CXX_COMPILER_VERSION}. Set CC and CXX, or use the conda route in docs/install.md.")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
elseif(NOT CMAKE_BUILD_TYPE)
  add_compile_options(-O3 -DNDEBUG)  # for this folder alone: the parent's choice is its own
endif()

option(ACEBOUND_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(ACEBOUND_BUILD_CLI "Build the acebound command" ${PROJECT_IS_TOP_LEVEL})
option(ACEBOUND_WERROR "Treat compiler warnings as errors" OFF)
set(ACEBOUND_WARNINGS -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
    $<$<BOOL:${ACEBOUND_WERROR}>:-Werror>)

set(ACEBOUND_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")
if(ACEBOUND_SANITIZE)
  add_compile_options(-fsanitize=${ACEBOUND_SANITIZE} -fno-sanitize-recover=all -O1 -g1)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${ACEBOUND_SANITIZE})
endif()

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
add_subdirectory(src)
add_subdirectory(capi)
if(ACEBOUND_BUILD_CLI)
  add_subdirectory(bindings/cli)
  include(capi/packages.cmake)
endif()
if(ACEBOUND_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
