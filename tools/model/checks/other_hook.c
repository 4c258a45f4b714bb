/* A model for another version of ROCr's hook, which is how ours will look once the hook changes. */
static const struct {
    unsigned major;
    unsigned minor;
} functions = {77, 0};

const void* get_hsakmt_model_functions(void) { return &functions; }
