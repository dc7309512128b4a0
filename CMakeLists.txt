cmake_minimum_required(VERSION 3.26...3.30)
project(calsynth LANGUAGES CXX)

option(CALSYNTH_WERROR "Treat compiler warnings as errors" OFF)
option(CALSYNTH_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module Development.SABIModule)
find_package(nanobind CONFIG REQUIRED)

# nanobind's own code comes compiled, in the package nanobind-backend. So one build serves every Python from 3.11 on.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(_native NOMINSIZE NB_SUPPRESS_WARNINGS BACKEND_MODULE nanobind_backend STABLE_ABI_VERSION 3.11
                    ${sources})
target_include_directories(_native PRIVATE native)
target_precompile_headers(_native PRIVATE native/core/precompiled.hpp)

if(MSVC)
  target_compile_options(_native PRIVATE /utf-8 $<$<BOOL:${CALSYNTH_WERROR}>:/WX>)
else()
  target_compile_options(_native PRIVATE -Wall -Wextra $<$<BOOL:${CALSYNTH_WERROR}>:-Werror>)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    # Without it every population count is a library call. All x86-64 processors since 2008 have it.
    target_compile_options(_native PRIVATE -mpopcnt)
  endif()
endif()
if(CALSYNTH_SANITIZE)
  # The instrumented templates are slow to compile, and slower still at -O3.
  target_compile_options(_native PRIVATE -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_link_options(_native PRIVATE -fsanitize=address,undefined)
endif()

install(TARGETS _native LIBRARY DESTINATION calsynth)
install(DIRECTORY results/census DESTINATION calsynth/results FILES_MATCHING PATTERN *-pieces.json PATTERN *.json.xz)
