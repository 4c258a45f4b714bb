// Compiles closures' sources as the crate would, with no GPU. ci/checks/closures builds and runs it.
// usage: compile_closures ARCHITECTURE VENDOR SOURCE..., in the folder shim/
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "rocprim_shim.h"

namespace {

namespace fs = std::filesystem;

std::string text_of(const fs::path& path) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
}

// By the name that an #include gives.
std::map<std::string, std::string> read_headers(const fs::path& vendor) {
    std::map<std::string, std::string> headers;
    for (const auto& entry : fs::recursive_directory_iterator("device"))
        if (entry.is_regular_file()) headers[entry.path()] = text_of(entry.path());
    for (const char* name : {"intrinsics.hpp", "lanes.hpp"})
        headers[name] = text_of("vendor" / vendor / name);
    return headers;
}

}  // namespace

int main(int count, char** arguments) {
    const auto headers = read_headers(arguments[2]);
    std::vector<rocprim_shim_source_file> files(1);
    for (const auto& [name, text] : headers) files.push_back({name.c_str(), text.c_str()});
    // The compiler must find no header but those that it is given.
    fs::current_path("/");

    int failures = 0;
    for (int i = 3; i < count; ++i) {
        const std::string source = text_of(arguments[i]);
        files[0] = {"closure.cpp", source.c_str()};
        const bool is_hurried = std::string(arguments[i]).find("-hurried.cpp") != std::string::npos;
        const rocprim_shim_compile_args args = {0, arguments[1], files.data(), files.size(), is_hurried};
        rocprim_shim_code code = {};
        const auto start = std::chrono::steady_clock::now();
        const bool has_failed = rocprim_shim_compile(&args, &code) != ROCPRIM_SHIM_OK;
        const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
        std::printf("%5.2f s  %s  %s\n", took.count(), fs::path(arguments[i]).filename().c_str(),
                    has_failed ? rocprim_shim_last_error() : "");
        failures += has_failed;
        std::free(code.data);
    }
    return failures != 0;
}
