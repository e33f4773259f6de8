include(CMakePackageConfigHelpers)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(acebound SHARED ${sources})
add_library(acebound::acebound ALIAS acebound)
target_include_directories(acebound PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_options(acebound PRIVATE ${ACEBOUND_WARNINGS})
target_link_libraries(acebound PRIVATE acebound_core)
target_link_options(acebound PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--no-undefined)
set_target_properties(acebound PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${ACEBOUND_ABI_VERSION}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# The loader, and a caller's linker, must find a LibTorch that lies outside the system's folders.
cmake_path(GET TORCH_CPU_LIBRARY PARENT_PATH torch_folder)
if(NOT torch_folder MATCHES "^(/usr)?/lib")
  set_target_properties(acebound PROPERTIES INSTALL_RPATH ${torch_folder})
  set(pc_link_path " -Wl,-rpath-link,${torch_folder}")
  target_link_options(acebound INTERFACE LINKER:-rpath-link,${torch_folder})
endif()

set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/acebound)
file(RELATIVE_PATH pc_to_include
  ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
if(NOT CMAKE_SKIP_INSTALL_RPATH)
  set(pc_run_path " -Wl,-rpath,\${libdir}")  # so that a program runs from any prefix
endif()
configure_file(acebound.pc.in acebound.pc @ONLY)
write_basic_package_version_file(acebound-config-version.cmake COMPATIBILITY SameMinorVersion)

install(TARGETS acebound EXPORT acebound LIBRARY COMPONENT runtime NAMELINK_COMPONENT development)
install(FILES ${PROJECT_SOURCE_DIR}/include/acebound.h TYPE INCLUDE COMPONENT development)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/acebound.pc
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT development)
install(EXPORT acebound NAMESPACE acebound:: FILE acebound-config.cmake
  DESTINATION ${cmake_folder} COMPONENT development)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/acebound-config-version.cmake
  DESTINATION ${cmake_folder} COMPONENT development)
