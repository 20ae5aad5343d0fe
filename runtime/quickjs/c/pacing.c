// The engine collects whenever its heap has grown by half. Code that runs in place is not on the
// heap, so a warm start would collect more often than one from source. Here it counts all the same.

// The engine does not collect when it reaches its memory limit, so it must do so well before.
static size_t ph_within_limit(const JSRuntime *rt, size_t headroom) {
    size_t limit = rt->malloc_state.malloc_limit, used = rt->malloc_state.malloc_size;
    size_t most = limit > used ? (limit - used) / 2 : 0;
    // Collecting at every allocation would take for ever to reach the limit.
    if (most < limit / 64)
        most = limit / 64;
    return limit && headroom > most ? most : headroom;
}

// A threshold that was set when the heap was nearly full may lie beyond the limit.
static inline void ph_follow_shrinking_heap(JSRuntime *rt) {
    if (likely(!rt->malloc_state.malloc_limit) || rt->malloc_gc_threshold == SIZE_MAX)
        return;
    size_t most = rt->malloc_state.malloc_size + ph_within_limit(rt, SIZE_MAX);
    if (rt->malloc_gc_threshold > most)
        rt->malloc_gc_threshold = most;
}

void ph_limit_memory(JSRuntime *rt, size_t bytes) {
    JS_SetMemoryLimit(rt, bytes);
    rt->malloc_gc_threshold = 0;
}

void ph_add_weight(JSRuntime *rt, size_t weight) {
    rt->ph.weight_in_place += weight;
    // A host switches collection off with the largest threshold.
    if (rt->malloc_gc_threshold < SIZE_MAX - weight && !rt->malloc_state.malloc_limit)
        rt->malloc_gc_threshold += weight;
}

// Making the context and loading modules leaves no garbage to find.
static void ph_delay_first_collection(JSRuntime *rt) {
    rt->malloc_gc_threshold += 1 << 20;
}

static size_t ph_headroom_after_collection(JSRuntime *rt) {
    rt->ph.collections++;
    size_t used = rt->malloc_state.malloc_size, weight = used + rt->ph.weight_in_place;
    // A heap that only grows, as when loaders are added, is not worth scanning so often.
    bool freed_little = used > rt->malloc_gc_threshold - rt->malloc_gc_threshold / 32;
    return ph_within_limit(rt, freed_little ? weight / 2 * 3 : weight / 2);
}

uint64_t ph_collections(const JSRuntime *rt) {
    return rt->ph.collections;
}
