// Compiling and loading the programs that are generated from closures. The compiler's library is opened on
// first use, so an application that has no closures does not need the library.
#include <dlfcn.h>

#include <cstdlib>
#include <memory>
#include <optional>

#include "host/macro_text.hpp"
#include "src/closure/exit_gate.hpp"
#include "src/closure/program.hpp"

namespace rocprim_shim {
namespace {

namespace rtc = vendor::rtc;

constexpr const char* library_variable = "ROCPRIM_RTC_LIBRARY";

// A program for both vendors has two compilers, and the variable names only one of them.
bool is_other_vendors_compiler(const std::string& path) {
    void* const library = dlopen(path.c_str(), RTLD_NOW);
    for (const std::string prefix : {"hiprtc", "nvrtc"})
        if (library && prefix != rtc::prefix && dlsym(library, (prefix + "CompileProgram").c_str()))
            return true;
    return false;
}

std::vector<std::string> libraries_to_try() {
    const char* const spaces = " \t\r\n";
    const char* const setting = std::getenv(library_variable);
    const std::string named = setting ? setting : "";
    const size_t first = named.find_first_not_of(spaces);
    if (first == std::string::npos) return rtc::libraries();
    const std::string path = named.substr(first, named.find_last_not_of(spaces) + 1 - first);
    if (is_other_vendors_compiler(path)) return rtc::libraries();
    return {path};
}

void* open_library() {
    const std::vector<std::string> paths = libraries_to_try();
    std::string first_failure;
    for (const std::string& path : paths) {
        void* const library = dlopen(path.c_str(), RTLD_NOW);
        if (library && dlsym(library, (rtc::prefix + std::string("CompileProgram")).c_str())) {
            rtc::load_companions(library);
            return library;
        }
        if (first_failure.empty()) first_failure = dlerror();
    }
    throw Failure(ROCPRIM_SHIM_NO_COMPILER, std::string("closures need ") + rtc::name + ": install " +
                                                rtc::packages + ", or set " + library_variable +
                                                " to its library (" + first_failure + ")");
}

// After a failure, the next call tries again.
void* library() {
    static void* const opened = open_library();
    return opened;
}

// One compile. hipRTC's functions and NVRTC's differ only in their names.
class Compilation {
public:
    Compilation(const rocprim_shim_source_file* files, size_t file_count) {
        std::vector<const char*> texts;
        std::vector<const char*> names;
        for (size_t i = 1; i < file_count; ++i) {
            texts.push_back(files[i].text);
            names.push_back(files[i].name);
        }
        call("CreateProgram", &handle_, files[0].text, files[0].name, int(names.size()), texts.data(),
             names.data());
    }
    Compilation(const Compilation&) = delete;
    ~Compilation() { status_of("DestroyProgram", &handle_); }

    // Compiles for `target`, and returns the code. Returns `nullopt` if the compiler does not know the target
    // and there is another target to try.
    std::optional<std::string> code(const rtc::Target& target, bool is_last_target) {
        // The kernels must use the same tuning constants as the host code that sizes their grids.
        std::vector<const char*> words = {"-std=c++17", "-DSHIM_ARCHITECTURE=" SHIM_TEXT(SHIM_ARCHITECTURE)};
        for (const std::string& option : target.options) words.push_back(option.c_str());
        const int status = status_of("CompileProgram", handle_, int(words.size()), words.data());
        if (status == 0) return fetch(target.get_code_size, target.get_code);
        if (status == invalid_option && !is_last_target) return std::nullopt;
        throw Failure(ROCPRIM_SHIM_RUNTIME_ERROR,
                      std::string(rtc::name) + " did not compile the closure: " + cause_of_failure());
    }

private:
    static constexpr int invalid_option = 5;

    // A failure's message has little room, so it starts at the first error in the log.
    std::string cause_of_failure() {
        const std::string log = fetch("GetProgramLogSize", "GetProgramLog").c_str();
        const size_t error = log.find("error");
        return error == std::string::npos ? rtc::cause_of_silent_failure + log : log.substr(error);
    }

    // Calls a function of the compiler's library by name, and returns its status, or -1 if the library lacks
    // the function. The arguments must have exactly the types of the function's parameters.
    template <class... Arguments>
    static int status_of(const char* function, Arguments... arguments) {
        void* const address = dlsym(library(), (rtc::prefix + std::string(function)).c_str());
        return address ? reinterpret_cast<int (*)(Arguments...)>(address)(arguments...) : -1;
    }

    template <class... Arguments>
    static void call(const char* function, Arguments... arguments) {
        const int status = status_of(function, arguments...);
        if (status == 0) return;
        throw Failure(ROCPRIM_SHIM_RUNTIME_ERROR,
                      rtc::prefix + std::string(function) + " failed with status " + std::to_string(status));
    }

    std::string fetch(const char* get_size, const char* get) {
        size_t size = 0;
        call(get_size, handle_, &size);
        std::string bytes(size, '\0');
        call(get, handle_, bytes.data());
        return bytes;
    }

    void* handle_ = nullptr;
};

}  // namespace
}  // namespace rocprim_shim

using namespace rocprim_shim;

rocprim_shim_status rocprim_shim_compile(const rocprim_shim_compile_args* args, rocprim_shim_code* result) {
    return guarded([&] {
        require(args->file_count != 0, "there is no source");
        const std::vector<rtc::Target> targets = rtc::targets(args->architecture, args->is_hurried);
        std::optional<std::string> code;
        for (const rtc::Target& target : targets) {
            const CompilerInUse use;
            Compilation compilation(args->files, args->file_count);
            use.register_exit_handler();
            code = compilation.code(target, &target == &targets.back());
            if (code) break;
        }
        stop_if_exiting();
        *result = {std::malloc(code.value().size()), code->size()};
        if (!result->data) throw std::bad_alloc();
        code->copy(static_cast<char*>(result->data), result->size);
    });
}

rocprim_shim_status rocprim_shim_program_load(int32_t device, const void* code, size_t size,
                                              rocprim_shim_program** program) {
    return on_device(device, [&] {
        auto loaded = std::make_unique<rocprim_shim_program>();
        loaded->code.assign(static_cast<const char*>(code), size);
        {
            // HIP reads a code object with the compiler's own library.
            const CompilerInUse use;
            loaded->module = rtc::load(loaded->code.data());
        }
        stop_if_exiting();
        *program = loaded.release();
    });
}
