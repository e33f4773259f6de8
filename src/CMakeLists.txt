find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(nlohmann_json REQUIRED)
find_path(BOOST_INCLUDE_DIR boost/math/distributions/normal.hpp REQUIRED)
pkg_check_modules(Clp REQUIRED IMPORTED_TARGET clp coinutils)

# LibTorch's own CMake package would link every backend and set global compiler flags.
find_path(TORCH_INCLUDE_DIR ATen/ATen.h REQUIRED)
find_library(TORCH_CPU_LIBRARY torch_cpu REQUIRED)
find_library(TORCH_C10_LIBRARY c10 REQUIRED)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS *.cpp)
add_library(acebound_core STATIC ${core_sources})
target_include_directories(acebound_core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(acebound_core SYSTEM PUBLIC ${BOOST_INCLUDE_DIR} ${TORCH_INCLUDE_DIR})
# Most files read these, and precompiling them saves about a tenth of the build.
set(ACEBOUND_COMMON_HEADERS <algorithm> <cmath> <functional> <map> <memory> <mutex> <numeric>
  <optional> <random> <ranges> <set> <span> <string> <thread> <unordered_map> <vector> <Eigen/Core>)
set(ACEBOUND_COMMON_HEADERS ${ACEBOUND_COMMON_HEADERS} PARENT_SCOPE)
target_precompile_headers(acebound_core PRIVATE ${ACEBOUND_COMMON_HEADERS})
target_compile_definitions(acebound_core PUBLIC EIGEN_DONT_PARALLELIZE)
target_compile_options(acebound_core PRIVATE ${ACEBOUND_WARNINGS})
# For support/vectorised.h: equal digits on every processor, and loops with choices vectorise.
target_compile_options(acebound_core PUBLIC -ffp-contract=off -fno-trapping-math -fno-math-errno)
target_link_libraries(acebound_core PUBLIC Eigen3::Eigen Threads::Threads
  nlohmann_json::nlohmann_json PkgConfig::Clp ${TORCH_CPU_LIBRARY} ${TORCH_C10_LIBRARY}
  ${OpenMP_CXX_LIBRARIES})

# CUDA registers itself when its library is loaded, so nothing here names a symbol of it.
cmake_path(GET TORCH_CPU_LIBRARY PARENT_PATH torch_folder)
find_library(TORCH_CUDA_LIBRARY torch_cuda PATHS ${torch_folder} NO_DEFAULT_PATH)
if(TORCH_CUDA_LIBRARY)
  target_link_libraries(acebound_core PUBLIC
    "-Wl,--push-state,--no-as-needed,${TORCH_CUDA_LIBRARY},--pop-state")
endif()
