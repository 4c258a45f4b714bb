// The build, its devices, and the text of the last failure.
#include <algorithm>
#include <cstdio>
#include <sstream>

#include "devices.hpp"
#include "rocprim_shim/runtime.h"
#include "support/types.hpp"

using namespace rocprim_shim;

namespace {

// A plain array, so that it still works while its thread is being torn down.
thread_local char last_failure[512];

// SHIM_TARGETS is the bare list, with slashes between the targets: some hipcc versions pass their arguments
// through a shell, which would take quotes and spaces apart.
#define SHIM_QUOTE(text) #text
#define SHIM_TEXT(macro) SHIM_QUOTE(macro)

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

void require_code_for(const std::string& architecture) {
    std::vector<std::string> targets;
    std::istringstream list(built_targets());
    for (std::string target; std::getline(list, target, ' ');) targets.push_back(target);
    if (!vendor::runs_on(targets, architecture))
        throw Failure(ROCPRIM_SHIM_NO_CODE, "this build holds code for " + built_targets() +
                                                " but the GPU is " + architecture + ": rebuild with " +
                                                vendor::target_variable + "=" +
                                                vendor::target_for(architecture));
}

}  // namespace

void rocprim_shim::remember_failure(const char* why) noexcept {
    std::snprintf(last_failure, sizeof last_failure, "%s", why);
}

// build/shim/prebuilt.rs finds this in the library's bytes, since it cannot run code for another machine.
extern const char rocprim_shim_stamp[];
const char rocprim_shim_stamp[] =
    "rocprim_shim ABI " SHIM_TEXT(ROCPRIM_SHIM_ABI_VERSION) " " SHIM_TEXT(GPU());

uint32_t rocprim_shim_abi_version(void) { return ROCPRIM_SHIM_ABI_VERSION; }

const char* rocprim_shim_last_error(void) { return last_failure; }

const rocprim_shim_build_info* rocprim_shim_build(void) {
    using namespace vendor;
    static const rocprim_shim_build_info info = {platform,
                                                 library,
                                                 {library_version[0], library_version[1], library_version[2]},
                                                 {platform_version[0], platform_version[1]},
                                                 built_targets().c_str(),
                                                 SHIM_TYPES};
    return &info;
}

rocprim_shim_status rocprim_shim_device_count(int32_t* count) {
    return guarded([&] {
        for (const std::string& architecture : vendor::architectures_required_at_start())
            require_code_for(architecture);
        *count = vendor::device_count();
    });
}

rocprim_shim_status rocprim_shim_device_describe(int32_t device, rocprim_shim_device_info* info) {
    return guarded([&] {
        const vendor::DeviceProperties properties = properties_of(device);
        std::snprintf(info->name, sizeof info->name, "%s", properties.name);
        std::snprintf(info->architecture, sizeof info->architecture, "%s",
                      vendor::architecture(properties).c_str());
    });
}

rocprim_shim_status rocprim_shim_device_check(int32_t device) {
    return guarded([&] { require_code_for(vendor::architecture(properties_of(device))); });
}

rocprim_shim_status rocprim_shim_device_memory(int32_t device, size_t* free_bytes, size_t* total_bytes) {
    return on_device(device, [&] { check(GPU(MemGetInfo)(free_bytes, total_bytes)); });
}
