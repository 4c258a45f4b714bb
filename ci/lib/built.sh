# shellcheck shell=bash
# Checks on what a real GPU compiler has built in CARGO_TARGET_DIR.

# with_no_warnings COMMAND...: runs a command of Cargo's, which must not print a warning.
with_no_warnings() {
    local log=$CARGO_TARGET_DIR/with-no-warnings.log
    mkdir -p "$CARGO_TARGET_DIR"
    "$@" 2>&1 | tee "$log" || return
    ! grep -q '^warning' "$log" || die "the build gave warnings"
}

# check_doctor_with_no_gpu TOOLCHAIN
check_doctor_with_no_gpu() {
    local doctor=$CARGO_TARGET_DIR/debug/examples/doctor report status=0
    report=$(CUDA_VISIBLE_DEVICES='' HIP_VISIBLE_DEVICES=-1 ci/with "$1" "$doctor" 2>/dev/null) || status=$?
    echo "$report"
    if [ $status != 1 ] || [[ $report != *'there is no device'* ]]; then
        die "with no GPU, the doctor should say so and exit with 1, not $status"
    fi
}

# check_kernel_resources [OPTION]: for the AMD shim that was built last.
check_kernel_resources() {
    local shim
    shim=$(find "$CARGO_TARGET_DIR" -name librocprim_shim.a -printf '%T@ %p\n' | sort -n | tail -1 | cut -d' ' -f2-)
    use_python_tools
    python3 ci/checks/kernel_resources.py "$@" "$shim"
}

# check_size PROGRAM TARGET_COUNT: a stripped doctor takes at most 20 MB, and 8 MB more for each further target.
check_size() {
    local bytes limit=$((12000000 + 8000000 * $2))
    bytes=$(stat --format=%s "$1")
    note "for $2 targets, the program has $bytes bytes"
    [ "$bytes" -le $limit ] || die "that is more than $limit"
}
