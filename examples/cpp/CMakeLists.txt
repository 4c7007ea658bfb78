cmake_minimum_required(VERSION 3.20)
project(leadshot_client CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)

find_package(Protobuf REQUIRED)
find_package(gRPC CONFIG REQUIRED)

set(proto_root ${CMAKE_CURRENT_SOURCE_DIR}/../../proto)
set(stub ${CMAKE_CURRENT_BINARY_DIR}/leadshot/v1/aim)
add_custom_command(
  OUTPUT ${stub}.pb.cc ${stub}.pb.h ${stub}.grpc.pb.cc ${stub}.grpc.pb.h
  COMMAND protobuf::protoc -I ${proto_root} --cpp_out=. --grpc_out=.
          --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> leadshot/v1/aim.proto
  DEPENDS ${proto_root}/leadshot/v1/aim.proto)

add_library(stubs STATIC ${stub}.pb.cc ${stub}.grpc.pb.cc)
target_include_directories(stubs SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(stubs PUBLIC gRPC::grpc++ protobuf::libprotobuf)

foreach(program loop ask)
  add_executable(${program} ${program}.cc)
  target_link_libraries(${program} PRIVATE stubs)
  if(NOT MSVC)
    target_compile_options(${program} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror)
  endif()
endforeach()
