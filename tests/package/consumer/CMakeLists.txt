# A project outside the checkout, which takes acebound from an installation or from a git URL.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES C)

if(ACEBOUND_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(acebound GIT_REPOSITORY ${ACEBOUND_GIT_URL} GIT_TAG ${ACEBOUND_GIT_TAG})
  FetchContent_MakeAvailable(acebound)
else()
  find_package(acebound 0.1 REQUIRED)
endif()

add_executable(bounds bounds.c)
target_link_libraries(bounds PRIVATE acebound::acebound)
