// The build, its devices, and the text of the last failure.
#include <algorithm>
#include <cstdio>
#include <sstream>

#include "defects.hpp"
#include "devices.hpp"
#include "host/built_types.hpp"
#include "host/macro_text.hpp"
#include "loader.hpp"
#include "rocprim_shim/runtime.h"

using namespace rocprim_shim;

namespace {

// A plain array, so that it is still usable while its thread is being torn down.
thread_local char last_failure[512];

// SHIM_TARGETS is the bare list, with slashes between the targets: some hipcc versions pass their arguments
// through a shell, which would take quotes and spaces apart.
const std::string& built_targets() {
    static const std::string list = [] {
        std::string text = SHIM_TEXT(SHIM_TARGETS);
        std::replace(text.begin(), text.end(), '/', ' ');
        return text;
    }();
    return list;
}

vendor::DeviceProperties properties_of(int device) {
    vendor::DeviceProperties properties;
    check(GPU(GetDeviceProperties)(&properties, device));
    return properties;
}

// The architecture of each GPU, by index.
using Gpus = std::vector<std::string>;

Gpus visible_gpus() {
    Gpus gpus;
    const int count = vendor::device_count();
    for (int device = 0; device < count; ++device)
        gpus.push_back(vendor::architecture(properties_of(device)));
    return gpus;
}

std::vector<std::string> target_list() {
    std::vector<std::string> targets;
    std::istringstream list(built_targets());
    for (std::string target; std::getline(list, target, ' ');) targets.push_back(target);
    return targets;
}

bool has_code_for(const std::string& architecture) { return vendor::runs_on(target_list(), architecture); }

std::string with_commas(const std::vector<std::string>& words) {
    std::string text;
    for (const std::string& word : words) text += (text.empty() ? "" : ",") + word;
    return text;
}

// Advice for the user, when this build has no code for the architecture `lacking`. The advice keeps the
// other GPUs working.
std::string remedy(const Gpus& gpus, const std::string& lacking) {
    std::vector<std::string> targets;
    std::vector<std::string> indices_with_code;
    for (size_t index = 0; index < gpus.size(); ++index) {
        const std::string target = vendor::target_for(gpus[index]);
        if (std::count(targets.begin(), targets.end(), target) == 0) targets.push_back(target);
        if (has_code_for(gpus[index])) indices_with_code.push_back(std::to_string(index));
    }
    const std::string rebuild =
        std::string("rebuild with ") + vendor::target_variable + "=" + with_commas(targets);
    if (indices_with_code.empty()) {
        const std::string setting = vendor::override_for(target_list(), lacking);
        return setting.empty() ? rebuild : rebuild + ", or run with " + setting;
    }
    // A visibility variable that is already set has renumbered the GPUs, so our indices would mislead.
    if (const char* variable = vendor::visibility_variable_in_use())
        return rebuild + ", or take that GPU out of " + variable;
    return rebuild + ", or hide that GPU with " + vendor::visibility_variable + "=" +
           with_commas(indices_with_code);
}

void require_code_for(const std::string& architecture, const Gpus& gpus) {
    if (has_code_for(architecture)) return;
    throw Failure(ROCPRIM_SHIM_NO_CODE, "this build holds code for " + built_targets() + " but the GPU is " +
                                            architecture + ": " + remedy(gpus, architecture));
}

// Fails if another GPU, for which this build has no code, kept the runtime from loading the
// code for `device`.
rocprim_shim_status check_loaded(int device, const Gpus& gpus) {
    const auto lacking = std::find_if_not(gpus.begin(), gpus.end(), has_code_for);
    if (lacking == gpus.end()) return ROCPRIM_SHIM_OK;
    return on_device(device, [&] {
        if (vendor::has_loaded_code()) return;
        throw Failure(ROCPRIM_SHIM_NO_CODE, "the runtime loaded no code for GPU " + std::to_string(device) +
                                                ", because this build holds none for the " + *lacking +
                                                " beside it: " + remedy(gpus, *lacking));
    });
}

}  // namespace

void rocprim_shim::remember_failure(const char* why) noexcept {
    std::snprintf(last_failure, sizeof last_failure, "%s", why);
}

const char* rocprim_shim_last_error(void) { return last_failure; }

// In stamp.cpp.
extern "C" const char rocprim_shim_stamp[];

const rocprim_shim_build_info* rocprim_shim_build(size_t /*build*/) {
    using namespace vendor;
    static const rocprim_shim_build_info info = {platform,
                                                 library,
                                                 {library_version[0], library_version[1], library_version[2]},
                                                 {platform_version[0], platform_version[1]},
                                                 built_targets().c_str(),
                                                 SHIM_TYPES,
                                                 rocprim_shim_stamp};
    return &info;
}

rocprim_shim_status rocprim_shim_device_count(int32_t* count) {
    return guarded([&] {
        const Gpus required = vendor::architectures_required_at_start();
        for (const std::string& architecture : required) require_code_for(architecture, required);
        *count = vendor::device_count();
    });
}

rocprim_shim_status rocprim_shim_device_describe(int32_t device, rocprim_shim_device_info* info) {
    return guarded([&] {
        const vendor::DeviceProperties properties = properties_of(device);
        std::snprintf(info->name, sizeof info->name, "%s", properties.name);
        std::snprintf(info->architecture, sizeof info->architecture, "%s",
                      vendor::architecture(properties).c_str());
        info->is_integrated = vendor::is_integrated(properties);
        info->has_code = has_code_for(vendor::architecture(properties));
    });
}

rocprim_shim_status rocprim_shim_device_defects(int32_t device, char* text, size_t size) {
    return guarded([&] {
        std::string lines;
        for (const std::string& defect : vendor::describe_defects(properties_of(device)))
            lines += defect + "\n";
        std::snprintf(text, size, "%s", lines.c_str());
    });
}

rocprim_shim_status rocprim_shim_device_pci_address(int32_t device, char* address, size_t size) {
    return guarded([&] { check(GPU(DeviceGetPCIBusId)(address, int(size), device)); });
}

rocprim_shim_status rocprim_shim_device_check(int32_t device) {
    Gpus gpus;
    const rocprim_shim_status status = guarded([&] {
        gpus = visible_gpus();
        require_code_for(vendor::architecture(properties_of(device)), gpus);
    });
    return status == ROCPRIM_SHIM_OK ? check_loaded(device, gpus) : status;
}

rocprim_shim_status rocprim_shim_device_memory(int32_t device, size_t* free_bytes, size_t* total_bytes) {
    return on_device(device, [&] { check(GPU(MemGetInfo)(free_bytes, total_bytes)); });
}

rocprim_shim_status rocprim_shim_device_total_memory(int32_t device, size_t* bytes) {
    return guarded([&] { *bytes = properties_of(device).totalGlobalMem; });
}
